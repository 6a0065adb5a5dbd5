#include "check/capture.h"

#include "check/check.h"

enum { CAPTURED_MARGIN = 1 };

static bool differs_in_every_run(const char *key) {
    static const char *const keys[] = {
        "thread native id",   "thread id",
        "process_id",         "end_timestamp_ns",
        "trace id",           "span id",
        "local root span id", "cpu.logical_number",
        "container.id",       "process.context.label.check_id",
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static void add_label(struct expected_stack *stack, const struct check_label *label) {
    if (!stack->labels.count || strcmp(VECTOR_LAST(stack->labels).key, label->key) != 0)
        VECTOR_PUSH(stack->labels, (struct expected_label){.key = string_copy(label->key)});
    VECTOR_PUSH(VECTOR_LAST(stack->labels).values, string_copy(label->value));
}

/* `known` holds the group's entries so far. */
static void add_entry(struct expected_group *group, struct intern_table *known,
                      const struct buffer *pattern, struct check_labels labels) {
    struct buffer key = {0};
    buffer_add(&key, (struct span){pattern->data, pattern->length + 1});
    for (size_t i = 0; i < labels.count; i++)
        if (!differs_in_every_run(labels.items[i].key))
            buffer_printf(&key, "%s%c%s%c", labels.items[i].key, 0, labels.items[i].value, 0);
    const bool is_new = intern(known, key.data, key.length) == group->stacks.count;
    buffer_release(&key);
    if (!is_new)
        return;
    struct expected_stack stack = {.pattern = string_copy(pattern->data), .margin = group->margin};
    for (size_t i = 0; i < labels.count; i++)
        if (!differs_in_every_run(labels.items[i].key))
            add_label(&stack, &labels.items[i]);
    VECTOR_PUSH(group->stacks, stack);
}

static void add_entries(struct expected_group *group, const struct check_samples *samples,
                        const struct check_weights *weights) {
    struct intern_table known = {0};
    struct buffer text = {0};
    struct buffer pattern = {0};
    for (size_t i = 0; i < weights->stacks.count; i++) {
        const struct check_weight *stack = &weights->stacks.items[i];
        check_samples_stack_text(samples, stack->stack, &text);
        buffer_clear(&pattern);
        buffer_add_byte(&pattern, '^');
        regex_add_literal(&pattern, buffer_span(&text));
        buffer_add_byte(&pattern, '$');
        for (size_t j = stack->first_share; j < stack->first_share + stack->share_count; j++)
            add_entry(group, &known, &pattern,
                      check_samples_labels(samples, weights->shares.items[j].label_set));
    }
    intern_release(&known);
    buffer_release(&text);
    buffer_release(&pattern);
}

static int compare_entries(const void *left, const void *right) {
    const struct expected_stack *a = left;
    const struct expected_stack *b = right;
    return a->value != b->value ? COMPARE(b->value, a->value) : strcmp(a->pattern, b->pattern);
}

/* An entry also matches samples that have more labels than it lists, so its numbers come from
 * evaluating it, not from the samples that gave rise to it. */
static bool fill_in_numbers(struct expected_group *group, const struct check_samples *samples,
                            const struct check_weights *weights, struct error *error) {
    const int64_t one = power_of_ten(weights->type->places);
    int64_t *matched = allocate(group->stacks.count, sizeof *matched);
    const bool ok = check_match(samples, weights, group, matched, error);
    for (size_t i = 0; ok && i < group->stacks.count; i++) {
        struct expected_stack *stack = &group->stacks.items[i];
        stack->has_value = matched[i] % one == 0; /* the schema has no fractions */
        stack->value = matched[i] / one;
        stack->has_percent = true;
        stack->percent = check_percent(matched[i], weights->total);
    }
    free(matched);
    VECTOR_SORT(group->stacks, compare_entries);
    return ok;
}

static bool capture_type(const struct check_samples *samples, const char *type,
                         struct expectations *expectations, struct error *error) {
    struct check_weights weights;
    bool ok = check_weights_init(&weights, samples, type, error);
    if (ok && weights.stacks.count) {
        struct expected_group group = {.type = string_copy(type), .margin = CAPTURED_MARGIN};
        add_entries(&group, samples, &weights);
        ok = fill_in_numbers(&group, samples, &weights, error);
        VECTOR_PUSH(expectations->groups, group);
    }
    check_weights_release(&weights);
    return ok;
}

bool check_capture(const struct indexed_profile *indexed, const char *type,
                   struct expectations *expectations, struct error *error) {
    const struct profile *profile = indexed->profile;
    *expectations = (struct expectations){
        .name = span_copy(span_basename(profile_string(profile, profile->meta.name)))};
    if (!check_is_whole(profile, error))
        return false;
    struct check_samples samples;
    check_samples_init(&samples, indexed);
    bool ok = true;
    for (uint32_t i = 0; ok && i < profile->types.count; i++) {
        const char *name = profile_text(profile, profile->types.items[i].name);
        if (*name && profile_find_type(profile, name) == i && (!type || strcmp(name, type) == 0))
            ok = capture_type(&samples, name, expectations, error);
    }
    check_samples_release(&samples);
    return ok &&
           (expectations->groups.count || error_set(error, "no samples%s%s to capture",
                                                    type ? " of type " : "", type ? type : ""));
}
