#include "query/asm/sites.h"

#include "query/walk.h"

#define STILL_OPEN SIZE_MAX

/* The machine's frame, with what is inlined in it, that holds the last visible step of a path. What
 * it calls is known only at the next visible step past it. */
struct last_frame {
    size_t first, end; /* steps; the end is STILL_OPEN until another machine frame has begun */
    size_t latest;     /* where the last machine frame begins, visible or not */
};

/* One pass over the stacks, which finds the sites or charges them. */
struct pass {
    struct sites *sites;
    struct asm_listing *listings; /* NULL while they are found */
    struct walk walk;
    VECTOR(struct last_frame) frames; /* after 0, 1, 2... steps */
    uint32_t *site_plus_one;
    size_t earlier_entries; /* of other runs */
    /* The entries being charged. Two such ranges are apart, or the earlier holds the later. */
    uint32_t first, end;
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

static int64_t charged_value(const struct pass *pass) {
    return pass->walk.filtered->sums[pass->end] - pass->walk.filtered->sums[pass->first];
}

static void add_once(const struct pass *pass, int64_t sums[SIDE_COUNT], size_t *counted_until) {
    if (pass->earlier_entries + pass->first < *counted_until)
        return;
    *counted_until = pass->earlier_entries + pass->end;
    sums[pass->walk.filtered->run->side] += charged_value(pass);
}

static void add_cost(const struct pass *pass, struct asm_cost *cost, bool is_self) {
    add_once(pass, cost->total, &cost->total_until);
    if (is_self)
        add_once(pass, cost->self, &cost->self_until);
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
        listing->own_self[pass->walk.filtered->run->side] += charged_value(pass);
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

/* `callee` is 0 if the entries end there. */
static void read_frame(struct pass *pass, struct last_frame frame, uint32_t callee) {
    const struct walk *walk = &pass->walk;
    struct below below = {frame.end == STILL_OPEN                           ? SITE_ENDS_STACK
                          : frame_at(walk, frame.end)->kind == FRAME_KERNEL ? SITE_ENTERS_KERNEL
                                                                            : SITE_CALLS,
                          callee, 0};
    for (size_t step = MIN(frame.end, walk->path.count); step-- > frame.first;) {
        const uint32_t row = walk->path.items[step].row;
        if (pass->sites->listing_plus_one[row]) {
            const struct site *site = find_site(pass, step, below.role);
            if (pass->listings)
                charge(pass, site, below);
        }
        below.inlined = row ? row : below.inlined;
    }
}

/* A call is charged once for all the stacks below it, so depth costs nothing. */
static void enter_step(struct pass *pass, const struct segment *segment, size_t step) {
    const struct walk_step entered = pass->walk.path.items[step];
    struct last_frame frame = pass->frames.items[step];
    if (!frame_at(&pass->walk, step)->inlined) {
        frame.latest = step;
        frame.end = MIN(frame.end, step);
    }
    if (entered.row && frame.end != STILL_OPEN) {
        pass->end = filtered_run_seek(pass->walk.filtered, pass->first, segment->end, entered.end);
        read_frame(pass, frame, entered.row);
        frame = (struct last_frame){frame.latest, STILL_OPEN, frame.latest};
    }
    pass->frames.count = step + 1;
    VECTOR_PUSH(pass->frames, frame);
}

static void read_segment(struct pass *pass, const struct segment *segment) {
    struct walk *walk = &pass->walk;
    const struct filtered_run *filtered = walk->filtered;
    walk->path.count = pass->frames.count = 0;
    VECTOR_PUSH(pass->frames, (struct last_frame){.end = STILL_OPEN});
    for (uint32_t first = segment->first, end = 0; first < segment->end; first = end) {
        const uint32_t node = filtered->entries[first].key;
        end = filtered_run_seek(filtered, first, segment->end, node + 1);
        if (filtered->sums[end] == filtered->sums[first])
            continue;
        pass->first = first;
        for (struct walk_step left; walk_leave(walk, node, &left);)
            continue;
        for (size_t step = walk_enter(walk, node); step < walk->path.count; step++)
            enter_step(pass, segment, step);
        pass->end = end;
        read_frame(pass, pass->frames.items[walk->path.count], 0);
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
        pass.earlier_entries += filtered->count;
    }
    VECTOR_RELEASE(pass.frames);
    VECTOR_RELEASE(pass.walk.path);
}

/* Folding merges frames of one name whatever their addresses. Rows and groups keep their ids. */
static const struct analysis *unfold(const struct analysis *analysis) {
    struct query query = analysis->query;
    struct error cancelled;
    query.fold_recursion = false;
    return analysis->query.fold_recursion
               ? analysis_new_reusing(&analysis->run_set, &query, analysis->names, &cancelled)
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
