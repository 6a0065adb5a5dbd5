#include "symbols/split_dwarf.h"

#include <dwarf.h>

/* A package's index: a header, a table of ids, a table of row numbers, and then rows of columns. */
enum { INDEX_HEADER_BYTES = 16, ID_BYTES = 8, CELL_BYTES = 4, MOST_COLUMNS = 16 };
enum { COLUMN_INFO = 1, COLUMN_ABBREV = 3, COLUMN_STR_OFFSETS = 6, COLUMN_RNGLISTS = 8 };

/* The unit's row, from 1; 0 if the package lacks it. */
static uint64_t find_row(const struct debug_sections *package, uint64_t slots, uint64_t id) {
    const struct span index = package->bytes[DEBUG_CU_INDEX];
    uint64_t slot = id & (slots - 1);
    for (uint64_t tries = MIN(slots, index.length); tries; tries--) {
        const uint64_t row =
            elf_file_number(package->file, index,
                            INDEX_HEADER_BYTES + slots * ID_BYTES + slot * CELL_BYTES, CELL_BYTES);
        if (!row || elf_file_number(package->file, index, INDEX_HEADER_BYTES + slot * ID_BYTES,
                                    ID_BYTES) == id)
            return row;
        slot = (slot + (id >> 32 | 1)) & (slots - 1);
    }
    return 0;
}

static uint64_t cell(const struct debug_sections *package, struct span cells, uint64_t index) {
    return elf_file_number(package->file, cells, index * CELL_BYTES, CELL_BYTES);
}

/* Narrows a package's sections to one unit's share. */
static bool cut_out(struct debug_sections *sections, uint64_t id) {
    const struct span index = sections->bytes[DEBUG_CU_INDEX];
    const bool has_range_lists = elf_file_number(sections->file, index, 0, 2) == 5;
    const uint64_t columns = cell(sections, index, 1);
    const uint64_t rows = cell(sections, index, 2);
    const uint64_t slots = cell(sections, index, 3);
    const uint64_t row = find_row(sections, slots, id);
    const struct span cells =
        span_from(index, INDEX_HEADER_BYTES + slots * (ID_BYTES + CELL_BYTES));
    for (uint64_t column = 0; row && column < MIN(columns, MOST_COLUMNS); column++) {
        const uint64_t kind = cell(sections, cells, column);
        struct span *bytes = kind == COLUMN_INFO          ? &sections->bytes[DEBUG_INFO]
                             : kind == COLUMN_ABBREV      ? &sections->bytes[DEBUG_ABBREV]
                             : kind == COLUMN_STR_OFFSETS ? &sections->bytes[DEBUG_STR_OFFSETS]
                             : kind == COLUMN_RNGLISTS && has_range_lists
                                 ? &sections->bytes[DEBUG_RNGLISTS]
                                 : NULL;
        if (bytes)
            *bytes = span_head(span_from(*bytes, cell(sections, cells, row * columns + column)),
                               cell(sections, cells, (rows + row) * columns + column));
    }
    return row != 0;
}

static Dwarf_Attribute *either(const struct elfutils *api, Dwarf_Die *die, unsigned standard,
                               unsigned older, Dwarf_Attribute *attribute) {
    return api->dwarf_attr(die, standard, attribute) ? attribute
                                                     : api->dwarf_attr(die, older, attribute);
}

static uint64_t offset_of(const struct elfutils *api, Dwarf_Attribute *attribute) {
    Dwarf_Word value = 0;
    return api->dwarf_formudata(attribute, &value) == 0 ? value : 0;
}

/* `sections` are the unit's own. The addresses, and before DWARF 5 the ranges, are the skeleton's.
 */
static bool join(struct split_unit *split, struct debug_unit *unit, struct debug_sections sections,
                 const struct debug_sections *skeletons, uint64_t id) {
    const struct elfutils *api = skeletons->file->api;
    Dwarf_Attribute attribute;
    sections.bytes[DEBUG_LINE] = SPAN("");
    sections.bytes[DEBUG_ADDR] = span_from(skeletons->bytes[DEBUG_ADDR],
                                           offset_of(api, either(api, &unit->lines, DW_AT_addr_base,
                                                                 DW_AT_GNU_addr_base, &attribute)));
    sections.bytes[DEBUG_RANGES] =
        span_from(skeletons->bytes[DEBUG_RANGES],
                  offset_of(api, api->dwarf_attr(&unit->lines, DW_AT_GNU_ranges_base, &attribute)));
    split->view = debug_view_open(&sections);
    Dwarf_Die tree;
    uint8_t type = 0;
    uint64_t found = 0;
    for (Dwarf_CU *next = NULL;
         split->view.dwarf &&
         api->dwarf_get_units(split->view.dwarf, next, &next, NULL, &type, &tree, NULL) == 0;) {
        if (type != DW_UT_split_compile ||
            api->dwarf_cu_info(next, NULL, NULL, NULL, NULL, &found, NULL, NULL) != 0 ||
            found != id)
            continue;
        unit->tree = tree;
        unit->end = sections.bytes[DEBUG_INFO].data + sections.bytes[DEBUG_INFO].length;
        unit->range_lists = sections.bytes[DEBUG_RNGLISTS];
        if (api->dwarf_attr(&unit->lines, DW_AT_low_pc, &attribute))
            api->dwarf_formaddr(&attribute, &unit->split_base);
        return true;
    }
    debug_view_close(&split->view);
    return false;
}

bool split_unit_open(struct split_unit *split, struct debug_unit *unit, const struct search *search,
                     const struct debug_sections *skeletons, const struct debug_sections *package,
                     struct error *error) {
    const struct elfutils *api = skeletons->file->api;
    *split = (struct split_unit){0};
    uint64_t id = 0;
    api->dwarf_cu_info(unit->lines.cu, NULL, NULL, NULL, NULL, &id, NULL, NULL);
    struct debug_sections share = *package;
    if (package->file && cut_out(&share, id) && join(split, unit, share, skeletons, id))
        return true;
    Dwarf_Attribute attribute;
    const char *name = api->dwarf_formstring(
        either(api, &unit->lines, DW_AT_dwo_name, DW_AT_GNU_dwo_name, &attribute));
    const char *folder =
        api->dwarf_formstring(api->dwarf_attr(&unit->lines, DW_AT_comp_dir, &attribute));
    string_vector paths =
        search_split_paths(search, skeletons->file, folder ? folder : ".", name ? name : "");
    bool ok = false;
    bool is_stale = false;
    for (size_t i = 0; !ok && i < paths.count; i++) {
        split_unit_close(split);
        split->file = elf_file_open(api, paths.items[i], error);
        if (!split->file)
            continue;
        split->sections = debug_sections_read(split->file, true);
        ok = join(split, unit, split->sections, skeletons, id);
        is_stale = true;
    }
    string_vector_release(&paths);
    return ok || error_set(error, "%s%s", name ? name : "a .dwo file",
                           is_stale ? ", which is now of another build" : "");
}

void split_unit_close(struct split_unit *split) {
    debug_view_close(&split->view);
    debug_sections_release(&split->sections);
    elf_file_close(split->file);
    split->file = NULL;
}
