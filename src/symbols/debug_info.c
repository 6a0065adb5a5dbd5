#include "symbols/debug_info.h"

#include "base/pool.h"
#include "symbols/split_dwarf.h"

#include <dwarf.h>

/* libdw keeps every table of lines until its handle is closed, so a thread takes several parts. */
enum { PARTS_PER_THREAD = 8, BYTES_WORTH_A_PART = 1 << 17, ENTRY_COST_BYTES = 100 };

/* A unit that holds entries. */
struct unit {
    Dwarf_Off offset; /* of its DIE */
    uint64_t cost;    /* as bytes to be read */
    bool is_skeleton;
    uint32_t part;
    id_vector members; /* among the part's entries */
    char *missing;     /* the split file that was not found */
};

struct reading {
    const struct search *search;
    struct debug_sections sections, supplement, package;
    VECTOR(struct unit) units;
};

struct views {
    struct debug_view main, supplement;
};

static struct views open_views(const struct reading *reading) {
    struct views views = {.main = debug_view_open(&reading->sections)};
    if (reading->supplement.file && views.main.dwarf) {
        views.supplement = debug_view_open(&reading->supplement);
        views.main.api->dwarf_setalt(views.main.dwarf, views.supplement.dwarf);
    }
    return views;
}

static void close_views(struct views *views) {
    debug_view_close(&views->main);
    debug_view_close(&views->supplement);
}

/* Gives the next unit the entries in the DIE's ranges that no earlier one has. Returns how many. */
static size_t claim_entries(const struct reading *reading, const struct lookup *lookup,
                            Dwarf_Die *die, uint32_t *owners) {
    const struct elf_file *file = reading->sections.file;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    size_t count = 0;
    for (ptrdiff_t next = 0;
         (next = file->api->dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (!debug_range_is_live(file, start))
            continue;
        for (size_t i = lookup_seek(lookup, start);
             i < lookup->entries.count && lookup->entries.items[i].address < end; i++) {
            count += !owners[i];
            owners[i] = owners[i] ? owners[i] : (uint32_t)reading->units.count + 1;
        }
    }
    return count;
}

/* Returns each entry's unit, counted from 1. */
static uint32_t *find_units(struct reading *reading, const struct lookup *lookup) {
    const struct elfutils *api = reading->sections.file->api;
    uint32_t *owners = allocate_zeroed(lookup->entries.count, sizeof *owners);
    struct views views = open_views(reading);
    size_t unclaimed = lookup->entries.count;
    bool is_last_wanted = false;
    Dwarf_Die die;
    uint8_t type = 0;
    /* Asking for a skeleton's split unit would have libdw open a file of the binary's choosing. */
    for (Dwarf_CU *next = NULL;
         views.main.dwarf && (unclaimed || is_last_wanted) && !task_is_cancelled() &&
         api->dwarf_get_units(views.main.dwarf, next, &next, NULL, &type, &die, NULL) == 0;) {
        const Dwarf_Off offset = api->dwarf_dieoffset(&die);
        if (is_last_wanted && offset > VECTOR_LAST(reading->units).offset)
            VECTOR_LAST(reading->units).cost += offset - VECTOR_LAST(reading->units).offset;
        const size_t count = type == DW_UT_compile || type == DW_UT_skeleton
                                 ? claim_entries(reading, lookup, &die, owners)
                                 : 0;
        const bool is_skeleton = type == DW_UT_skeleton;
        unclaimed -= count;
        is_last_wanted = count > 0;
        if (count)
            VECTOR_PUSH(reading->units, (struct unit){offset,
                                                      count * ENTRY_COST_BYTES +
                                                          (is_skeleton ? BYTES_WORTH_A_PART : 0),
                                                      .is_skeleton = is_skeleton});
    }
    close_views(&views);
    return owners;
}

/* Gives runs of units of about the same cost to parts, and returns how many parts there are. */
static size_t plan_parts(struct reading *reading) {
    uint64_t total = 0;
    for (size_t i = 0; i < reading->units.count; i++)
        total += reading->units.items[i].cost;
    const uint64_t share = MAX(total / (pool_threads() * PARTS_PER_THREAD), BYTES_WORTH_A_PART);
    uint32_t part = 0;
    uint64_t cost = 0;
    for (size_t i = 0; i < reading->units.count; i++) {
        if (cost >= share) {
            part++;
            cost = 0;
        }
        reading->units.items[i].part = part;
        cost += reading->units.items[i].cost;
    }
    return part + 1;
}

static void resolve_part(void *context, struct lookup *part, size_t index) {
    const struct reading *reading = context;
    const struct elf_file *file = reading->sections.file;
    const struct span info = reading->sections.bytes[DEBUG_INFO];
    struct views views = open_views(reading);
    for (size_t i = 0; views.main.dwarf && i < reading->units.count; i++) {
        struct unit *planned = &reading->units.items[i];
        struct debug_unit unit = {.end = info.data + info.length};
        if (planned->part != index || task_is_cancelled() ||
            !file->api->dwarf_offdie(views.main.dwarf, planned->offset, &unit.lines))
            continue;
        unit.tree = unit.lines;
        struct split_unit split = {0};
        struct error error;
        if (planned->is_skeleton && !split_unit_open(&split, &unit, reading->search,
                                                     &reading->sections, &reading->package, &error))
            planned->missing = string_copy(error.text);
        debug_unit_resolve(part, file, unit, &planned->members);
        split_unit_close(&split);
    }
    close_views(&views);
}

static void resolve_units(struct reading *reading, struct lookup *lookup, const uint32_t *owners) {
    const size_t count = plan_parts(reading);
    id_vector *members = allocate_zeroed(count, sizeof *members);
    for (uint32_t i = 0; i < lookup->entries.count; i++) {
        if (!owners[i])
            continue;
        struct unit *unit = &reading->units.items[owners[i] - 1];
        VECTOR_PUSH(unit->members, (uint32_t)members[unit->part].count);
        VECTOR_PUSH(members[unit->part], i);
    }
    lookup_in_parts(lookup, members, count, resolve_part, reading);
    for (size_t i = 0; i < count; i++)
        VECTOR_RELEASE(members[i]);
    free(members);
}

static void report_missing(const struct reading *reading, struct builder *notes, const char *path) {
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < reading->units.count; i++) {
        first = first ? first : reading->units.items[i].missing;
        count += reading->units.items[i].missing != NULL;
    }
    if (count)
        builder_note(notes, NOTE_WARNING,
                     "no inlined calls in %zu of the units of %s, for want of split DWARF such as "
                     "%s; --symbols names a folder that has it",
                     count, path, first);
}

