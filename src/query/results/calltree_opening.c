/* The part of query/results/calltree.h that finds a call's callees. An inverted tree has a member
 * for nearly every stack at each level, so large calls are opened in parts, on all threads. */
#include "base/pool.h"
#include "query/results/calltree.h"
#include "query/results/row_order.h"

enum { MOST_PARTS = 8, LEAST_PART_MEMBERS = 1 << 12, FETCH_AHEAD = 12 };

struct found_member {
    struct call_member member;
    uint32_t callee;
};

/* What one part finds. Its callees are merged by row, and their members are yet to be gathered. */
struct opening {
    struct calltree *tree;
    int64_t self[SIDE_COUNT];
    uint32_t *callee_plus_one; /* by row */
    VECTOR(struct call) callees;
    VECTOR(struct found_member) members;
    VECTOR(struct call_member) hidden; /* nodes to look through */
};

struct parts {
    struct calltree *tree;
    struct call call;
    size_t count;
    struct opening all[MOST_PARTS];
};

static const struct filtered_run *run_of(const struct calltree *tree,
                                         const struct call_member *member) {
    return &tree->analysis->filtered_runs.items[member->filtered];
}

static struct call_member narrowed(struct call_member member, uint32_t node, uint32_t first,
                                   uint32_t end) {
    return (struct call_member){member.filtered, member.segment, node, first, end};
}

static inline void found(struct opening *opening, uint32_t row, struct call_member member) {
    const struct filtered_run *filtered = run_of(opening->tree, &member);
    if (filtered->sizes[member.first] == filtered->sizes[member.end])
        return;
    uint32_t *callee_plus_one = &opening->callee_plus_one[row];
    if (!*callee_plus_one) {
        VECTOR_PUSH(opening->callees, (struct call){.row = row, .repeats = 1});
        *callee_plus_one = (uint32_t)opening->callees.count;
    }
    call_weigh(opening->tree, &opening->callees.items[*callee_plus_one - 1], member);
    VECTOR_PUSH(opening->members, (struct found_member){member, *callee_plus_one - 1});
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

static inline void climb(struct opening *opening, struct call_member member, uint32_t from,
                         bool is_leaf) {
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
        __builtin_prefetch(
            &filtered->tree
                 .nodes[filtered->entries[MIN(first + 2 * FETCH_AHEAD, member.end - 1)].key]);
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

static struct sized_row key_of_call(const void *item, const void *context) {
    (void)context;
    const struct call *call = item;
    return (struct sized_row){call->row, call_size(call)};
}

static void open_member(struct opening *opening, struct call_member member, uint32_t depth) {
    const uint32_t heading = member.node ? 0 : heading_row(opening->tree, &member, depth);
    if (heading)
        found(opening, heading, member);
    else if (member.node == NO_NODE)
        ends_here(opening, member, false);
    else if (opening->tree->is_inverted)
        find_callers(opening, member);
    else
        find_callees(opening, member);
}

/* Whether the call's members are about to be taken apart into their leaves. They are few, so they
 * are shared out by their entries. */
static bool starts_from_leaves(const struct parts *parts, const struct call_member *members) {
    return parts->tree->is_inverted && !members->node &&
           !heading_row(parts->tree, members, parts->call.depth);
}

__attribute__((always_inline)) static inline void foresee(const struct calltree *tree,
                                                          const struct call_member *member) {
    const struct filtered_run *filtered = run_of(tree, member);
    const uint32_t node = member->node == NO_NODE ? 0 : member->node;
    __builtin_prefetch(&filtered->tree.nodes[node]);
    __builtin_prefetch(&filtered->tree.nodes[node - MIN(node, 2)]);
    __builtin_prefetch(&filtered->sums[member->first]);
}

static void find_part(void *context, size_t part) {
    struct parts *parts = context;
    const struct call_member *members = parts->tree->members.items + parts->call.first_member;
    const size_t count = parts->call.member_count;
    const bool by_entries = starts_from_leaves(parts, members);
    const size_t end = by_entries ? count : count * (part + 1) / parts->count;
    struct opening opening = parts->all[part];
    for (size_t i = by_entries ? 0 : count * part / parts->count; i < end; i++) {
        struct call_member member = members[i];
        foresee(opening.tree, &members[MIN(i + FETCH_AHEAD, end - 1)]);
        if (by_entries) {
            const uint64_t length = member.end - member.first;
            member.end = member.first + (uint32_t)(length * (part + 1) / parts->count);
            member.first += (uint32_t)(length * part / parts->count);
        }
        open_member(&opening, member, parts->call.depth);
    }
    parts->all[part] = opening;
}

static size_t count_parts(const struct parts *parts) {
    const struct call_member *members = parts->tree->members.items + parts->call.first_member;
    size_t work = parts->call.member_count;
    for (size_t i = 0; starts_from_leaves(parts, members) && i < parts->call.member_count; i++)
        work += members[i].end - members[i].first;
    const size_t worth = MIN(work / LEAST_PART_MEMBERS, MOST_PARTS);
    return pool_parts(worth);
}

static void add_to_call(struct call *call, const struct call *more) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        call->total[side] += more->total[side];
        call->size[side] += more->size[side];
    }
    call->is_inlined &= more->is_inlined;
    call->repeats = MAX(call->repeats, more->repeats);
    call->member_count += more->member_count;
}

