#include "workspace/asm/locate.h"

#include "base/pool.h"
#include "names/demangle.h"
#include "symbols/placement.h"

enum { PAGE_BYTES = 4096 };

/* What is known of one mapping of one profile. */
struct region {
    struct found_code found;
    struct placement placement;
    bool steps_back; /* its producer gives a call by its last byte, not by its return address */
};

/* The sites of one listing in one binary. */
struct evidence {
    size_t fitting, misfitting;
};

struct locator {
    struct code_library *library;
    struct intern_table region_keys;
    VECTOR(struct region) regions;
    /* The functions of the binary that was last searched by name; NULL where several have one. */
    const struct machine_code *named_code;
    struct intern_table names;
    VECTOR(const struct extent *) named;
};

static void locator_release(struct locator *locator) {
    intern_release(&locator->region_keys);
    VECTOR_RELEASE(locator->regions);
    intern_release(&locator->names);
    VECTOR_RELEASE(locator->named);
}

static struct placement place_mapping(const struct profile *profile, uint32_t id,
                                      const struct machine_code *code) {
    const struct mapping *mapping = profile_mapping(profile, id);
    VECTOR(uint64_t) addresses = {0};
    for (uint32_t i = 0; !mapping->limit && i < profile->frames.count; i++)
        if (profile_frame(profile, i)->mapping == id)
            VECTOR_PUSH(addresses, profile_frame(profile, i)->address);
    const struct placement placement =
        placement_find(code->elf, mapping, addresses.items, addresses.count);
    VECTOR_RELEASE(addresses);
    return placement;
}

static struct region *find_region(struct locator *locator, const struct profile *profile,
                                  uint32_t mapping) {
    const uint64_t key[] = {(uintptr_t)profile, mapping};
    const uint32_t id = intern(&locator->region_keys, key, sizeof key);
    if (id == locator->regions.count) {
        struct region region = {.found = code_library_find(locator->library, profile,
                                                           profile_mapping(profile, mapping))};
        if (region.found.file)
            region.placement = place_mapping(profile, mapping, region.found.file);
        VECTOR_PUSH(locator->regions, region);
    }
    return &locator->regions.items[id];
}

static void index_names(struct locator *locator, const struct machine_code *code) {
    struct buffer name = {0};
    intern_release(&locator->names);
    locator->names = (struct intern_table){0};
    locator->named.count = 0;
    locator->named_code = code;
    for (size_t i = 0; i < code->map.functions.count; i++) {
        const struct extent *extent = &code->map.functions.items[i];
        buffer_clear(&name);
        if (!name_demangle(span_of(extent->name), &name))
            buffer_add_text(&name, extent->name);
        const uint32_t id = intern(&locator->names, name.data, name.length);
        if (id == locator->named.count)
            VECTOR_PUSH(locator->named, extent);
        else if (locator->named.items[id] && locator->named.items[id]->address != extent->address)
            locator->named.items[id] = NULL;
    }
    buffer_release(&name);
}

/* Without call graphs, perf script does not say where a binary was loaded. That is always at a
 * whole page, so a name and the rest of the address may still leave only one place. 0 if they do
 * not. */
static uint64_t place_by_name(struct locator *locator, const struct machine_code *code,
                              const struct profile *profile, const struct frame *frame) {
    if (locator->named_code != code)
        index_names(locator, code);
    const struct span name = profile_string(profile, frame->name);
    const uint32_t id = intern_find(&locator->names, name.data, name.length);
    const struct extent *extent = id < locator->named.count ? locator->named.items[id] : NULL;
    const uint64_t offset = extent ? (frame->address - extent->address) % PAGE_BYTES : 0;
    return extent && offset < extent->size && offset + PAGE_BYTES >= extent->size
               ? extent->address + offset
               : 0;
}

/* As linked, or 0. */
static uint64_t place_frame(struct locator *locator, const struct region *region,
                            const struct profile *profile, const struct frame *frame) {
    const struct machine_code *code = region->found.file;
    const uint64_t address = placement_apply(region->placement, code->elf, frame->address);
    return address || profile_mapping(profile, frame->mapping)->limit
               ? address
               : place_by_name(locator, code, profile, frame);
}

