#include "symbols/disassembly/machine_code.h"

#include "base/pool.h"
#include "symbols/disassembly/go_bounds.h"
#include "symbols/resolve.h"

struct machine_code *machine_code_new(struct search *search, struct elf_file *elf,
                                      struct error *error) {
    const GElf_Ehdr header = elf->header;
    const bool is_readable =
        header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_ident[EI_DATA] == ELFDATA2LSB;
    struct decoder *decoder = NULL;
    if (elf->is_hollow)
        error_format(error, "it is a debug file, which has no code; --binary FILE names the "
                            "program itself");
    else
        decoder = decoder_new(is_readable ? header.e_machine : EM_NONE, error);
    if (!decoder) {
        error_prepend(error, "%s", elf->path);
        elf_file_close(elf);
        return NULL;
    }
    struct machine_code *file = allocate(1, sizeof *file);
    *file = (struct machine_code){.search = search, .elf = elf, .decoder = decoder};
    file->debug = elf_file_section(elf, ".symtab").handle ? NULL : search_debug_file(search, elf);
    file->map = address_map_read(elf, file->debug);
    return file;
}

void machine_code_free(struct machine_code *file) {
    for (size_t i = 0; i < file->functions.count; i++) {
        VECTOR_RELEASE(file->functions.items[i]->instructions);
        VECTOR_RELEASE(file->functions.items[i]->frames);
        free(file->functions.items[i]);
    }
    VECTOR_RELEASE(file->functions);
    intern_release(&file->starts);
    address_map_release(&file->map);
    decoder_free(file->decoder);
    elf_file_close(file->debug);
    elf_file_close(file->elf);
    free(file);
}

/* Without its version. */
static uint32_t add_name(const struct machine_code *file, const struct extent *extent) {
    const struct span name = span_of(extent && extent->name ? extent->name : "");
    return builder_add_string(file->search->builder, span_head(name, span_find(name, '@')));
}

static void add_label(const struct machine_code *file, struct machine_instruction *instruction) {
    const struct decoded *decoded = &instruction->decoded;
    uint64_t address = decoded->target ? decoded->target : decoded->datum;
    const struct extent *holder = extent_at(&file->map.variables, address);
    const struct extent *slot = holder ? NULL : extent_at(&file->map.slots, address);
    if (slot && slot->name)
        holder = slot;
    else if (slot)
        address = slot->pointee;
    if (!holder)
        holder = address_map_function(&file->map, address);
    if (!holder)
        holder = extent_at(&file->map.variables, address);
    if (decoded->flow == FLOW_JUMP || decoded->flow == FLOW_CALL)
        instruction->destination = elf_file_has_code_at(file->elf, address) ? address : 0;
    if (!address || !holder)
        return;
    instruction->label = add_name(file, holder);
    instruction->label_offset = address - holder->address;
}

static void decode(struct machine_code *file, struct machine_function *function, struct span code) {
    struct buffer text = {0};
    for (uint64_t address = function->extent.address; code.length;) {
        buffer_clear(&text);
        struct machine_instruction instruction = {
            address, .decoded = decoder_take(file->decoder, code, address, &text)};
        instruction.text = builder_add_string(file->search->builder, buffer_span(&text));
        add_label(file, &instruction);
        VECTOR_PUSH(function->instructions, instruction);
        address += instruction.decoded.size;
        code = span_from(code, instruction.decoded.size);
    }
    buffer_release(&text);
}

/* As many of them as the file has. */
static struct span code_bytes(const struct elf_file *file, const struct extent *extent) {
    struct span whole = {0};
    whole.data = file->api->elf_rawfile(file->elf, &whole.length);
    for (size_t i = 0; whole.data && i < file->segments.count; i++) {
        const struct code_segment *segment = &file->segments.items[i];
        const uint64_t offset = extent->address - segment->address;
        if (offset < segment->size)
            return span_head(span_from(whole, segment->file_offset + offset),
                             MIN(extent->size, segment->size - offset));
    }
    return SPAN("");
}

static const struct extent *find_extent(struct machine_code *file, uint64_t address) {
    if (!address_map_function(&file->map, address)) {
        const struct extent found = go_bounds_find(file->elf, file->search->builder, address);
        if (found.size)
            address_map_add_function(&file->map, found);
    }
    return address_map_function(&file->map, address);
}

