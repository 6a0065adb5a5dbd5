#include "symbols/debug_sections.h"

#include "base/buffer.h"
#include "base/pool.h"
#include "base/system/libzstd.h"

#include <isa-l/igzip_lib.h>

enum { COMPRESSED_BY_ZSTD = 2, MOST_GROWTH = 2000, OLD_HEADER_BYTES = 12 };

static const char *const section_names[DEBUG_SECTION_COUNT] = {
    "info",        "abbrev", "line",   "str",      "line_str",
    "str_offsets", "addr",   "ranges", "rnglists", "cu_index"};

/* DEBUG_SECTION_COUNT if it is none of them. */
static size_t identify(struct span name, bool is_split) {
    if (!span_take_prefix(&name, ".debug_") && !span_take_prefix(&name, ".zdebug_"))
        return DEBUG_SECTION_COUNT;
    if (is_split && span_ends_with(name, ".dwo"))
        name.length -= strlen(".dwo");
    size_t index = 0;
    while (index < DEBUG_SECTION_COUNT && !span_is(name, section_names[index]))
        index++;
    return index;
}

bool debug_sections_exist(const struct elf_file *file) {
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
        if (identify(span_of(section.name), false) == DEBUG_INFO && section.bytes.length)
            return true;
    return false;
}

struct inflation {
    struct span packed;
    uint64_t size; /* 0 if the section is not compressed */
    uint32_t method;
    char *bytes;
};

static struct inflation plan_inflation(const struct elf_file *file,
                                       const struct elf_section *section) {
    GElf_Chdr header;
    if (section->header.sh_flags & SHF_COMPRESSED &&
        file->api->gelf_getchdr(section->handle, &header)) {
        const size_t length =
            file->header.e_ident[EI_CLASS] == ELFCLASS64 ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr);
        return (struct inflation){span_from(section->bytes, length), header.ch_size,
                                  .method = header.ch_type};
    }
    struct inflation old = {span_from(section->bytes, OLD_HEADER_BYTES),
                            .method = ELFCOMPRESS_ZLIB};
    if (section->name[1] == 'z' && old.packed.length && span_starts_with(section->bytes, "ZLIB"))
        for (size_t i = strlen("ZLIB"); i < OLD_HEADER_BYTES; i++)
            old.size = old.size << 8 | (unsigned char)section->bytes.data[i];
    return old;
}

static bool inflate_zlib(const struct inflation *inflation) {
    struct inflate_state *state = allocate(1, sizeof *state);
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)inflation->packed.data;
    state->avail_in = (uint32_t)MIN(inflation->packed.length, UINT32_MAX);
    state->next_out = (uint8_t *)inflation->bytes;
    state->avail_out = (uint32_t)inflation->size;
    const bool ok = isal_inflate_stateless(state) == ISAL_DECOMP_OK && !state->avail_out;
    free(state);
    return ok;
}

static void inflate_section(void *context, size_t index) {
    struct inflation *inflation = &((struct inflation *)context)[index];
    if (!inflation->size || inflation->size > UINT32_MAX ||
        inflation->size / MOST_GROWTH > inflation->packed.length)
        return;
    inflation->bytes = allocate(inflation->size, 1);
    const bool ok =
        inflation->method == COMPRESSED_BY_ZSTD
            ? libzstd()->ZSTD_decompress(inflation->bytes, inflation->size, inflation->packed.data,
                                         inflation->packed.length) == inflation->size
            : inflation->method == ELFCOMPRESS_ZLIB && inflate_zlib(inflation);
    if (!ok) {
        free(inflation->bytes);
        inflation->bytes = NULL;
    }
}

/* How many bytes a relocation sets to an address or an offset; 0 if it does something else. */
static size_t relocated_size(const struct elf_file *file, uint64_t type) {
    if (file->header.e_machine == EM_X86_64)
        return type == R_X86_64_64 ? 8 : type == R_X86_64_32 ? 4 : 0;
    return type == R_AARCH64_ABS64 ? 8 : type == R_AARCH64_ABS32 ? 4 : 0;
}

static void relocate(const struct elf_file *file, const struct elf_section *relocations,
                     char *bytes, size_t length) {
    const struct elfutils *api = file->api;
    Elf_Data *data = api->elf_getdata(relocations->handle, NULL);
    Elf_Data *symbols =
        api->elf_getdata(api->elf_getscn(file->elf, relocations->header.sh_link), NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; data && symbols && i < INT32_MAX && api->gelf_getrela(data, i, &relocation);
         i++) {
        const size_t size = relocated_size(file, GELF_R_TYPE(relocation.r_info));
        if (relocation.r_offset > length || size > length - relocation.r_offset ||
            !api->gelf_getsym(symbols, (int)(GELF_R_SYM(relocation.r_info) & INT32_MAX), &symbol))
            continue;
        uint64_t value = elf_file_symbol_address(file, &symbol) + (uint64_t)relocation.r_addend;
        for (size_t at = 0; at < size; at++, value >>= 8)
            bytes[relocation.r_offset + at] = (char)value;
    }
}

