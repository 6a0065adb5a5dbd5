#include "symbols/symbol_table.h"

struct symbol {
    const char *name; /* NULL for none */
    uint64_t start, size;
    uint16_t section;
    unsigned char binding;
};

/* What may name an entry. */
struct candidates {
    struct symbol covering;
    struct symbol nearest; /* the last in the table of those closest below it */
    const char *following; /* starts at the next byte */
};

struct table {
    const struct elf_file *file;
    Elf_Data *symbols;
    size_t names_section;
};

static struct table find_table(const struct elf_file *file, GElf_Word type) {
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
        if (section.header.sh_type == type)
            return (struct table){file, file->api->elf_getdata(section.handle, NULL),
                                  section.header.sh_link};
    return (struct table){0};
}

static const char *name_of(struct table table, const GElf_Sym *symbol) {
    const char *name =
        table.file->api->elf_strptr(table.file->elf, table.names_section, symbol->st_name);
    return name ? name : "";
}

/* Of two names for the same code, malloc is better known than __libc_malloc. */
static int compare_plainness(const struct symbol *a, const struct symbol *b) {
    return COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
}

static int strength(const struct symbol *symbol) {
    return symbol->binding == STB_GLOBAL ? 2 : symbol->binding != STB_WEAK;
}

static bool is_better(const struct symbol *symbol, const struct symbol *than, bool is_as_perf) {
    if (!than->name)
        return true;
    if (!is_as_perf)
        return compare_plainness(symbol, than) > 0;
    if (symbol->start != than->start)
        return symbol->start > than->start;
    if (strength(symbol) != strength(than))
        return strength(symbol) > strength(than);
    const int plainness = compare_plainness(symbol, than);
    return plainness ? plainness > 0 : strlen(symbol->name) > strlen(than->name);
}

/* Assembly is often named by labels, which have no type. Arm's "$x" and the like are no names. */
static bool is_code(const GElf_Sym *symbol, const char *name, bool is_as_perf) {
    const unsigned type = GELF_ST_TYPE(symbol->st_info);
    const unsigned visibility = GELF_ST_VISIBILITY(symbol->st_other);
    if (!*name || symbol->st_shndx == SHN_UNDEF)
        return false;
    if (type == STT_FUNC || type == STT_GNU_IFUNC)
        return true;
    return is_as_perf && symbol->st_shndx != SHN_ABS &&
           (type == STT_OBJECT || (type == STT_NOTYPE && *name != '$' && visibility != STV_HIDDEN &&
                                   visibility != STV_INTERNAL));
}

static GElf_Shdr section_header(const struct elf_file *file, size_t index) {
    GElf_Shdr header;
    Elf_Scn *section = file->api->elf_getscn(file->elf, index);
    return section && file->api->gelf_getshdr(section, &header) ? header : (GElf_Shdr){0};
}

static void offer_symbols(const struct lookup *lookup, struct table table, bool is_as_perf,
                          struct candidates *candidates) {
    const struct elf_file *file = table.file;
    GElf_Sym read;
    for (int i = 0; i < INT32_MAX && file->api->gelf_getsym(table.symbols, i, &read); i++) {
        const struct symbol symbol = {
            name_of(table, &read), elf_file_symbol_address(file, &read) & ~(uint64_t)file->is_thumb,
            read.st_size, read.st_shndx, GELF_ST_BIND(read.st_info)};
        size_t at = lookup_seek(lookup, symbol.start);
        if (!is_code(&read, symbol.name, is_as_perf))
            continue;
        if (is_as_perf && at && lookup->entries.items[at - 1].address == symbol.start - 1)
            candidates[at - 1].following = symbol.name;
        if (at == lookup->entries.count)
            continue;
        if (symbol.start >= candidates[at].nearest.start)
            candidates[at].nearest = symbol;
        for (; at < lookup->entries.count &&
               lookup->entries.items[at].address - symbol.start < symbol.size;
             at++)
            if (is_better(&symbol, &candidates[at].covering, is_as_perf))
                candidates[at].covering = symbol;
    }
}

static bool reaches(const struct elf_file *file, const struct symbol *sizeless, uint64_t address) {
    const GElf_Shdr section = section_header(file, sizeless->section);
    return file->module_sections.count || address - section.sh_addr < section.sh_size;
}

bool symbol_table_resolve(struct lookup *lookup, const struct elf_file *file, GElf_Word type) {
    const struct table table = find_table(file, type);
    if (!table.symbols)
        return false;
    const bool is_as_perf = builder_metadata(lookup->strings)->is_perf_recording;
    struct candidates *candidates = allocate_zeroed(lookup->entries.count, sizeof *candidates);
    offer_symbols(lookup, table, is_as_perf, candidates);
    struct symbol nearest = {0};
    const char *last_name = NULL;
    uint32_t last_id = 0;
    for (size_t i = 0; i < lookup->entries.count; i++) {
        struct lookup_entry *entry = &lookup->entries.items[i];
        struct symbol chosen = candidates[i].covering;
        if (candidates[i].nearest.name)
            nearest = candidates[i].nearest;
        if (is_as_perf && nearest.name && !nearest.size && is_better(&nearest, &chosen, true) &&
            reaches(file, &nearest, entry->address))
            chosen = nearest;
        /* A signal handler returns to the first byte of a function that never called it, and a
         * return address has been stepped back by one. Only a full table shows that the byte
         * is no other function's. */
        if (!chosen.name && type == SHT_SYMTAB)
            chosen.name = candidates[i].following;
        if (entry->symbol || !chosen.name)
            continue;
        if (chosen.name != last_name) {
            /* perf keeps a version, as in "memcpy@GLIBC_2.2.5". */
            const struct span name = span_of(chosen.name);
            last_id = builder_add_string(lookup->strings,
                                         is_as_perf ? name : span_head(name, span_find(name, '@')));
            last_name = chosen.name;
        }
        entry->symbol = last_id;
    }
    free(candidates);
    return true;
}

uint64_t symbol_table_find(const struct elf_file *file, const char *name) {
    const struct table table = find_table(file, SHT_SYMTAB);
    GElf_Sym symbol;
    for (int i = 0;
         table.symbols && i < INT32_MAX && file->api->gelf_getsym(table.symbols, i, &symbol); i++)
        if (strcmp(name_of(table, &symbol), name) == 0)
            return symbol.st_value;
    return 0;
}