/* `format` takes the binary's path. */
#define LACK(locator, format, code) keep_lack(locator, string_format(format, (code)->elf->path))

static struct location keep_lack(struct locator *locator, char *text) {
    const char *kept = code_library_keep(locator->library, span_of(text));
    free(text);
    return (struct location){.lack = kept};
}

/* NULL if the frame may be in a file. */
static const char *lack_of_file(const struct profile *profile, const struct frame *frame) {
    const struct span path =
        profile_string(profile, profile_mapping(profile, frame->mapping)->path);
    if (!frame->address)
        return "the profile has no addresses here; those of perf, gperftools and Go have them";
    if (frame->kind == FRAME_KERNEL || span_starts_with(path, "[kernel"))
        return "the kernel changes its code as it runs, so no file has it; as root, perf annotate "
               "reads it from /proc/kcore";
    if ((frame->kind == FRAME_JIT && !span_ends_with(path, ".so")) ||
        span_ends_with(path, ".map") || span_starts_with(path, "//anon"))
        return "this code was generated as the program ran, so no file has it; perf inject --jit "
               "writes such files from a jitdump";
    return NULL;
}

static struct location locate_frame(struct locator *locator, const struct profile *profile,
                                    const struct frame *frame) {
    const char *lack = lack_of_file(profile, frame);
    if (lack)
        return (struct location){.lack = lack};
    const struct region *region = find_region(locator, profile, frame->mapping);
    struct machine_code *code = region->found.file;
    if (!code)
        return (struct location){.lack = region->found.lack};
    const bool has_bounds = profile_mapping(profile, frame->mapping)->limit != 0;
    const uint64_t address = place_frame(locator, region, profile, frame);
    if (!address && !has_bounds)
        return LACK(locator,
                    "the profile does not say where %s was loaded; record with -g, or open "
                    "perf.data itself",
                    code);
    if (!address)
        return LACK(locator,
                    "%s has no code at the sampled addresses; --binary FILE names the build that "
                    "was profiled",
                    code);
    const struct machine_function *function = machine_code_function(code, address);
    if (!function)
        return LACK(
            locator,
            "%s does not say which function holds these addresses; name a copy with symbols "
            "with --binary FILE",
            code);
    return (struct location){NULL, code, function, address,
                             machine_function_seek(function, address)};
}

static const struct machine_instruction *instruction_at(const struct location *location) {
    return &location->function->instructions.items[location->instruction];
}

static bool is_inside_instruction(const struct location *location) {
    return instruction_at(location)->address != location->address;
}

static bool follows(const struct location *location, enum flow flow) {
    return location->instruction && !is_inside_instruction(location) &&
           instruction_at(location)[-1].decoded.flow == flow;
}

/* Whether the binary could have given the site: by its line, or else by what is at its address. */
static bool fits(const struct site *site, const struct location *location) {
    const struct machine_instruction *instruction = instruction_at(location);
    bool has_lines = false;
    for (uint32_t i = 0; site->frame->line > 0 && i < instruction->frame_count; i++) {
        const int32_t line = location->function->frames.items[instruction->first_frame + i].line;
        if (line == site->frame->line)
            return true;
        has_lines |= line > 0;
    }
    if (has_lines || instruction->decoded.flow == FLOW_CALL)
        return !has_lines;
    /* Go gives lines, and interrupts its callers at any instruction. */
    return site->role == SITE_CALLS && !site->frame->line ? follows(location, FLOW_CALL)
                                                          : !is_inside_instruction(location);
}

