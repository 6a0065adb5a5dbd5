#include "query/results/calltree.h"

static void add_member(struct calltree *tree, struct call *call, struct call_member member) {
    call_weigh(tree, call, member);
    VECTOR_PUSH(tree->members, member);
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

/* `nodes` are keyed by their ends. It goes by whichever are fewer, they or the entries. */
static void add_calls_at(struct calltree *tree, struct call *root, struct call_member member,
                         const struct keyed_id *nodes, uint32_t count) {
    const struct filtered_run *filtered = &tree->analysis->filtered_runs.items[member.filtered];
    const uint32_t stop = member.end;
    for (uint32_t at = 0, first = member.first; first < stop; first = member.end) {
        at = sorted_seek(nodes, at, count, filtered->entries[first].key + 1);
        if (at == count)
            break;
        member.node = nodes[at].id;
        member.first = filtered_run_seek(filtered, first, stop, member.node);
        member.end = filtered_run_seek(filtered, member.first, stop, nodes[at].key);
        if (member.first < member.end)
            add_member(tree, root, member);
    }
}

static void add_outermost(struct calltree *tree, struct call *root, uint32_t run,
                          const uint32_t *wanted) {
    const struct filtered_run *filtered = &tree->analysis->filtered_runs.items[run];
    id_vector found = filtered_run_find_outermost(filtered, wanted);
    struct keyed_id *by_end = allocate(found.count, sizeof *by_end);
    for (size_t i = 0; i < found.count; i++)
        by_end[i] = (struct keyed_id){filtered->tree.nodes[found.items[i]].end, found.items[i]};
    for (uint32_t i = 0; i < filtered->segments.count; i++)
        add_calls_at(tree, root,
                     (struct call_member){run, i, 0, filtered->segments.items[i].first,
                                          filtered->segments.items[i].end},
                     by_end, (uint32_t)found.count);
    free(by_end);
    VECTOR_RELEASE(found);
}

struct calltree *calltree_new_around(const struct analysis *analysis, uint32_t row,
                                     bool is_inverted) {
    struct calltree *tree = allocate_zeroed(1, sizeof *tree);
    tree->analysis = analysis;
    tree->is_inverted = is_inverted;
    struct call root = {.row = row, .repeats = 1};
    uint32_t *wanted = allocate_zeroed(rows_count(&analysis->rows), sizeof *wanted);
    wanted[row] = 1;
    for (uint32_t run = 0; row != ROW_ALL && run < analysis->filtered_runs.count; run++)
        add_outermost(tree, &root, run, wanted);
    free(wanted);
    VECTOR_PUSH(tree->calls, root);
    return tree;
}

void calltree_free(struct calltree *tree) {
    if (!tree)
        return;
    VECTOR_RELEASE(tree->calls);
    VECTOR_RELEASE(tree->members);
    VECTOR_RELEASE(tree->spare_ids);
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
