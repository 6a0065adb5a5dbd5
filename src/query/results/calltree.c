#include "query/results/calltree.h"

/* The callees of one call as they are found, before those of one row are merged. */
struct opening {
    struct calltree *tree;
    int64_t self[SIDE_COUNT];
    VECTOR(struct call_member) members;
    VECTOR(struct keyed_id) rows;      /* key: row, id: index in `members` */
    VECTOR(struct call_member) hidden; /* nodes to look through */
};

static const struct filtered_run *run_of(const struct calltree *tree,
                                         const struct call_member *member) {
    return &tree->analysis->filtered_runs.items[member->filtered];
}

static struct call_member narrowed(struct call_member member, uint32_t node, uint32_t first,
                                   uint32_t end) {
    return (struct call_member){member.filtered, member.segment, node, first, end};
}

static void found(struct opening *opening, uint32_t row, struct call_member member) {
    const struct filtered_run *filtered = run_of(opening->tree, &member);
    if (filtered->sizes[member.first] == filtered->sizes[member.end])
        return;
    VECTOR_PUSH(opening->rows, (struct keyed_id){row, (uint32_t)opening->members.count});
    VECTOR_PUSH(opening->members, member);
}

/* Entries whose stacks end at the call being opened. */
static void ends_here(struct opening *opening, struct call_member member, bool has_no_frames) {
    const struct filtered_run *filtered = run_of(opening->tree, &member);
    if (has_no_frames)
        found(opening, ROW_NO_STACK, narrowed(member, NO_NODE, member.first, member.end));
    else
        opening->self[filtered->run->side] +=
            filtered->sums[member.end] - filtered->sums[member.first];
}

/* Among `child` and its later siblings, the one that `node` is at or below. There may be very many
 * to pass or very far to climb, so both are tried at once. */
static uint32_t child_towards(const struct node *nodes, uint32_t child, uint32_t node) {
    const uint32_t parent = nodes[child].parent;
    for (uint32_t above = node; node >= nodes[child].end; above = nodes[above].parent) {
        if (nodes[above].parent == parent)
            return above;
        child = nodes[child].end;
    }
    return child;
}

static void find_callees(struct opening *opening, struct call_member start) {
    const struct filtered_run *filtered = run_of(opening->tree, &start);
    const struct node *nodes = filtered->tree.nodes;
    VECTOR_PUSH(opening->hidden, start);
    while (opening->hidden.count) {
        const struct call_member member = opening->hidden.items[--opening->hidden.count];
        uint32_t first = filtered_run_seek(filtered, member.first, member.end, member.node + 1);
        ends_here(opening, narrowed(member, member.node, member.first, first), start.node == 0);
        for (uint32_t child = member.node + 1; first < member.end; child = nodes[child].end) {
            child = child_towards(nodes, child, filtered->entries[first].key);
            const uint32_t end = filtered_run_seek(filtered, first, member.end, nodes[child].end);
            const uint32_t row = filtered_run_row(filtered, child);
            if (row)
                found(opening, row, narrowed(member, child, first, end));
            else
                VECTOR_PUSH(opening->hidden, narrowed(member, child, first, end));
            first = end;
        }
    }
}

static void climb(struct opening *opening, struct call_member member, uint32_t from, bool is_leaf) {
    const struct filtered_run *filtered = run_of(opening->tree, &member);
    const uint32_t node = filtered_run_visible(filtered, from);
    if (node)
        found(opening, filtered_run_row(filtered, node),
              narrowed(member, node, member.first, member.end));
    else
        ends_here(opening, member, is_leaf);
}

static void find_callers(struct opening *opening, struct call_member member) {
    const struct filtered_run *filtered = run_of(opening->tree, &member);
    if (member.node) {
        climb(opening, member, filtered->tree.nodes[member.node].parent, false);
        return;
    }
    for (uint32_t first = member.first, end = first; first < member.end; first = end) {
        const uint32_t leaf = filtered->entries[first].key;
        while (end < member.end && filtered->entries[end].key == leaf)
            end++;
        climb(opening, narrowed(member, 0, first, end), leaf, true);
    }
}

