#include "query/filtered_run.h"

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
    if (filtered->entries == filtered->run->indexed->samples)
        filtered->entries =
            memory_copy(filtered->entries, filtered->count, sizeof *filtered->entries);
    return (struct keyed_id *)filtered->entries;
}

void filtered_run_release(struct filtered_run *filtered) {
    filtered_run_replace_tree(filtered, (struct preorder_tree){0});
    if (filtered->sizes != filtered->sums)
        free(filtered->sizes);
    free(filtered->recorded_totals);
    repeats_release(filtered->repeats);
    free(filtered->frame_rows);
    free(filtered->states);
    free(filtered->hidden_frames);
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

/* Of that group or a later one; else their number. */
static size_t first_segment(const struct filtered_run *filtered, uint32_t group) {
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

const struct segment *filtered_run_segments(const struct filtered_run *filtered, uint32_t group,
                                            size_t *count) {
    const size_t first = group == ALL_GROUPS ? 0 : first_segment(filtered, group);
    *count =
        group == ALL_GROUPS ? filtered->segments.count : first_segment(filtered, group + 1) - first;
    return *count ? &filtered->segments.items[first] : NULL;
}

id_vector filtered_run_find_outermost(const struct filtered_run *filtered, const uint32_t *wanted) {
    const size_t count = filtered_run_frame_count(filtered);
    bool *matches = allocate(count, sizeof *matches);
    for (size_t frame = 0; frame < count; frame++)
        matches[frame] = wanted[filtered->frame_rows[frame]] != 0;
    const id_vector found =
        tree_find_outermost(&filtered->tree, matches, filtered->states, NODE_HIDDEN);
    free(matches);
    return found;
}

void filtered_run_find_slice_rows(const struct filtered_run *filtered,
                                  const struct tree_slice *slice, uint32_t *rows) {
    for (size_t slot = 0; slot < slice->ancestors.count; slot++)
        *rows++ = filtered_run_row(filtered, slice->ancestors.items[slot]);
    const struct node *nodes = slice->nodes + slice->first;
    const uint32_t *frame_rows = filtered->frame_rows;
    const size_t count = slice->end - slice->first;
    for (size_t i = 0; i < count; i++) {
        tree_foresee(nodes, i);
        rows[i] = frame_rows[nodes[i].frame];
    }
    const uint8_t *states = filtered->states ? filtered->states + slice->first : NULL;
    for (size_t i = 0; states && i < count; i++)
        rows[i] &= -(uint32_t) !(states[i] & NODE_HIDDEN);
    if (!slice->first)
        rows[0] = 0;
}

void filtered_run_sum_slice(const struct filtered_run *filtered, const struct segment *segments,
                            size_t segment_count, const struct tree_slice *slice,
                            const int64_t *entry_sums, int64_t *before) {
    const struct keyed_id *entries = filtered->entries;
    const uint32_t first = slice->first;
    const uint32_t length = slice->end - first;
    memset(before, 0, (length + 1) * sizeof *before);
    for (size_t i = 0; i < segment_count; i++) {
        const struct segment part = filtered_run_slice(filtered, segments[i], slice);
        for (uint32_t entry = part.first; entry < part.end; entry++)
            before[entries[entry].key - first + 1] += entry_sums[entry + 1] - entry_sums[entry];
    }
    int64_t sum = 0;
    for (uint32_t i = 1; i <= length; i++)
        before[i] = sum += before[i];
}
