#include "query/filtered_run.h"

enum { NODES_PER_ENTRY_TO_MARK = 64 };

void filtered_run_replace_tree(struct filtered_run *filtered, struct preorder_tree tree) {
    if (filtered->run && filtered->tree.nodes != filtered->run->indexed->tree.nodes)
        free((void *)filtered->tree.nodes);
    filtered->tree = tree;
}

void filtered_run_replace_entries(struct filtered_run *filtered, const struct keyed_id *entries) {
    if (filtered->run && filtered->entries != filtered->run->indexed->samples)
        free((void *)filtered->entries);
    filtered->entries = entries;
}

struct keyed_id *filtered_run_own_entries(struct filtered_run *filtered) {
    const size_t size = sizeof *filtered->entries;
    if (filtered->entries == filtered->run->indexed->samples)
        filtered->entries =
            memcpy(allocate(filtered->count, size), filtered->entries, filtered->count * size);
    return (struct keyed_id *)filtered->entries;
}

void filtered_run_release(struct filtered_run *filtered) {
    filtered_run_replace_tree(filtered, (struct preorder_tree){0});
    if (filtered->sizes != filtered->sums)
        free(filtered->sizes);
    free(filtered->recorded_totals);
    free(filtered->repeats);
    free(filtered->frame_rows);
    free(filtered->frame_is_inlined);
    free(filtered->states);
    filtered_run_replace_entries(filtered, NULL);
    free(filtered->sums);
    VECTOR_RELEASE(filtered->segments);
}

int64_t *filtered_run_node_weights(const struct filtered_run *filtered) {
    int64_t *weights = allocate_zeroed(filtered->tree.count, sizeof *weights);
    for (uint32_t entry = 0; entry < filtered->count; entry++)
        weights[filtered->entries[entry].key] += magnitude(filtered_run_value(filtered, entry));
    for (uint32_t node = filtered->tree.count - 1; node; node--)
        weights[filtered->tree.nodes[node].parent] += weights[node];
    return weights;
}

size_t filtered_run_first_segment(const struct filtered_run *filtered, uint32_t group) {
    size_t first = 0;
    for (size_t end = filtered->segments.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (filtered->segments.items[middle].group < group)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

struct marking {
    const struct filtered_run *filtered;
    const uint32_t *wanted;
    bool *is_below;
};

static void mark_below(void *context, uint32_t first, uint32_t end) {
    const struct marking marking = *(const struct marking *)context;
    const struct filtered_run filtered = *marking.filtered;
    for (uint32_t node = first; node < end; node++)
        marking.is_below[node] = (marking.wanted[filtered_run_row(&filtered, node)] != 0) |
                                 marking.is_below[filtered.tree.nodes[node].parent];
}

bool *filtered_run_find_below(const struct filtered_run *filtered, const uint32_t *wanted) {
    if (filtered->count < filtered->tree.count / NODES_PER_ENTRY_TO_MARK)
        return NULL;
    struct marking marking = {filtered, wanted, allocate(filtered->tree.count, sizeof(bool))};
    marking.is_below[0] = wanted[0];
    preorder_tree_descend(&filtered->tree, mark_below, &marking);
    return marking.is_below;
}