/* Above a segment's frames stand the rows of its group, and [truncated]. 0 past those. */
static uint32_t heading_row(const struct calltree *tree, const struct call_member *member,
                            uint32_t depth) {
    const struct segment *segment = &run_of(tree, member)->segments.items[member->segment];
    const struct group_rows group = analysis_group(tree->analysis, segment->group);
    if (depth < group.count)
        return group.rows[depth];
    return depth == group.count && segment->is_cut && !tree->is_inverted ? ROW_TRUNCATED : 0;
}

static void add_member(struct calltree *tree, struct call *call, struct call_member member) {
    const struct filtered_run *filtered = run_of(tree, &member);
    const bool is_frame = member.node && member.node != NO_NODE;
    call->total[filtered->run->side] += filtered->sums[member.end] - filtered->sums[member.first];
    call->size[filtered->run->side] += filtered->sizes[member.end] - filtered->sizes[member.first];
    call->is_inlined = (call->is_inlined || !call->member_count) && is_frame &&
                       filtered->frame_is_inlined[filtered->tree.nodes[member.node].frame];
    if (is_frame && filtered->repeats)
        call->repeats = MAX(call->repeats, filtered->repeats[member.node]);
    call->member_count++;
    VECTOR_PUSH(tree->members, member);
}

static int compare_calls(const void *left, const void *right, void *rows) {
    const struct call *a = left;
    const struct call *b = right;
    if (call_size(a) != call_size(b))
        return COMPARE(call_size(b), call_size(a));
    return span_compare(rows_get(rows, a->row)->name, rows_get(rows, b->row)->name);
}

static void merge_by_row(struct opening *opening, uint32_t parent) {
    struct calltree *tree = opening->tree;
    const uint32_t first_child = (uint32_t)tree->calls.count;
    const uint32_t depth = tree->calls.items[parent].depth + 1;
    if (tree->members.count + opening->members.count >= UINT32_MAX)
        memory_exhausted();
    sort_by_key(opening->rows.items, opening->rows.count);
    for (size_t i = 0; i < opening->rows.count; i++) {
        const struct keyed_id item = opening->rows.items[i];
        if (!i || item.key != VECTOR_LAST(tree->calls).row)
            VECTOR_PUSH(tree->calls, (struct call){.row = item.key,
                                                   .parent = parent,
                                                   .depth = depth,
                                                   .repeats = 1,
                                                   .first_member = (uint32_t)tree->members.count});
        add_member(tree, &VECTOR_LAST(tree->calls), opening->members.items[item.id]);
    }
    struct call *call = &tree->calls.items[parent];
    call->is_open = true;
    call->first_child = first_child;
    call->child_count = (uint32_t)tree->calls.count - first_child;
    memcpy(call->self, opening->self, sizeof call->self);
    qsort_r(tree->calls.items + first_child, call->child_count, sizeof *call, compare_calls,
            (void *)&tree->analysis->rows);
}

struct call calltree_open(struct calltree *tree, uint32_t id) {
    const struct call call = calltree_get(tree, id);
    if (call.is_open)
        return call;
    struct opening opening = {.tree = tree};
    for (uint32_t i = 0; i < call.member_count; i++) {
        const struct call_member member = tree->members.items[call.first_member + i];
        const uint32_t heading = member.node ? 0 : heading_row(tree, &member, call.depth);
        if (heading)
            found(&opening, heading, member);
        else if (member.node == NO_NODE)
            ends_here(&opening, member, false);
        else if (tree->is_inverted)
            find_callers(&opening, member);
        else
            find_callees(&opening, member);
    }
    merge_by_row(&opening, id);
    VECTOR_RELEASE(opening.members);
    VECTOR_RELEASE(opening.rows);
    VECTOR_RELEASE(opening.hidden);
    return calltree_get(tree, id);
}