/* dwz moves what several files share to one, which they name by a path and a build id. False if it
 * is needed and missing. */
static bool open_supplement(struct search *search, const struct elf_file *file,
                            struct elf_file **supplement) {
    struct span link = elf_file_section(file, ".gnu_debugaltlink").bytes;
    char *name = span_copy(span_take_until(&link, '\0'));
    char *build_id = build_id_format(link.data, (ssize_t)link.length);
    *supplement = link.length ? search_supplement(search, file, name, build_id) : NULL;
    if (link.length && !*supplement)
        builder_note(search->builder, NOTE_WARNING, "no lines from %s without %s", file->path,
                     name);
    free(build_id);
    free(name);
    return !link.length || *supplement;
}

static bool has_skeletons(const struct reading *reading) {
    for (size_t i = 0; i < reading->units.count; i++)
        if (reading->units.items[i].is_skeleton)
            return true;
    return false;
}

void debug_info_resolve(struct lookup *lookup, struct search *search, const struct elf_file *binary,
                        const struct elf_file *file) {
    struct elf_file *supplement = NULL;
    if (!open_supplement(search, file, &supplement))
        return;
    struct reading reading = {.search = search, .sections = debug_sections_read(file, false)};
    if (supplement)
        reading.supplement = debug_sections_read(supplement, false);
    if (reading.sections.is_damaged || reading.supplement.is_damaged)
        builder_note(search->builder, NOTE_WARNING,
                     "the compressed debug information of %s is damaged or too large", file->path);
    uint32_t *owners = find_units(&reading, lookup);
    struct elf_file *package = has_skeletons(&reading) ? search_package(search, binary) : NULL;
    if (package)
        reading.package = debug_sections_read(package, true);
    if (reading.units.count)
        resolve_units(&reading, lookup, owners);
    report_missing(&reading, search->builder, binary->path);
    for (size_t i = 0; i < reading.units.count; i++) {
        VECTOR_RELEASE(reading.units.items[i].members);
        free(reading.units.items[i].missing);
    }
    VECTOR_RELEASE(reading.units);
    free(owners);
    debug_sections_release(&reading.package);
    debug_sections_release(&reading.supplement);
    debug_sections_release(&reading.sections);
    elf_file_close(package);
    elf_file_close(supplement);
}
