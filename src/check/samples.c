#include "check/samples.h"

#include "base/key_table.h"
#include "check/expectations.h"
#include "query/filter/label_filter.h"
#include "query/filter/time_range.h"

static uint32_t add_text(struct check_samples *samples, struct span text, struct buffer *scratch) {
    buffer_clear(scratch);
    expectations_add_subject(scratch, text);
    return intern(&samples->texts, buffer_text(scratch), scratch->length);
}

static bool is_pprof(const struct profile *profile) {
    return span_starts_with(profile_string(profile, profile->meta.format), "pprof");
}

static struct span usual_key(struct span key) {
    static const char *const renamings[][2] = {
        {"thread.id", "thread id"},
        {"thread.name", "thread name"},
        {"process.pid", "process_id"},
        {"process.id", "process_id"},
        {"service.name", "service"},
        {"trace.id", "trace id"},
        {"trace_id", "trace id"},
        {"span.id", "span id"},
        {"span_id", "span id"},
        {"local_root_span_id", "local root span id"},
        {"local.root.span.id", "local root span id"},
    };
    for (size_t i = 0; i < COUNT_OF(renamings); i++)
        if (span_is(key, renamings[i][0]))
            return span_of(renamings[i][1]);
    return key;
}

int check_label_compare(const void *left, const void *right) {
    const struct check_label *a = left;
    const struct check_label *b = right;
    const int by_key = strcmp(a->key, b->key);
    return by_key ? by_key : strcmp(a->value, b->value);
}

static uint32_t add_label_set(struct check_samples *samples, struct label_set set,
                              struct buffer *scratch) {
    const struct profile *profile = samples->profile;
    struct check_label *labels = allocate(set.count + 1, sizeof *labels);
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++) {
        const struct label *label = &set.items[i];
        if (label->is_number && !label->number && !label->unit && is_pprof(profile))
            continue; /* pprof's own decoder takes it for no label */
        struct short_text number;
        const uint32_t key =
            add_text(samples, usual_key(profile_string(profile, label->key)), scratch);
        const uint32_t value = add_text(samples, label_value(profile, label, &number), scratch);
        labels[count++] = (struct check_label){intern_get(&samples->texts, key),
                                               intern_get(&samples->texts, value)};
    }
    qsort(labels, count, sizeof *labels, check_label_compare);
    const uint32_t id = intern(&samples->label_sets, labels, count * sizeof *labels);
    free(labels);
    return id;
}

/* By frame; INTERN_NONE for a bare address, which adds nothing to a stack. */
static uint32_t *name_frames(struct check_samples *samples, struct buffer *scratch) {
    const struct profile *profile = samples->profile;
    uint32_t *names = allocate(profile->frames.count, sizeof *names);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        names[i] = frame->name || frame->system_name || frame->file || frame->line
                       ? add_text(samples, profile_string(profile, frame->name), scratch)
                       : INTERN_NONE;
    }
    return names;
}

static void merge_stacks(struct check_samples *samples, const struct indexed_profile *indexed,
                         const uint32_t *names) {
    const size_t count = indexed->profile->samples.count;
    struct key_table children = {0};
    uint32_t *stack_of = allocate_zeroed(indexed->tree.count, sizeof *stack_of);
    VECTOR_PUSH(samples->stacks, (struct node){0});
    for (uint32_t node = 1; node < indexed->tree.count; node++) {
        const uint32_t parent = stack_of[indexed->tree.nodes[node].parent];
        const uint32_t name = names[indexed->tree.nodes[node].frame];
        uint32_t *child = name == INTERN_NONE ? NULL : key_table_pair(&children, parent, name);
        if (child && *child == KEY_TABLE_NEW) {
            *child = (uint32_t)samples->stacks.count;
            VECTOR_PUSH(samples->stacks, (struct node){parent, name, 0});
        }
        stack_of[node] = child ? *child : parent;
    }
    samples->samples = allocate(count, sizeof *samples->samples);
    for (size_t i = 0; i < count; i++)
        samples->samples[i] =
            (struct keyed_id){stack_of[indexed->samples[i].key], indexed->samples[i].id};
    sort_by_key(samples->samples, count);
    key_table_release(&children);
    free(stack_of);
}