static void relocate_module(struct debug_sections *sections) {
    const struct elf_file *file = sections->file;
    if (file->header.e_ident[EI_DATA] != ELFDATA2LSB ||
        (file->header.e_machine != EM_X86_64 && file->header.e_machine != EM_AARCH64)) {
        sections->bytes[DEBUG_INFO].length = 0;
        return;
    }
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        struct span target = span_of(section.name);
        const size_t index =
            span_take_prefix(&target, ".rela") ? identify(target, false) : DEBUG_SECTION_COUNT;
        if (index == DEBUG_SECTION_COUNT)
            continue;
        if (!sections->owned[index])
            sections->bytes[index].data = sections->owned[index] =
                span_copy(sections->bytes[index]);
        relocate(file, &section, sections->owned[index], sections->bytes[index].length);
    }
}

/* libdw trusts a table of strings to end in one. */
static struct span whole_strings(struct span bytes) {
    const size_t last = bytes.length ? span_find_last(bytes, '\0') : SPAN_NOT_FOUND;
    return (struct span){bytes.data, last == SPAN_NOT_FOUND ? 0 : last + 1};
}

struct debug_sections debug_sections_read(const struct elf_file *file, bool is_split) {
    struct debug_sections sections = {.file = file, .is_split = is_split};
    struct inflation inflations[DEBUG_SECTION_COUNT] = {0};
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
        sections.bytes[i] = SPAN("");
    /* A .dwo may have type units in sections of the same name, before the one that is wanted. */
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        const size_t index = identify(span_of(section.name), is_split);
        if (index == DEBUG_SECTION_COUNT ||
            (is_split && index != DEBUG_CU_INDEX && !span_ends_with(span_of(section.name), ".dwo")))
            continue;
        sections.bytes[index] = section.bytes;
        inflations[index] = plan_inflation(file, &section);
    }
    pool_for_each(DEBUG_SECTION_COUNT, inflate_section, inflations);
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
        if (!inflations[i].size)
            continue;
        sections.owned[i] = inflations[i].bytes;
        sections.is_damaged |= !inflations[i].bytes;
        sections.bytes[i] =
            inflations[i].bytes ? (struct span){inflations[i].bytes, inflations[i].size} : SPAN("");
    }
    if (file->module_sections.count)
        relocate_module(&sections);
    sections.bytes[DEBUG_STR] = whole_strings(sections.bytes[DEBUG_STR]);
    sections.bytes[DEBUG_LINE_STR] = whole_strings(sections.bytes[DEBUG_LINE_STR]);
    return sections;
}

void debug_sections_release(struct debug_sections *sections) {
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
        free(sections->owned[i]);
    *sections = (struct debug_sections){0};
}

static bool add_section(const struct debug_view *view, size_t name, GElf_Word type,
                        struct span bytes) {
    Elf_Scn *section = view->api->elf_newscn(view->elf);
    Elf_Data *data = section ? view->api->elf_newdata(section) : NULL;
    if (!data)
        return false;
    data->d_buf = (void *)bytes.data;
    data->d_size = bytes.length;
    GElf_Shdr header = {.sh_name = (GElf_Word)name, .sh_type = type, .sh_size = bytes.length};
    return view->api->gelf_update_shdr(section, &header) != 0;
}

/* The view is an ELF file under construction, which is never written out. */
struct debug_view debug_view_open(const struct debug_sections *sections) {
    const struct elf_file *file = sections->file;
    const struct elfutils *api = file->api;
    struct buffer names = {0};
    size_t offsets[DEBUG_CU_INDEX];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        buffer_add_byte(&names, '\0');
        offsets[i] = names.length;
        buffer_printf(&names, ".debug_%s%s", section_names[i], sections->is_split ? ".dwo" : "");
    }
    const struct span all_names = {names.data, names.length + 1};
    struct debug_view view = {.api = api,
                              .elf = api->elf_begin(file->descriptor, ELF_C_WRITE, NULL),
                              .names = names.data};
    GElf_Ehdr header = {.e_machine = file->header.e_machine, .e_shstrndx = 1};
    memcpy(header.e_ident, file->header.e_ident, sizeof header.e_ident);
    bool ok = view.elf && api->gelf_newehdr(view.elf, header.e_ident[EI_CLASS]) &&
              api->gelf_update_ehdr(view.elf, &header) &&
              add_section(&view, 0, SHT_STRTAB, all_names);
    for (size_t i = 0; ok && i < COUNT_OF(offsets); i++)
        ok = !sections->bytes[i].length ||
             add_section(&view, offsets[i], SHT_PROGBITS, sections->bytes[i]);
    view.dwarf = ok ? api->dwarf_begin_elf(view.elf, DWARF_C_READ, NULL) : NULL;
    return view;
}

void debug_view_close(struct debug_view *view) {
    if (!view->api)
        return;
    view->api->dwarf_end(view->dwarf);
    view->api->elf_end(view->elf);
    free(view->names);
    *view = (struct debug_view){0};
}
