#include "symbols/debug_unit.h"

#include <dwarf.h>

/* An entry's scope, when it is not an index: outside the unit, or in no function of it. */
enum { SCOPE_ELSEWHERE, SCOPE_UNIT, FIRST_SCOPE };

/* A function, or an inlined call of one, that holds some of the addresses. */
struct scope {
    uint32_t caller; /* the scope it is inlined into, or SCOPE_UNIT */
    uint32_t name;
    bool is_linkage_name;
    uint32_t file, call_file;
    int32_t start_line, call_line;
};

/* A place in the walk over a unit's tree. */
struct level {
    Dwarf_Die die;
    uint32_t scope; /* that encloses it */
};

struct resolver {
    const struct elfutils *api;
    const struct elf_file *file;
    struct lookup *lookup;
    struct debug_unit unit;
    bool has_plain_names;
    size_t unplaced; /* how many of the entries are in no function yet */
    id_vector hits;  /* the entries in the ranges last looked at */
    VECTOR(struct scope) scopes;
    VECTOR(struct level) levels;

    /* Paths are asked for over and over, and libdw gives the same pointer each time. */
    struct intern_table path_pointers;
    id_vector paths;
};

static const char *text_of(const struct resolver *resolver, Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return resolver->api->dwarf_formstring(
        resolver->api->dwarf_attr_integrate(die, name, &attribute));
}

static int32_t number_of(const struct resolver *resolver, Dwarf_Attribute *attribute) {
    Dwarf_Word value = 0;
    return resolver->api->dwarf_formudata(attribute, &value) == 0 && value <= INT32_MAX
               ? (int32_t)value
               : 0;
}