/* Adds the tree's calls, and leaves each part's callees with the places of their members. */
static void merge_callees(struct parts *parts, uint32_t parent) {
    struct calltree *tree = parts->tree;
    const size_t first = tree->calls.count;
    uint32_t *call_plus_one = parts->all[0].callee_plus_one;
    for (size_t part = 0; part < parts->count; part++) {
        for (size_t i = 0; i < parts->all[part].callees.count; i++) {
            struct call *callee = &parts->all[part].callees.items[i];
            if (part && call_plus_one[callee->row]) {
                struct call *call = &tree->calls.items[first + call_plus_one[callee->row] - 1];
                callee->first_member = call->member_count;
                add_to_call(call, callee);
                continue;
            }
            callee->parent = parent;
            callee->depth = parts->call.depth + 1;
            VECTOR_PUSH(tree->calls, *callee);
            call_plus_one[callee->row] = (uint32_t)(tree->calls.count - first);
        }
    }
    for (size_t i = first; i < tree->calls.count; i++) {
        tree->calls.items[i].first_member = (uint32_t)tree->members.count;
        tree->members.count += tree->calls.items[i].member_count;
    }
    if (tree->members.count >= UINT32_MAX)
        memory_exhausted();
    VECTOR_RESERVE(tree->members, tree->members.count);
    for (size_t part = 0; part < parts->count; part++) {
        for (size_t i = 0; i < parts->all[part].callees.count; i++) {
            struct call *callee = &parts->all[part].callees.items[i];
            callee->first_member +=
                tree->calls.items[first + call_plus_one[callee->row] - 1].first_member;
        }
    }
}

static void gather_part(void *context, size_t part) {
    struct parts *parts = context;
    struct opening opening = parts->all[part];
    struct call_member *members = opening.tree->members.items;
    uint32_t *places = allocate(opening.callees.count, sizeof *places);
    for (size_t i = 0; i < opening.callees.count; i++)
        places[i] = opening.callees.items[i].first_member;
    for (size_t i = 0; i < opening.members.count; i++) {
        const size_t soon = MIN(i + FETCH_AHEAD, opening.members.count - 1);
        __builtin_prefetch(&members[places[opening.members.items[soon].callee]], 1);
        members[places[opening.members.items[i].callee]++] = opening.members.items[i].member;
    }
    free(places);
    VECTOR_RELEASE(opening.callees);
    VECTOR_RELEASE(opening.members);
    VECTOR_RELEASE(opening.hidden);
}

struct call calltree_open(struct calltree *tree, uint32_t id) {
    if (tree->calls.items[id].is_open)
        return calltree_get(tree, id);
    struct parts parts = {.tree = tree, .call = calltree_get(tree, id)};
    const size_t row_count = rows_count(&tree->analysis->rows);
    const uint32_t first_child = (uint32_t)tree->calls.count;
    parts.count = parts.call.member_count ? count_parts(&parts) : 0;
    id_vector_slot(&tree->spare_ids, parts.count * row_count);
    for (size_t part = 0; part < parts.count; part++)
        parts.all[part] = (struct opening){
            .tree = tree, .callee_plus_one = tree->spare_ids.items + part * row_count};
    pool_for_each(parts.count, find_part, &parts);
    merge_callees(&parts, id);
    pool_for_each(parts.count, gather_part, &parts);
    struct call *call = &tree->calls.items[id];
    call->is_open = true;
    call->first_child = first_child;
    call->child_count = (uint32_t)tree->calls.count - first_child;
    for (size_t part = 0; part < parts.count; part++) {
        for (size_t side = 0; side < SIDE_COUNT; side++)
            call->self[side] += parts.all[part].self[side];
        for (size_t i = first_child; i < tree->calls.count; i++)
            parts.all[part].callee_plus_one[tree->calls.items[i].row] = 0;
    }
    row_order_sort(&(struct row_order){tree->analysis, .key_of = key_of_call},
                   tree->calls.items + first_child, call->child_count, sizeof *call);
    return *call;
}