struct calltree *calltree_new(const struct analysis *analysis, bool is_inverted) {
    struct calltree *tree = allocate_zeroed(1, sizeof *tree);
    tree->analysis = analysis;
    tree->is_inverted = is_inverted;
    struct call root = {.row = ROW_ALL, .repeats = 1};
    for (uint32_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        for (uint32_t j = 0; j < filtered->segments.count; j++)
            add_member(tree, &root,
                       (struct call_member){i, j, 0, filtered->segments.items[j].first,
                                            filtered->segments.items[j].end});
    }
    VECTOR_PUSH(tree->calls, root);
    return tree;
}

/* By node: the outermost one of that row at or above it, or 0. */
static uint32_t *find_outermost(const struct filtered_run *filtered, uint32_t row) {
    uint32_t *outermost = allocate_zeroed(filtered->tree.count, sizeof *outermost);
    for (uint32_t node = 1; node < filtered->tree.count;) {
        const uint32_t first = node;
        if (filtered_run_row(filtered, node) != row) {
            node++;
            continue;
        }
        while (node < filtered->tree.nodes[first].end)
            outermost[node++] = first;
    }
    return outermost;
}

struct calltree *calltree_new_around(const struct analysis *analysis, uint32_t row,
                                     bool is_inverted) {
    struct calltree *tree = allocate_zeroed(1, sizeof *tree);
    tree->analysis = analysis;
    tree->is_inverted = is_inverted;
    struct call root = {.row = row, .repeats = 1};
    for (uint32_t i = 0; row != ROW_ALL && i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        uint32_t *outermost = find_outermost(filtered, row);
        for (uint32_t j = 0; j < filtered->segments.count; j++) {
            const struct segment *segment = &filtered->segments.items[j];
            for (uint32_t first = segment->first, end = first; first < segment->end; first = end) {
                const uint32_t node = outermost[filtered->entries[first].key];
                while (end < segment->end && outermost[filtered->entries[end].key] == node)
                    end++;
                if (node)
                    add_member(tree, &root, (struct call_member){i, j, node, first, end});
            }
        }
        free(outermost);
    }
    VECTOR_PUSH(tree->calls, root);
    return tree;
}

void calltree_free(struct calltree *tree) {
    if (!tree)
        return;
    VECTOR_RELEASE(tree->calls);
    VECTOR_RELEASE(tree->members);
    free(tree);
}

void calltree_leave_behind(struct calltree *tree, uint32_t call) {
    uint32_t unneeded = (uint32_t)tree->members.count;
    for (size_t i = call; i < tree->calls.count; i++)
        unneeded = MIN(unneeded, tree->calls.items[i].first_member);
    if (!unneeded)
        return;
    for (size_t i = call; i < tree->calls.count; i++)
        tree->calls.items[i].first_member -= unneeded;
    tree->members.count -= unneeded;
    memmove(tree->members.items, tree->members.items + unneeded,
            tree->members.count * sizeof *tree->members.items);
}

uint32_t calltree_child(struct calltree *tree, uint32_t id, uint32_t row) {
    const struct call call = calltree_open(tree, id);
    for (uint32_t child = call.first_child; child < call.first_child + call.child_count; child++)
        if (tree->calls.items[child].row == row)
            return child;
    return NO_CALL;
}

uint32_t calltree_ancestor(const struct calltree *tree, uint32_t call, uint32_t depth) {
    while (tree->calls.items[call].depth > depth)
        call = tree->calls.items[call].parent;
    return call;
}

uint32_t calltree_skip(const struct calltree *tree, uint32_t call) {
    for (; call != CALL_ROOT; call = tree->calls.items[call].parent) {
        const struct call *parent = &tree->calls.items[tree->calls.items[call].parent];
        if (call + 1 < parent->first_child + parent->child_count)
            return call + 1;
    }
    return NO_CALL;
}

uint32_t calltree_next(struct calltree *tree, uint32_t id) {
    const struct call call = calltree_open(tree, id);
    return call.child_count ? call.first_child : calltree_skip(tree, id);
}
