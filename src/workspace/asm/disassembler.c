#include "workspace/asm/disassembler.h"

#include "base/system/regular_file.h"
#include "names/demangle.h"
#include "query/asm/asm_fit.h"
#include "workspace/asm/locate.h"

struct disassembler {
    struct code_library *library;
    struct source_finder finder;
    VECTOR(const char *) readable; /* by string of the library; NULL until it is asked for */
};

/* One function of a binary, as a part of one listing. */
struct draft {
    uint32_t listing;
    struct machine_code *code;
    const struct machine_function *function;
    uint32_t part;
    bool is_whole;
    bool is_own;
    bool has_side[SIDE_COUNT];
    bool *is_sampled;  /* by instruction */
    id_vector inlined; /* unless it is whole: the names of what is wanted of it */
};

struct drafts {
    struct intern_table keys;
    VECTOR(struct draft) all;
};

struct disassembler *disassembler_new(const struct load_options *options,
                                      struct source_finder finder) {
    struct disassembler *disassembler = allocate(1, sizeof *disassembler);
    *disassembler = (struct disassembler){
        code_library_new(&options->read.symbol_folders, &options->binaries), .finder = finder};
    return disassembler;
}

void disassembler_free(struct disassembler *disassembler) {
    if (!disassembler)
        return;
    code_library_free(disassembler->library);
    VECTOR_RELEASE(disassembler->readable);
    free(disassembler);
}

/* Demangled, and with the suffix that tells a clone or a cold part from the function. */
static const char *readable_name(struct disassembler *disassembler, uint32_t symbol) {
    while (disassembler->readable.count <= symbol)
        VECTOR_PUSH(disassembler->readable, NULL);
    if (disassembler->readable.items[symbol])
        return disassembler->readable.items[symbol];
    const struct span raw = span_of(code_library_text(disassembler->library, symbol));
    struct buffer name = {0};
    if (!name_demangle(raw, &name))
        buffer_add(&name, raw);
    else if (span_find(raw, '$') == SPAN_NOT_FOUND &&
             span_find_text(raw, ".llvm.") == SPAN_NOT_FOUND &&
             span_find_text(raw, "..") == SPAN_NOT_FOUND)
        buffer_add(&name, span_from(raw, span_find(raw, '.')));
    disassembler->readable.items[symbol] =
        code_library_keep(disassembler->library, buffer_span(&name));
    buffer_release(&name);
    return disassembler->readable.items[symbol];
}

static const struct frame *frame_from_outside(const struct machine_function *function,
                                              const struct machine_instruction *instruction,
                                              uint32_t depth) {
    return &function->frames.items[instruction->first_frame + instruction->frame_count - 1 - depth];
}

static uint32_t find_draft(struct drafts *drafts, uint32_t listing, struct machine_code *code,
                           const struct machine_function *function) {
    const uint64_t key[] = {listing, (uintptr_t)function};
    const uint32_t id = intern(&drafts->keys, key, sizeof key);
    if (id == drafts->all.count)
        VECTOR_PUSH(drafts->all, (struct draft){listing, code, function,
                                                .is_sampled = allocate_zeroed(
                                                    function->instructions.count, sizeof(bool))});
    return id;
}

static bool is_wanted_name(const struct draft *draft, uint32_t name) {
    for (size_t i = 0; i < draft->inlined.count; i++)
        if (draft->inlined.items[i] == name)
            return true;
    return false;
}

static void add_site(struct draft *draft, const struct site *site, const struct location *location,
                     const struct analysis *analysis, uint32_t row) {
    const struct machine_instruction *instruction =
        &draft->function->instructions.items[location->instruction];
    draft->is_sampled[location->instruction] = true;
    draft->has_side[site->filtered->run->side] = true;
    draft->is_own = rows_get(&analysis->rows, row)->origin == ORIGIN_OWN;
    draft->is_whole |= !site->depth || site->depth >= instruction->frame_count;
    if (draft->is_whole)
        return;
    const uint32_t name = frame_from_outside(draft->function, instruction, site->depth)->name;
    if (!is_wanted_name(draft, name))
        VECTOR_PUSH(draft->inlined, name);
}

