#include "symbols/resolve.h"

#include "symbols/debug_info.h"
#include "symbols/symbol_table.h"

static int compare_entries(const void *left, const void *right) {
    const struct lookup_entry *a = left;
    const struct lookup_entry *b = right;
    return COMPARE(a->address, b->address);
}

static void sort_entries(struct lookup *lookup) {
    VECTOR_SORT(lookup->entries, compare_entries);
    struct lookup_entry *entries = lookup->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < lookup->entries.count; i++)
        if (!kept || entries[kept - 1].address != entries[i].address)
            entries[kept++] = entries[i];
    lookup->entries.count = kept;
}

/* NULL unless it describes some code. */
static Dwarf *open_dwarf(const struct elf_file *file) {
    Dwarf *dwarf = file->api->dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    if (dwarf && file->api->dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL) == 0)
        return dwarf;
    file->api->dwarf_end(dwarf);
    return NULL;
}

/* Left to itself, libdw would open whatever path the file names as its supplement. */
static void read_dwarf(struct lookup *lookup, struct search *search, const struct elf_file *file,
                       Dwarf *dwarf) {
    const struct elfutils *api = file->api;
    const char *name = NULL;
    const void *id = NULL;
    const ssize_t id_length = api->dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &id);
    if (id_length <= 0) {
        debug_info_resolve(lookup, file, dwarf);
        return;
    }
    char *build_id = build_id_format(id, id_length);
    struct elf_file *supplement = search_supplement(search, file, name, build_id);
    Dwarf *shared = supplement ? api->dwarf_begin_elf(supplement->elf, DWARF_C_READ, NULL) : NULL;
    if (shared) {
        api->dwarf_setalt(dwarf, shared);
        debug_info_resolve(lookup, file, dwarf);
        api->dwarf_setalt(dwarf, NULL);
    } else {
        builder_note(search->builder, NOTE_WARNING, "no lines from %s without %s", file->path,
                     name);
    }
    api->dwarf_end(shared);
    elf_file_close(supplement);
    free(build_id);
}

void resolve_lookup(struct lookup *lookup, struct search *search, const struct elf_file *binary) {
    sort_entries(lookup);
    Dwarf *dwarf = open_dwarf(binary);
    struct elf_file *debug = dwarf ? NULL : search_debug_file(search, binary);
    if (debug)
        dwarf = open_dwarf(debug);
    if (!debug || !symbol_table_resolve(lookup, debug, SHT_SYMTAB))
        if (!symbol_table_resolve(lookup, binary, SHT_SYMTAB))
            symbol_table_resolve(lookup, binary, SHT_DYNSYM);
    if (dwarf)
        read_dwarf(lookup, search, debug ? debug : binary, dwarf);
    for (size_t i = 0; i < lookup->entries.count; i++) {
        struct lookup_entry *entry = &lookup->entries.items[i];
        if (!entry->frame_count && entry->symbol)
            lookup_add_frame(lookup, entry, (struct frame){.name = symbol_name(lookup, entry)});
        entry->symbol = NULL;
    }
    binary->api->dwarf_end(dwarf);
    elf_file_close(debug);
}

bool resolve_finds_own_symbol(struct lookup *lookup, const struct elf_file *binary) {
    sort_entries(lookup);
    if (!symbol_table_resolve(lookup, binary, SHT_SYMTAB))
        symbol_table_resolve(lookup, binary, SHT_DYNSYM);
    for (size_t i = 0; i < lookup->entries.count; i++)
        if (lookup->entries.items[i].address && lookup->entries.items[i].symbol)
            return true;
    return false;
}
