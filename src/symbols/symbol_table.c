#include "symbols/symbol_table.h"

/* Of two names for the same code, malloc is better known than __libc_malloc. */
static bool is_plainer(const char *name, const char *than) {
    return strspn(name, "_") < strspn(than, "_");
}

static void apply_symbol(struct lookup *lookup, uint64_t start, uint64_t size, const char *name) {
    for (size_t i = lookup_seek(lookup, start);
         i < lookup->entries.count && lookup->entries.items[i].address - start < size; i++) {
        struct lookup_entry *entry = &lookup->entries.items[i];
        if (!entry->symbol || is_plainer(name, entry->symbol))
            entry->symbol = name;
    }
}

static void apply_table(struct lookup *lookup, const struct elf_file *file, Elf_Data *table,
                        size_t names_section) {
    GElf_Sym symbol;
    for (int i = 0; i < INT32_MAX && file->api->gelf_getsym(table, i, &symbol); i++) {
        const unsigned type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF)
            continue;
        const char *name = file->api->elf_strptr(file->elf, names_section, symbol.st_name);
        if (name && *name)
            apply_symbol(lookup, symbol.st_value & ~(uint64_t)file->is_thumb, symbol.st_size, name);
    }
}

bool symbol_table_resolve(struct lookup *lookup, const struct elf_file *file, GElf_Word type) {
    const struct elfutils *api = file->api;
    for (Elf_Scn *section = api->elf_nextscn(file->elf, NULL); section;
         section = api->elf_nextscn(file->elf, section)) {
        GElf_Shdr header;
        if (!api->gelf_getshdr(section, &header) || header.sh_type != type)
            continue;
        Elf_Data *table = api->elf_getdata(section, NULL);
        if (table)
            apply_table(lookup, file, table, header.sh_link);
        return table != NULL;
    }
    return false;
}

uint32_t symbol_name(struct lookup *lookup, const struct lookup_entry *entry) {
    if (!entry->symbol)
        return 0;
    const struct span name = span_of(entry->symbol);
    return builder_add_string(lookup->strings, span_head(name, span_find(name, '@')));
}
