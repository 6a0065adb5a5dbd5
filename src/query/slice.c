#include "query/slice.h"

void slice_release(struct slice *slice) {
    if (slice->repeats)
        free(slice->forest.nodes);
    if (slice->sizes != slice->sums)
        free(slice->sizes);
    free(slice->repeats);
    free(slice->frame_rows);
    free(slice->frame_is_inlined);
    free(slice->states);
    free(slice->entries);
    free(slice->sums);
    VECTOR_RELEASE(slice->segments);
}

uint32_t slice_seek(const struct slice *slice, uint32_t first, uint32_t end, uint32_t node) {
    /* The answer is usually near the start, so the search widens from there. */
    for (uint32_t step = 1; step < end - first; step *= 2) {
        if (slice->entries[first + step - 1].key >= node)
            end = first + step;
        else
            first += step;
    }
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (slice->entries[middle].key < node)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

int64_t *slice_node_weights(const struct slice *slice) {
    int64_t *weights = allocate_zeroed(slice->forest.count, sizeof *weights);
    for (uint32_t entry = 0; entry < slice->count; entry++)
        weights[slice->entries[entry].key] += magnitude(slice_value(slice, entry));
    for (uint32_t node = slice->forest.count - 1; node; node--)
        weights[slice->forest.nodes[node].parent] += weights[node];
    return weights;
}