/* A cold part is listed even without samples, so that the jumps into it can be followed. */
static void add_cold_parts(struct drafts *drafts) {
    for (size_t i = 0, count = drafts->all.count; i < count; i++) {
        const struct draft hot = drafts->all.items[i];
        if (!hot.is_whole || !hot.function->cold)
            continue;
        const uint32_t id = find_draft(drafts, hot.listing, hot.code, hot.function->cold);
        struct draft *cold = &drafts->all.items[id];
        cold->is_whole = true;
        cold->is_own = hot.is_own;
        for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
            cold->has_side[side] |= hot.has_side[side];
    }
}

static bool is_listed(const struct draft *draft, size_t index) {
    const struct machine_instruction *instruction = &draft->function->instructions.items[index];
    bool is_wanted = draft->is_whole || draft->is_sampled[index];
    for (uint32_t depth = 1; !is_wanted && depth < instruction->frame_count; depth++)
        is_wanted =
            is_wanted_name(draft, frame_from_outside(draft->function, instruction, depth)->name);
    return is_wanted;
}

static struct asm_place make_place(struct disassembler *disassembler, const struct draft *draft,
                                   const struct frame *frame, bool is_inlined) {
    struct asm_place place = {readable_name(disassembler, frame->name),
                              code_library_text(disassembler->library, frame->file),
                              MAX(frame->line, 0), NULL};
    const struct source_request request = {span_of(place.path),
                                           draft->has_side[SIDE_NEW] ? SIDE_NEW : SIDE_BASE,
                                           draft->is_own && is_inlined != draft->is_whole};
    if (*place.path)
        place.file = disassembler->finder.find(disassembler->finder.context, request);
    return place;
}

static void add_instruction(struct disassembler *disassembler, const struct draft *draft,
                            const struct machine_instruction *from, struct asm_part *part) {
    static const enum asm_kind kinds[] = {
        [FLOW_JUMP] = ASM_JUMP, [FLOW_CALL] = ASM_CALL, [FLOW_UNKNOWN] = ASM_UNKNOWN};
    VECTOR_PUSH(
        part->instructions,
        (struct asm_instruction){.address = from->address,
                                 .size = from->decoded.size,
                                 .kind = kinds[from->decoded.flow],
                                 .text = code_library_text(disassembler->library, from->text),
                                 .label = readable_name(disassembler, from->label),
                                 .label_offset = from->label_offset,
                                 .datum = from->decoded.datum,
                                 .destination = from->destination,
                                 .first_place = (uint32_t)part->places.count,
                                 .place_count = from->frame_count});
    for (uint32_t depth = 0; depth < from->frame_count; depth++)
        VECTOR_PUSH(part->places,
                    make_place(disassembler, draft,
                               frame_from_outside(draft->function, from, depth), depth > 0));
}

static void add_part(struct disassembler *disassembler, struct draft *draft,
                     struct asm_listing *listing) {
    const struct machine_function *function = draft->function;
    struct asm_part part = {.code = draft->code,
                            .binary = draft->code->elf->path,
                            .symbol = readable_name(disassembler, function->name),
                            .address = function->extent.address,
                            .is_host = !draft->is_whole,
                            .has_side = {draft->has_side[SIDE_BASE], draft->has_side[SIDE_NEW]}};
    for (size_t i = 0; i < function->instructions.count; i++)
        if (is_listed(draft, i))
            add_instruction(disassembler, draft, &function->instructions.items[i], &part);
    const struct source_file *file = part.places.count ? part.places.items[0].file : NULL;
    part.is_outdated =
        file && file->path && file->changed_ns > regular_file_changed_ns(part.binary);
    draft->part = (uint32_t)listing->parts.count;
    VECTOR_PUSH(listing->parts, part);
}

static void drafts_release(struct drafts *drafts) {
    for (size_t i = 0; i < drafts->all.count; i++) {
        free(drafts->all.items[i].is_sampled);
        VECTOR_RELEASE(drafts->all.items[i].inlined);
    }
    VECTOR_RELEASE(drafts->all);
    intern_release(&drafts->keys);
}