static uint32_t add_path(struct resolver *resolver, Dwarf_Die *unit, const char *path) {
    if (!path)
        return 0;
    const uint32_t id = intern(&resolver->path_pointers, (const void *)&path, sizeof path);
    if (id < resolver->paths.count)
        return resolver->paths.items[id];
    Dwarf_Attribute attribute;
    const char *folder = resolver->api->dwarf_formstring(
        resolver->api->dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    struct span rest = span_of(path);
    const bool is_whole = !folder || !*folder || path[0] == '/' ||
                          (span_take_prefix(&rest, folder) && span_starts_with(rest, "/"));
    char *whole = is_whole ? string_copy(path) : string_format("%s/%s", folder, path);
    VECTOR_PUSH(resolver->paths, builder_add_text(resolver->lookup->strings, whole));
    free(whole);
    return VECTOR_LAST(resolver->paths);
}

/* The attribute counts among the files of its own unit, which need not be the current one. A split
 * unit's files are its skeleton's. */
static uint32_t path_of(struct resolver *resolver, Dwarf_Attribute *attribute) {
    const struct elfutils *api = resolver->api;
    Dwarf_Die unit = resolver->unit.lines;
    Dwarf_Files *files = NULL;
    if (!attribute ||
        (attribute->cu != resolver->unit.tree.cu &&
         !api->dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL)) ||
        api->dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return 0;
    return add_path(resolver, &unit,
                    api->dwarf_filesrc(files, (size_t)number_of(resolver, attribute), NULL, NULL));
}

/* libdw would take the base of a split unit's ranges from the skeleton, which it does not know. It
 * accepts one only when resuming a list, so this finds where the list starts. 0 for no such need.
 */
static ptrdiff_t find_split_list(const struct resolver *resolver, Dwarf_Die *die) {
    enum { HEADER_BYTES = 12, OFFSET_BYTES = 4 };
    Dwarf_Attribute attribute;
    if (!resolver->unit.range_lists.length ||
        !resolver->api->dwarf_attr(die, DW_AT_ranges, &attribute))
        return 0;
    const int32_t number = number_of(resolver, &attribute);
    if (attribute.form != DW_FORM_rnglistx)
        return number;
    return HEADER_BYTES + (ptrdiff_t)elf_file_number(resolver->file, resolver->unit.range_lists,
                                                     HEADER_BYTES + (uint64_t)number * OFFSET_BYTES,
                                                     OFFSET_BYTES);
}

/* Fills `hits` with the unit's entries in the DIE's ranges. */
static bool find_hits(struct resolver *resolver, Dwarf_Die *die) {
    const struct lookup *lookup = resolver->lookup;
    Dwarf_Addr base = resolver->unit.split_base;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    resolver->hits.count = 0;
    for (ptrdiff_t next = find_split_list(resolver, die);
         (next = resolver->api->dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        /* Before DWARF 5, a split unit's list comes back without its base. */
        const uint64_t shift = base ? 0 : resolver->unit.split_base;
        if (!debug_range_is_live(resolver->file, start + shift))
            continue;
        for (size_t i = lookup_seek(lookup, start + shift);
             i < lookup->entries.count && lookup->entries.items[i].address < end + shift; i++)
            if (lookup->entries.items[i].scope != SCOPE_ELSEWHERE)
                VECTOR_PUSH(resolver->hits, (uint32_t)i);
    }
    return resolver->hits.count > 0;
}

/* Gives the hits to a new scope. Deeper scopes come later, and take their share away. */
static uint32_t add_scope(struct resolver *resolver, Dwarf_Die *die, uint32_t caller) {
    const struct elfutils *api = resolver->api;
    const char *linkage_name = text_of(resolver, die, DW_AT_linkage_name);
    if (!linkage_name)
        linkage_name = text_of(resolver, die, DW_AT_MIPS_linkage_name);
    const char *name = linkage_name ? linkage_name : text_of(resolver, die, DW_AT_name);
    Dwarf_Attribute attribute;
    struct scope scope = {.caller = caller,
                          .name = name ? builder_add_text(resolver->lookup->strings, name) : 0,
                          .is_linkage_name = linkage_name || (name && resolver->has_plain_names)};
    scope.file = path_of(resolver, api->dwarf_attr_integrate(die, DW_AT_decl_file, &attribute));
    scope.start_line =
        number_of(resolver, api->dwarf_attr_integrate(die, DW_AT_decl_line, &attribute));
    scope.call_file = path_of(resolver, api->dwarf_attr(die, DW_AT_call_file, &attribute));
    scope.call_line = number_of(resolver, api->dwarf_attr(die, DW_AT_call_line, &attribute));
    const uint32_t id = FIRST_SCOPE + (uint32_t)resolver->scopes.count;
    VECTOR_PUSH(resolver->scopes, scope);
    for (size_t i = 0; i < resolver->hits.count; i++) {
        struct lookup_entry *entry = &resolver->lookup->entries.items[resolver->hits.items[i]];
        resolver->unplaced -= entry->scope == SCOPE_UNIT;
        entry->scope = id;
    }
    return id;
}

/* Returns the scope that encloses the DIE's children; SCOPE_ELSEWHERE to pass them over. */
static uint32_t visit(struct resolver *resolver, struct level *level) {
    switch (resolver->api->dwarf_tag(&level->die)) {
    case DW_TAG_subprogram: /* even one without hits may have a lambda or a local class in it */
        return find_hits(resolver, &level->die) ? add_scope(resolver, &level->die, SCOPE_UNIT)
                                                : SCOPE_UNIT;
    case DW_TAG_inlined_subroutine:
        return level->scope != SCOPE_UNIT && find_hits(resolver, &level->die)
                   ? add_scope(resolver, &level->die, level->scope)
                   : SCOPE_ELSEWHERE;
    case DW_TAG_array_type:
    case DW_TAG_call_site:
    case DW_TAG_GNU_call_site:
    case DW_TAG_subroutine_type:
        return SCOPE_ELSEWHERE;
    default:
        return level->scope;
    }
}

/* Moves to the next DIE that is not below this one, leaving the levels that end. Asking each parent
 * for its sibling would read its children a second time. False at the end of the unit. */
static bool step_over(struct resolver *resolver, struct level *level) {
    Dwarf_Die next = {0};
    const int result = resolver->api->dwarf_siblingof(&level->die, &next);
    if (result == 0) {
        level->die = next;
        return true;
    }
    /* The address is that of the byte which ends the list of children. */
    for (const char *at = result > 0 ? next.addr : NULL; at && resolver->levels.count;) {
        level->scope = resolver->levels.items[--resolver->levels.count].scope;
        if (++at >= resolver->unit.end)
            return false;
        if (*at) {
            level->die = (Dwarf_Die){.addr = (void *)at, .cu = level->die.cu};
            return true;
        }
    }
    return false;
}

static void find_scopes(struct resolver *resolver) {
    const struct elfutils *api = resolver->api;
    struct level level = {.scope = SCOPE_UNIT};
    bool has_more = api->dwarf_child(&resolver->unit.tree, &level.die) == 0;
    while (has_more && (resolver->unplaced || resolver->levels.count)) {
        struct level child = {.scope = visit(resolver, &level)};
        if (child.scope != SCOPE_ELSEWHERE && api->dwarf_child(&level.die, &child.die) == 0) {
            VECTOR_PUSH(resolver->levels, level);
            level = child;
        } else {
            has_more = step_over(resolver, &level);
        }
    }
}

static struct frame find_line(struct resolver *resolver, uint64_t address) {
    const struct elfutils *api = resolver->api;
    Dwarf_Line *line = api->dwarf_getsrc_die(&resolver->unit.lines, address);
    int number = 0;
    if (!line || api->dwarf_lineno(line, &number) != 0)
        return (struct frame){0};
    return (struct frame){
        .file = add_path(resolver, &resolver->unit.lines, api->dwarf_linesrc(line, NULL, NULL)),
        .line = number};
}

static void add_frames(struct resolver *resolver, struct lookup_entry *entry) {
    struct frame frame = find_line(resolver, entry->address);
    if (entry->scope == SCOPE_UNIT)
        lookup_add_frame(resolver->lookup, entry, frame);
    for (uint32_t id = entry->scope; id != SCOPE_UNIT;) {
        const struct scope *scope = &resolver->scopes.items[id - FIRST_SCOPE];
        frame.inlined = scope->caller != SCOPE_UNIT;
        frame.name = scope->name;
        /* GCC gives a static C++ function only its bare name, while its symbol is qualified. */
        frame.system_name = scope->is_linkage_name ? scope->name : 0;
        frame.start_line = frame.file == scope->file ? scope->start_line : 0;
        lookup_add_frame(resolver->lookup, entry, frame);
        frame = (struct frame){.file = scope->call_file, .line = scope->call_line};
        id = scope->caller;
    }
    entry->scope = SCOPE_ELSEWHERE;
}

void debug_unit_resolve(struct lookup *lookup, const struct elf_file *file, struct debug_unit unit,
                        const id_vector *members) {
    struct resolver resolver = {
        .api = file->api, .file = file, .lookup = lookup, .unit = unit, .unplaced = members->count};
    Dwarf_Attribute attribute;
    const int32_t language =
        number_of(&resolver, file->api->dwarf_attr(&unit.tree, DW_AT_language, &attribute));
    resolver.has_plain_names = language == DW_LANG_C || language == DW_LANG_C89 ||
                               language == DW_LANG_C99 || language == DW_LANG_C11;
    for (size_t i = 0; i < members->count; i++)
        lookup->entries.items[members->items[i]].scope = SCOPE_UNIT;
    find_scopes(&resolver);
    for (size_t i = 0; i < members->count; i++)
        add_frames(&resolver, &lookup->entries.items[members->items[i]]);
    VECTOR_RELEASE(resolver.hits);
    VECTOR_RELEASE(resolver.scopes);
    VECTOR_RELEASE(resolver.levels);
    VECTOR_RELEASE(resolver.paths);
    intern_release(&resolver.path_pointers);
}