void check_samples_init(struct check_samples *samples, const struct indexed_profile *indexed) {
    const struct profile *profile = indexed->profile;
    const uint32_t set_count = intern_count(&profile->label_sets);
    struct buffer scratch = {0};
    *samples = (struct check_samples){.profile = profile,
                                      .label_set_ids = allocate(set_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < set_count; i++)
        samples->label_set_ids[i] = add_label_set(samples, profile_labels(profile, i), &scratch);
    uint32_t *names = name_frames(samples, &scratch);
    merge_stacks(samples, indexed, names);
    free(names);
    buffer_release(&scratch);
}

void check_samples_release(struct check_samples *samples) {
    intern_release(&samples->texts);
    intern_release(&samples->label_sets);
    VECTOR_RELEASE(samples->stacks);
    free(samples->label_set_ids);
    free(samples->samples);
}

void check_samples_stack_text(const struct check_samples *samples, uint32_t stack,
                              struct buffer *text) {
    const struct node *stacks = samples->stacks.items;
    size_t length = 0;
    for (uint32_t at = stack; at; at = stacks[at].parent)
        length += intern_span(&samples->texts, stacks[at].frame).length + (stacks[at].parent != 0);
    buffer_clear(text);
    char *end = buffer_reserve(text, length) + length;
    for (uint32_t at = stack; at; at = stacks[at].parent) {
        const struct span name = intern_span(&samples->texts, stacks[at].frame);
        end = memcpy(end - name.length, name.data, name.length);
        if (stacks[at].parent)
            *--end = ';';
    }
    buffer_set_length(text, length);
}

struct check_labels check_samples_labels(const struct check_samples *samples, uint32_t label_set) {
    return (struct check_labels){intern_get(&samples->label_sets, label_set),
                                 intern_span(&samples->label_sets, label_set).length /
                                     sizeof(struct check_label)};
}

/* Adds a type's values to `values`. A gauge counts with its latest readings only, except in a
 * single pprof profile, which is one reading whatever times its samples bear. */
static void add_column(const struct profile *profile, uint32_t type, int64_t *values) {
    bool *counts = is_pprof(profile) && !profile->snapshots.count
                       ? NULL
                       : time_range_select(ALL_TIME, profile, type, false);
    for (size_t i = 0; i < profile->samples.count; i++)
        if (!counts || counts[i])
            values[i] += profile_values(profile, type)[i];
    free(counts);
}

static void gather(struct check_weights *weights, const struct check_samples *samples,
                   const int64_t *values) {
    const struct profile *profile = samples->profile;
    size_t *last_share = allocate_zeroed(intern_count(&samples->label_sets), sizeof *last_share);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct keyed_id sample = samples->samples[i];
        const int64_t value = values[sample.id];
        if (!value)
            continue;
        if (!weights->stacks.count || VECTOR_LAST(weights->stacks).stack != sample.key)
            VECTOR_PUSH(
                weights->stacks,
                (struct check_weight){.stack = sample.key, .first_share = weights->shares.count});
        struct check_weight *stack = &VECTOR_LAST(weights->stacks);
        const uint32_t set = samples->label_set_ids[profile->samples.labels[sample.id]];
        if (last_share[set] <= stack->first_share) { /* it counts from 1 */
            VECTOR_PUSH(weights->shares, (struct check_share){.label_set = set});
            last_share[set] = weights->shares.count;
            stack->share_count++;
        }
        weights->shares.items[last_share[set] - 1].weight += value;
        stack->weight += value;
        weights->total += value;
    }
    free(last_share);
}

bool check_weights_init(struct check_weights *weights, const struct check_samples *samples,
                        const char *type_name, struct error *error) {
    const struct profile *profile = samples->profile;
    int64_t *values = allocate_zeroed(profile->samples.count, sizeof *values);
    int64_t bound = 0;
    bool ok = true;
    *weights = (struct check_weights){0};
    for (uint32_t i = 0; ok && i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        if (!span_is(profile_string(profile, type->name), type_name))
            continue;
        ok = !__builtin_add_overflow(bound, type->total, &bound) &&
             (!weights->type || weights->type->places == type->places);
        weights->type = type;
        if (ok)
            add_column(profile, i, values);
    }
    if (ok)
        gather(weights, samples, values);
    free(values);
    return ok || error_set(error, "overflow: the sample types named %s cannot be added", type_name);
}

void check_weights_release(struct check_weights *weights) {
    VECTOR_RELEASE(weights->stacks);
    VECTOR_RELEASE(weights->shares);
}