static struct machine_function *find_function(struct machine_code *file, uint64_t address) {
    const struct extent *extent = find_extent(file, address);
    const struct span code = extent ? code_bytes(file->elf, extent) : SPAN("");
    if (!extent || address - extent->address >= code.length)
        return NULL;
    const uint64_t key[] = {extent->address, extent->size};
    const uint32_t id = intern(&file->starts, key, sizeof key);
    if (id < file->functions.count)
        return file->functions.items[id];
    struct machine_function *function = allocate(1, sizeof *function);
    *function = (struct machine_function){.extent = *extent, .name = add_name(file, extent)};
    decode(file, function, code);
    VECTOR_PUSH(file->functions, function);
    return function;
}

/* An address in it, or 0. GCC calls it NAME.cold, and so does LLVM, with a number after that. */
static uint64_t find_cold_part(const struct machine_code *file,
                               const struct machine_function *function) {
    for (size_t i = 0; function->extent.name && i < function->instructions.count; i++) {
        const struct machine_instruction *instruction = &function->instructions.items[i];
        struct span label = builder_string(file->search->builder, instruction->label);
        if (span_take_prefix(&label, function->extent.name) && span_starts_with(label, ".cold"))
            return instruction->destination;
    }
    return 0;
}

const struct machine_function *machine_code_function(struct machine_code *file, uint64_t address) {
    const size_t known = file->functions.count;
    struct machine_function *function = find_function(file, address);
    const uint64_t cold = file->functions.count > known ? find_cold_part(file, function) : 0;
    if (cold)
        function->cold = find_function(file, cold);
    return function;
}

static const struct lookup_entry *find_entry(const struct lookup *lookup, uint64_t address) {
    return &lookup->entries.items[lookup_seek(lookup, address)];
}

static uint32_t outermost_name(const struct lookup *lookup, uint64_t address) {
    const struct lookup_entry *entry = find_entry(lookup, address);
    return entry->frame_count
               ? lookup->frames.items[entry->first_frame + entry->frame_count - 1].name
               : 0;
}

/* Stubs, and Go's functions in a stripped binary, are in no symbol table. */
static bool lacks_label(const struct machine_instruction *instruction) {
    return instruction->destination && !instruction->label;
}

static void take_frames(struct machine_function *function, const struct lookup *lookup) {
    if (!function->name)
        function->name = outermost_name(lookup, function->extent.address);
    for (size_t i = 0; i < function->instructions.count; i++) {
        struct machine_instruction *instruction = &function->instructions.items[i];
        const struct lookup_entry *entry = find_entry(lookup, instruction->address);
        instruction->first_frame = (uint32_t)function->frames.count;
        instruction->frame_count = entry->frame_count;
        for (uint32_t at = 0; at < entry->frame_count; at++)
            VECTOR_PUSH(function->frames, lookup->frames.items[entry->first_frame + at]);
        if (lacks_label(instruction))
            instruction->label = outermost_name(lookup, instruction->destination);
    }
}

void machine_code_describe(struct machine_code *file) {
    struct lookup lookup = {.strings = file->search->builder};
    for (size_t i = file->described; i < file->functions.count; i++) {
        const struct machine_function *function = file->functions.items[i];
        for (size_t at = 0; at < function->instructions.count; at++) {
            const struct machine_instruction *instruction = &function->instructions.items[at];
            VECTOR_PUSH(lookup.entries, (struct lookup_entry){.address = instruction->address});
            if (lacks_label(instruction))
                VECTOR_PUSH(lookup.entries,
                            (struct lookup_entry){.address = instruction->destination});
        }
    }
    if (lookup.entries.count)
        resolve_lookup(&lookup, file->search, file->elf);
    /* A reading that was cut short is not kept, so the next one starts over. */
    while (!task_is_cancelled() && file->described < file->functions.count)
        take_frames(file->functions.items[file->described++], &lookup);
    lookup_release(&lookup);
}

size_t machine_function_seek(const struct machine_function *function, uint64_t address) {
    size_t low = 0;
    for (size_t high = function->instructions.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (function->instructions.items[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    return low;
}
