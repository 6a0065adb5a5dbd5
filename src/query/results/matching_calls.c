#include "query/results/matching_calls.h"

/* An inverted tree can be as large as the square of its profile. */
enum { FREE_MEMBERS = 1 << 20, MEMBERS_PER_ENTRY = 64 };

static size_t most_members(const struct calltree *tree) {
    size_t most = FREE_MEMBERS;
    for (size_t i = 0; i < tree->analysis->filtered_runs.count; i++)
        most += (size_t)MEMBERS_PER_ENTRY * tree->analysis->filtered_runs.items[i].count;
    return tree->is_inverted ? most : SIZE_MAX;
}

/* Of equals the deeper is first, so that one is followed to its match before the next is opened. */
static bool comes_before(const struct calltree *tree, uint32_t a, uint32_t b) {
    const int64_t a_size = call_size(&tree->calls.items[a]);
    const int64_t b_size = call_size(&tree->calls.items[b]);
    const uint32_t a_depth = tree->calls.items[a].depth;
    const uint32_t b_depth = tree->calls.items[b].depth;
    return a_size != b_size ? a_size > b_size : a_depth != b_depth ? a_depth > b_depth : a < b;
}

static void heap_push(struct matching_calls *calls, uint32_t call) {
    id_vector *heap = &calls->frontier;
    VECTOR_PUSH(*heap, call);
    size_t at = heap->count - 1;
    for (; at && comes_before(calls->tree, call, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = call;
}

static uint32_t heap_pop(struct matching_calls *calls) {
    id_vector *heap = &calls->frontier;
    const uint32_t first = heap->items[0];
    const uint32_t last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count &&
                 comes_before(calls->tree, heap->items[child + 1], heap->items[child]);
        if (!comes_before(calls->tree, heap->items[child], last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return first;
}

uint32_t matching_calls_get(struct matching_calls *calls, size_t index) {
    if (!calls->frontier.items)
        heap_push(calls, CALL_ROOT);
    const size_t most = most_members(calls->tree);
    while (index >= calls->found.count && calls->frontier.count) {
        const uint32_t id = heap_pop(calls);
        if (calls->search->is_match[calltree_get(calls->tree, id).row]) {
            VECTOR_PUSH(calls->found, id);
            continue;
        }
        if (!calls->tree->calls.items[id].is_open && calls->tree->members.count > most) {
            calls->has_left_some_out = true;
            continue;
        }
        const struct call call = calltree_open(calls->tree, id);
        for (uint32_t child = call.first_child; child < call.first_child + call.child_count;
             child++)
            if (row_search_reaches(calls->search, calls->tree, child))
                heap_push(calls, child);
    }
    return index < calls->found.count ? calls->found.items[index] : NO_CALL;
}

void matching_calls_release(struct matching_calls *calls) {
    VECTOR_RELEASE(calls->found);
    VECTOR_RELEASE(calls->frontier);
}

uint32_t largest_call_of_row(struct calltree *tree, uint32_t row) {
    struct matching_calls calls = {row_search_new_for_row(tree->analysis, row), .tree = tree};
    const uint32_t largest = matching_calls_get(&calls, 0);
    matching_calls_release(&calls);
    row_search_free(calls.search);
    return largest;
}
