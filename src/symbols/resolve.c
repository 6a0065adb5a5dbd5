#include "symbols/resolve.h"

#include "symbols/debug_info.h"
#include "symbols/debug_sections.h"
#include "symbols/go_table.h"
#include "symbols/mini_debug.h"
#include "symbols/plt.h"
#include "symbols/symbol_table.h"

static void find_symbols(struct lookup *lookup, struct search *search,
                         const struct elf_file *binary, const struct elf_file *debug) {
    if ((debug && symbol_table_resolve(lookup, debug, SHT_SYMTAB)) ||
        symbol_table_resolve(lookup, binary, SHT_SYMTAB))
        return;
    symbol_table_resolve(lookup, binary, SHT_DYNSYM);
    struct error error;
    struct elf_file *mini = mini_debug_open(binary, &error);
    if (mini)
        symbol_table_resolve(lookup, mini, SHT_SYMTAB);
    else if (*error.text)
        builder_note(search->builder, NOTE_WARNING, "cannot read the MiniDebugInfo of %s: %s",
                     binary->path, error.text);
    elf_file_close(mini);
}

void resolve_lookup(struct lookup *lookup, struct search *search, const struct elf_file *binary) {
    lookup_sort(lookup, NULL);
    struct elf_file *debug =
        debug_sections_exist(binary) ? NULL : search_debug_file(search, binary);
    const struct elf_file *described = debug ? debug : binary;
    /* Stubs have no source. They may be all that a saved profile still has no names for. */
    const bool has_only_stubs = plt_resolve(lookup, binary) == lookup->entries.count;
    find_symbols(lookup, search, binary, debug);
    if (!has_only_stubs && debug_sections_exist(described))
        debug_info_resolve(lookup, search, binary, described);
    go_table_resolve(lookup, binary);
    lookup_add_symbol_frames(lookup);
    elf_file_close(debug);
}

bool resolve_finds_own_symbol(struct lookup *lookup, const struct elf_file *binary) {
    lookup_sort(lookup, NULL);
    if (!symbol_table_resolve(lookup, binary, SHT_SYMTAB))
        symbol_table_resolve(lookup, binary, SHT_DYNSYM);
    for (size_t i = 0; i < lookup->entries.count; i++)
        if (lookup->entries.items[i].address && lookup->entries.items[i].symbol)
            return true;
    return false;
}