/* Only a build id proves that a file is the one that ran. Without one, the samples must fit it. */
static void refuse_misfits(struct locator *locator, const struct sites *sites,
                           struct location *locations) {
    struct intern_table keys = {0};
    struct evidence *evidence = allocate_zeroed(sites->all.count + 1, sizeof *evidence);
    uint32_t *id_plus_one = allocate_zeroed(sites->all.count, sizeof *id_plus_one);
    for (size_t i = 0; i < sites->all.count; i++) {
        const struct site *site = &sites->all.items[i];
        const struct profile *profile = site->filtered->profile;
        if (!locations[i].code || profile_mapping(profile, site->frame->mapping)->build_id)
            continue;
        const uint64_t key[] = {site->listing, (uintptr_t)profile, (uintptr_t)locations[i].code};
        id_plus_one[i] = intern(&keys, key, sizeof key) + 1;
        if (fits(site, &locations[i]))
            evidence[id_plus_one[i]].fitting++;
        else
            evidence[id_plus_one[i]].misfitting++;
    }
    /* A signal leaves a caller at any instruction, so a few may not fit even so. */
    for (size_t i = 0; i < sites->all.count; i++)
        if (locations[i].code &&
            evidence[id_plus_one[i]].misfitting * 3 > evidence[id_plus_one[i]].fitting)
            locations[i] = LACK(locator,
                                "the samples do not fit the code of %s, so it is another build; "
                                "--binary FILE names the one that was profiled",
                                locations[i].code);
    free(id_plus_one);
    free(evidence);
    intern_release(&keys);
}

static struct region *region_of(struct locator *locator, const struct site *site) {
    return find_region(locator, site->filtered->profile, site->frame->mapping);
}

/* A return address, and the address after a system call, stand for the instruction before. */
static void step_back(struct locator *locator, const struct sites *sites,
                      struct location *locations) {
    for (size_t i = 0; i < sites->all.count; i++)
        if (locations[i].code && sites->all.items[i].role == SITE_CALLS)
            region_of(locator, &sites->all.items[i])->steps_back |=
                is_inside_instruction(&locations[i]);
    for (size_t i = 0; i < sites->all.count; i++) {
        const struct site *site = &sites->all.items[i];
        if (!locations[i].code || site->role == SITE_ENDS_STACK)
            continue;
        if (follows(&locations[i], FLOW_SYSTEM_CALL) ||
            (site->role == SITE_CALLS && follows(&locations[i], FLOW_CALL) &&
             !region_of(locator, site)->steps_back))
            locations[i].instruction--;
    }
}

struct location *locate_sites(struct code_library *library, const struct sites *sites) {
    struct locator locator = {.library = library};
    struct location *locations = allocate(sites->all.count, sizeof *locations);
    for (size_t i = 0; i < sites->all.count; i++)
        locations[i] = task_is_cancelled()
                           ? (struct location){.lack = "cancelled"}
                           : locate_frame(&locator, sites->all.items[i].filtered->profile,
                                          sites->all.items[i].frame);
    for (size_t i = 0; i < sites->all.count && !task_is_cancelled(); i++)
        if (locations[i].code)
            machine_code_describe(locations[i].code);
    refuse_misfits(&locator, sites, locations);
    step_back(&locator, sites, locations);
    locator_release(&locator);
    return locations;
}

static bool may_be_of(const struct profile *profile, const struct mapping *mapping,
                      const struct machine_code *code) {
    return !mapping->build_id ||
           elf_file_has_build_id(code->elf, profile_string(profile, mapping->build_id));
}

uint32_t locate_row(struct code_library *library, const struct analysis *analysis,
                    const struct machine_code *code, const struct machine_function *function) {
    struct locator locator = {.library = library};
    uint32_t row = ROW_ALL;
    for (size_t run = 0; !row && run < analysis->filtered_runs.count; run++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[run];
        const struct profile *profile = filtered->profile;
        for (uint32_t id = 0; !row && id < profile->frames.count; id++) {
            const struct frame *frame = profile_frame(profile, id);
            if (frame->inlined || lack_of_file(profile, frame) ||
                !may_be_of(profile, profile_mapping(profile, frame->mapping), code))
                continue;
            const struct region *region = find_region(&locator, profile, frame->mapping);
            if (region->found.file != code)
                continue;
            const uint64_t address = place_frame(&locator, region, profile, frame);
            if (address - function->extent.address < function->extent.size)
                row = filtered->frame_rows[id];
        }
    }
    locator_release(&locator);
    return row;
}
