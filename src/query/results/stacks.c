#include "query/results/stacks.h"

#include "base/key_table.h"
#include "query/walk.h"

struct finder {
    struct whole_stacks found;
    struct key_table step_ids, stack_ids;
    struct walk walk;
    id_vector steps; /* after 0, 1, 2... nodes of the walk */
};

static uint32_t step_below(struct finder *finder, uint32_t caller, uint32_t row) {
    if (!row)
        return caller;
    uint32_t *id = key_table_pair(&finder->step_ids, caller, row);
    if (*id == KEY_TABLE_NEW) {
        *id = (uint32_t)finder->found.steps.count;
        VECTOR_PUSH(finder->found.steps, (struct stack_step){row, caller});
    }
    return *id;
}

/* What was subtracted from a stack belongs with the rest of it. */
static uint32_t without_base_label(const struct profile *profile, uint32_t labels) {
    const struct label_set set = profile_labels(profile, labels);
    struct buffer others = {0};
    for (size_t i = 0; i < set.count; i++)
        if (!span_is(profile_string(profile, set.items[i].key), BASE_LABEL))
            buffer_add(&others, (struct span){(const char *)&set.items[i], sizeof *set.items});
    const uint32_t twin = intern_find(&profile->label_sets, buffer_text(&others), others.length);
    buffer_release(&others);
    return twin == INTERN_NONE ? labels : twin;
}

static void add_segment(struct finder *finder, const struct segment *segment) {
    struct walk *walk = &finder->walk;
    const struct filtered_run *filtered = walk->filtered;
    walk->path.count = finder->steps.count = 0;
    VECTOR_PUSH(finder->steps, step_below(finder, 0, segment->is_cut ? ROW_TRUNCATED : ROW_ALL));
    for (uint32_t entry = segment->first; entry < segment->end; entry++) {
        const struct keyed_id sample = filtered->entries[entry];
        for (struct walk_step left; walk_leave(walk, sample.key, &left);)
            finder->steps.count--;
        for (size_t i = walk_enter(walk, sample.key); i < walk->path.count; i++) {
            const uint32_t step =
                step_below(finder, finder->steps.items[i], walk->path.items[i].row);
            VECTOR_PUSH(finder->steps, step);
        }
        const uint32_t labels = filtered->profile->samples.labels[sample.id];
        const struct whole_stack stack = {
            VECTOR_LAST(finder->steps),
            filtered->base ? without_base_label(filtered->profile, labels) : labels, 0};
        uint32_t *id = key_table_pair(&finder->stack_ids, stack.leaf, stack.labels);
        if (*id == KEY_TABLE_NEW) {
            *id = (uint32_t)finder->found.all.count;
            VECTOR_PUSH(finder->found.all, stack);
        }
        finder->found.all.items[*id].value += filtered_run_value(filtered, entry);
    }
}

static int compare_stacks(const void *left, const void *right) {
    const struct whole_stack *a = left;
    const struct whole_stack *b = right;
    if (magnitude(a->value) != magnitude(b->value))
        return COMPARE(magnitude(b->value), magnitude(a->value));
    return a->leaf != b->leaf ? COMPARE(a->leaf, b->leaf) : COMPARE(a->labels, b->labels);
}

struct whole_stacks whole_stacks_find(const struct analysis *analysis) {
    struct finder finder = {.walk.filtered = &analysis->filtered_runs.items[0]};
    VECTOR_PUSH(finder.found.steps, (struct stack_step){0});
    for (size_t i = 0; i < finder.walk.filtered->segments.count; i++)
        add_segment(&finder, &finder.walk.filtered->segments.items[i]);
    VECTOR_SORT(finder.found.all, compare_stacks);
    while (finder.found.all.count && !VECTOR_LAST(finder.found.all).value)
        finder.found.all.count--;
    key_table_release(&finder.step_ids);
    key_table_release(&finder.stack_ids);
    VECTOR_RELEASE(finder.walk.path);
    VECTOR_RELEASE(finder.steps);
    return finder.found;
}

void whole_stacks_release(struct whole_stacks *stacks) {
    VECTOR_RELEASE(stacks->steps);
    VECTOR_RELEASE(stacks->all);
}
