#include "symbols/debug_info.h"

#include "symbols/symbol_table.h"

#include <dwarf.h>

/* An entry's scope, when it is not an index: outside the current unit, or in no function of it. */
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

    /* The rest is about the current unit. */
    Dwarf_Die unit;
    bool has_plain_names;
    id_vector members; /* its entries */
    id_vector hits;    /* the entries in the ranges last looked at */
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

/* The attribute counts among the files of its own unit, which need not be the current one. */
static uint32_t path_of(struct resolver *resolver, Dwarf_Attribute *attribute) {
    const struct elfutils *api = resolver->api;
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    if (!attribute ||
        !api->dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        api->dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return 0;
    return add_path(resolver, &unit,
                    api->dwarf_filesrc(files, (size_t)number_of(resolver, attribute), NULL, NULL));
}

/* Fills `hits` with the entries in the DIE's ranges that no earlier unit has answered. */
static bool find_hits(struct resolver *resolver, Dwarf_Die *die) {
    const struct lookup *lookup = resolver->lookup;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    resolver->hits.count = 0;
    for (ptrdiff_t next = resolver->api->dwarf_ranges(die, 0, &base, &start, &end); next > 0;
         next = resolver->api->dwarf_ranges(die, next, &base, &start, &end)) {
        /* Code that the linker dropped is left at address 0, and may reach into real code. */
        if (!start || !elf_file_has_code_at(resolver->file, start))
            continue;
        for (size_t i = lookup_seek(lookup, start);
             i < lookup->entries.count && lookup->entries.items[i].address < end; i++)
            if (!lookup->entries.items[i].frame_count)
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
        if (entry->scope != SCOPE_ELSEWHERE)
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

static void find_scopes(struct resolver *resolver) {
    const struct elfutils *api = resolver->api;
    struct level level = {.scope = SCOPE_UNIT};
    if (api->dwarf_child(&resolver->unit, &level.die) == 0)
        VECTOR_PUSH(resolver->levels, level);
    while (resolver->levels.count) {
        level = resolver->levels.items[--resolver->levels.count];
        struct level sibling = {.scope = level.scope};
        struct level child = {.scope = visit(resolver, &level)};
        if (api->dwarf_siblingof(&level.die, &sibling.die) == 0)
            VECTOR_PUSH(resolver->levels, sibling);
        if (child.scope != SCOPE_ELSEWHERE && api->dwarf_child(&level.die, &child.die) == 0)
            VECTOR_PUSH(resolver->levels, child);
    }
}

static struct frame find_line(struct resolver *resolver, uint64_t address) {
    const struct elfutils *api = resolver->api;
    Dwarf_Line *line = api->dwarf_getsrc_die(&resolver->unit, address);
    int number = 0;
    if (!line || api->dwarf_lineno(line, &number) != 0)
        return (struct frame){0};
    return (struct frame){
        .file = add_path(resolver, &resolver->unit, api->dwarf_linesrc(line, NULL, NULL)),
        .line = number};
}

static void add_frames(struct resolver *resolver, struct lookup_entry *entry) {
    struct frame frame = find_line(resolver, entry->address);
    if (entry->scope == SCOPE_UNIT && entry->symbol) {
        frame.name = symbol_name(resolver->lookup, entry);
        lookup_add_frame(resolver->lookup, entry, frame);
    }
    for (uint32_t id = entry->scope; id != SCOPE_UNIT;) {
        const struct scope *scope = &resolver->scopes.items[id - FIRST_SCOPE];
        frame.inlined = scope->caller != SCOPE_UNIT;
        /* GCC gives a static C++ function only its bare name, while its symbol is qualified. */
        frame.name = !scope->is_linkage_name && !frame.inlined && entry->symbol
                         ? symbol_name(resolver->lookup, entry)
                         : scope->name;
        frame.start_line = frame.file == scope->file ? scope->start_line : 0;
        if (frame.name)
            lookup_add_frame(resolver->lookup, entry, frame);
        frame = (struct frame){.file = scope->call_file, .line = scope->call_line};
        id = scope->caller;
    }
    entry->scope = SCOPE_ELSEWHERE;
}

static void resolve_unit(struct resolver *resolver) {
    if (!find_hits(resolver, &resolver->unit))
        return;
    Dwarf_Attribute attribute;
    const int32_t language =
        number_of(resolver, resolver->api->dwarf_attr(&resolver->unit, DW_AT_language, &attribute));
    resolver->has_plain_names = language == DW_LANG_C || language == DW_LANG_C89 ||
                                language == DW_LANG_C99 || language == DW_LANG_C11;
    struct lookup_entry *entries = resolver->lookup->entries.items;
    resolver->members.count = resolver->scopes.count = 0;
    for (size_t i = 0; i < resolver->hits.count; i++) {
        const uint32_t hit = resolver->hits.items[i];
        if (entries[hit].scope == SCOPE_ELSEWHERE)
            VECTOR_PUSH(resolver->members, hit);
        entries[hit].scope = SCOPE_UNIT;
    }
    find_scopes(resolver);
    for (size_t i = 0; i < resolver->members.count; i++)
        add_frames(resolver, &entries[resolver->members.items[i]]);
}

void debug_info_resolve(struct lookup *lookup, const struct elf_file *file, Dwarf *dwarf) {
    struct resolver resolver = {.api = file->api, .file = file, .lookup = lookup};
    uint8_t type = 0;
    /* Asking for a skeleton's split unit would have libdw open a file of the binary's choosing. */
    for (Dwarf_CU *unit = NULL;
         file->api->dwarf_get_units(dwarf, unit, &unit, NULL, &type, &resolver.unit, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            resolve_unit(&resolver);
    VECTOR_RELEASE(resolver.members);
    VECTOR_RELEASE(resolver.hits);
    VECTOR_RELEASE(resolver.scopes);
    VECTOR_RELEASE(resolver.levels);
    VECTOR_RELEASE(resolver.paths);
    intern_release(&resolver.path_pointers);
}
