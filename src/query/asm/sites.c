#include "query/asm/sites.h"

#include "query/walk.h"

/* One pass over the stacks, which finds the sites or charges them. */
struct pass {
    struct sites *sites;
    struct asm_listing *listings; /* NULL while they are found */
    struct walk walk;
    uint32_t *site_plus_one;
    size_t stack; /* counts from 1 */
    int64_t value;
};

/* What lies below a step of a stack. */
struct below {
    enum site_role role;
    uint32_t callee;  /* the nearest row past the machine's frame, or 0 */
    uint32_t inlined; /* the nearest one within it, or 0 */
};

static const struct frame *frame_at(const struct walk *walk, size_t step) {
    const struct filtered_run *filtered = walk->filtered;
    const uint32_t frame = filtered->tree.nodes[walk->path.items[step].node].frame;
    return profile_frame(filtered->profile, filtered_run_is_origin(filtered, frame) ? 0 : frame);
}

static const struct site *find_site(struct pass *pass, size_t step, enum site_role role) {
    const struct walk *walk = &pass->walk;
    const struct frame *frame = frame_at(walk, step);
    if (role == SITE_ENTERS_KERNEL && frame->kind == FRAME_KERNEL)
        role = SITE_CALLS;
    const size_t frame_id = walk->filtered->tree.nodes[walk->path.items[step].node].frame;
    uint32_t *known = &pass->site_plus_one[frame_id * SITE_ROLE_COUNT + role];
    if (!*known) {
        struct site site = {walk->filtered, frame, role,
                            .listing =
                                pass->sites->listing_plus_one[walk->path.items[step].row] - 1};
        while (site.depth < step && frame_at(walk, step - site.depth)->inlined)
            site.depth++;
        VECTOR_PUSH(pass->sites->all, site);
        *known = (uint32_t)pass->sites->all.count;
    }
    return &pass->sites->all.items[*known - 1];
}

/* A stack is read from its leaf, so the step that has the self comes first. */
static void add_cost(const struct pass *pass, struct asm_cost *cost, bool is_self) {
    const enum side side = pass->walk.filtered->run->side;
    if (cost->last_stack == pass->stack)
        return;
    cost->last_stack = pass->stack;
    cost->self[side] += is_self ? pass->value : 0;
    cost->total[side] += pass->value;
}

static struct asm_callee *find_callee(struct asm_instruction *instruction, uint32_t row) {
    for (size_t i = 0; i < instruction->callees.count; i++)
        if (instruction->callees.items[i].row == row)
            return &instruction->callees.items[i];
    VECTOR_PUSH(instruction->callees, (struct asm_callee){.row = row});
    return &VECTOR_LAST(instruction->callees);
}

static void charge(const struct pass *pass, const struct site *site, struct below below) {
    struct asm_listing *listing = &pass->listings[site->listing];
    add_cost(pass, &listing->cost, !below.callee);
    if (!below.callee && !below.inlined)
        listing->own_self[pass->walk.filtered->run->side] += pass->value;
    if (!site->is_placed) {
        add_cost(pass, &listing->unplaced.items[site->unplaced].cost, !below.callee);
        return;
    }
    struct asm_part *part = &listing->parts.items[site->part];
    struct asm_instruction *instruction = &part->instructions.items[site->instruction];
    add_cost(pass, &part->cost, !below.callee);
    add_cost(pass, &instruction->cost, !below.callee);
    if (below.callee)
        add_cost(pass, &find_callee(instruction, below.callee)->cost, false);
}

static bool has_wanted_row(const struct pass *pass) {
    for (size_t step = 0; step < pass->walk.path.count; step++)
        if (pass->sites->listing_plus_one[pass->walk.path.items[step].row])
            return true;
    return false;
}

static void read_stack(struct pass *pass) {
    struct below below = {SITE_ENDS_STACK, 0, 0};
    pass->stack++;
    for (size_t step = pass->walk.path.count; step--;) {
        const uint32_t row = pass->walk.path.items[step].row;
        if (pass->sites->listing_plus_one[row]) {
            const struct site *site = find_site(pass, step, below.role);
            if (pass->listings)
                charge(pass, site, below);
        }
        below.inlined = row ? row : below.inlined;
        const struct frame *frame = frame_at(&pass->walk, step);
        if (!frame->inlined)
            below = (struct below){frame->kind == FRAME_KERNEL ? SITE_ENTERS_KERNEL : SITE_CALLS,
                                   below.inlined ? below.inlined : below.callee, 0};
    }
}

static void read_segment(struct pass *pass, const struct segment *segment) {
    const struct filtered_run *filtered = pass->walk.filtered;
    pass->walk.path.count = 0;
    for (uint32_t first = segment->first, end = first; first < segment->end; first = end) {
        while (end < segment->end && filtered->entries[end].key == filtered->entries[first].key)
            end++;
        pass->value = filtered->sums[end] - filtered->sums[first];
        if (!pass->value)
            continue;
        walk_to(&pass->walk, filtered->entries[first].key);
        if (has_wanted_row(pass))
            read_stack(pass);
    }
}

static void read_runs(struct sites *sites, struct asm_listing *listings) {
    struct pass pass = {sites, .listings = listings};
    for (size_t run = 0; run < sites->analysis->filtered_runs.count; run++) {
        const struct filtered_run *filtered = &sites->analysis->filtered_runs.items[run];
        pass.walk.filtered = filtered;
        pass.site_plus_one = sites->site_plus_one.items[run];
        for (size_t i = 0; i < filtered->segments.count; i++)
            if (sites->group == ALL_GROUPS || filtered->segments.items[i].group == sites->group)
                read_segment(&pass, &filtered->segments.items[i]);
    }
    VECTOR_RELEASE(pass.walk.path);
}

/* Folding merges frames of one name whatever their addresses. Rows and groups keep their ids. */
static const struct analysis *unfold(const struct analysis *analysis) {
    struct query query = analysis->query;
    struct error cancelled;
    query.fold_recursion = false;
    return analysis->query.fold_recursion
               ? analysis_new_reusing(&analysis->run_set, &query, analysis->functions, &cancelled)
               : NULL;
}

struct sites sites_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                        size_t count) {
    struct sites sites = {.unfolded = unfold(analysis), .group = group};
    sites.analysis = sites.unfolded ? sites.unfolded : analysis;
    sites.listing_plus_one = allocate_zeroed(rows_count(&analysis->rows), sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        if (rows[i] != ROW_ALL)
            sites.listing_plus_one[rows[i]] = i + 1;
    for (size_t run = 0; run < sites.analysis->filtered_runs.count; run++)
        VECTOR_PUSH(
            sites.site_plus_one,
            allocate_zeroed(filtered_run_frame_count(&sites.analysis->filtered_runs.items[run]),
                            SITE_ROLE_COUNT * sizeof(uint32_t)));
    read_runs(&sites, NULL);
    return sites;
}

void sites_charge(struct sites *sites, struct asm_listing *listings) {
    read_runs(sites, listings);
}

void sites_release(struct sites *sites) {
    for (size_t run = 0; run < sites->site_plus_one.count; run++)
        free(sites->site_plus_one.items[run]);
    VECTOR_RELEASE(sites->site_plus_one);
    VECTOR_RELEASE(sites->all);
    free(sites->listing_plus_one);
    analysis_free(sites->unfolded);
}