static uint32_t find_unplaced(struct asm_listing *listing, const char *reason) {
    for (uint32_t i = 0; i < listing->unplaced.count; i++)
        if (listing->unplaced.items[i].reason == reason)
            return i;
    VECTOR_PUSH(listing->unplaced, (struct asm_unplaced){.reason = reason});
    return (uint32_t)listing->unplaced.count - 1;
}

static void place_site(struct drafts *drafts, struct site *site, const struct location *location,
                       struct asm_listing *listing) {
    site->is_placed = !location->lack;
    if (!site->is_placed) {
        site->unplaced = find_unplaced(listing, location->lack);
        return;
    }
    const uint32_t id = find_draft(drafts, site->listing, location->code, location->function);
    site->part = drafts->all.items[id].part;
    const struct asm_part *part = &listing->parts.items[site->part];
    const uint64_t address = location->function->instructions.items[location->instruction].address;
    site->instruction = (uint32_t)(asm_part_find(part, address) - part->instructions.items);
}

void disassembler_list(struct disassembler *disassembler, const struct analysis *analysis,
                       uint32_t group, const uint32_t *rows, size_t count,
                       struct asm_listing *listings) {
    struct sites sites = sites_find(analysis, group, rows, count);
    struct location *locations = locate_sites(disassembler->library, &sites);
    struct drafts drafts = {0};
    for (size_t i = 0; i < count; i++)
        listings[i] = (struct asm_listing){.row = rows[i]};
    for (size_t i = 0; i < sites.all.count; i++) {
        const struct site *site = &sites.all.items[i];
        if (locations[i].lack)
            continue;
        const uint32_t id =
            find_draft(&drafts, site->listing, locations[i].code, locations[i].function);
        add_site(&drafts.all.items[id], site, &locations[i], analysis, rows[site->listing]);
    }
    add_cold_parts(&drafts);
    for (size_t i = 0; i < drafts.all.count; i++)
        add_part(disassembler, &drafts.all.items[i], &listings[drafts.all.items[i].listing]);
    for (size_t i = 0; i < sites.all.count; i++)
        place_site(&drafts, &sites.all.items[i], &locations[i],
                   &listings[sites.all.items[i].listing]);
    sites_charge(&sites, listings);
    for (size_t i = 0; i < count; i++) {
        asm_listing_order(&listings[i]);
        asm_fit_drop_misfits(&listings[i]);
    }
    drafts_release(&drafts);
    free(locations);
    sites_release(&sites);
}

static bool has_address(const struct asm_listing *listing, const struct machine_code *code,
                        uint64_t address) {
    for (size_t i = 0; i < listing->parts.count; i++)
        if (listing->parts.items[i].code == code &&
            asm_part_find(&listing->parts.items[i], address))
            return true;
    return false;
}

struct asm_listing disassembler_list_at(struct disassembler *disassembler,
                                        const struct analysis *analysis, struct machine_code *code,
                                        uint64_t address) {
    struct asm_listing listing = {.row = ROW_ALL};
    const struct machine_function *function = machine_code_function(code, address);
    if (!function)
        return listing;
    const uint32_t row = locate_row(disassembler->library, analysis, code, function);
    if (row != ROW_ALL)
        disassembler_list(disassembler, analysis, ALL_GROUPS, &row, 1, &listing);
    if (has_address(&listing, code, function->extent.address))
        return listing;
    asm_listing_release(&listing);
    listing = (struct asm_listing){.row = ROW_ALL};
    machine_code_describe(code);
    struct drafts drafts = {0};
    const uint32_t id = find_draft(&drafts, 0, code, function);
    drafts.all.items[id].is_whole = true;
    add_cold_parts(&drafts);
    for (size_t i = 0; i < drafts.all.count; i++)
        add_part(disassembler, &drafts.all.items[i], &listing);
    asm_fit_drop_misfits(&listing);
    drafts_release(&drafts);
    return listing;
}
