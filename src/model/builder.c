#include "model/builder.h"

#include "base/system/next_pages.h"
#include "model/builder_state.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(struct frame) == 40 && sizeof(struct mapping) == 56 &&
                   sizeof(struct label) == 24,
               "interned structs must have no padding");

enum { FEWEST_TO_COMBINE = 1 << 16, MOST_NOTES_OF_A_KIND = 200 };

static struct sample_type *type_at(struct builder *builder, uint32_t type) {
    return (struct sample_type *)&builder->profile->types.items[type];
}

struct builder *builder_new(void) {
    struct builder *builder = allocate_zeroed(1, sizeof *builder);
    builder->profile = allocate_zeroed(1, sizeof *builder->profile);
    builder_add_text(builder, "");
    builder_add_mapping(builder, (struct mapping){0});
    builder_add_frame(builder, (struct frame){0});
    intern(&builder->profile->label_sets, "", 0);
    builder_append_node(builder, 0, 0);
    return builder;
}

void builder_forget_stacks(struct builder *builder) {
    path_table_release(&builder->stacks);
    key_table_release(&builder->children);
    join_tables_release(&builder->joined);
}

struct join_tables *builder_join_tables(struct builder *builder) {
    return &builder->joined;
}

static struct profile *take_profile(struct builder *builder) {
    if (!builder)
        return NULL;
    struct profile *profile = builder->profile;
    builder_forget_stacks(builder);
    free(builder);
    return profile;
}

const struct profile *builder_finish(struct builder *builder) {
    if (builder)
        samples_trim(&builder->profile->samples);
    return take_profile(builder);
}

void builder_free(struct builder *builder) {
    profile_free(take_profile(builder));
}

const struct profile *builder_profile(const struct builder *builder) {
    return builder->profile;
}

struct metadata *builder_metadata(struct builder *builder) {
    return &builder->profile->meta;
}

uint32_t builder_add_string(struct builder *builder, struct span text) {
    return intern(&builder->profile->strings, text.data, text.length);
}

uint32_t builder_add_text(struct builder *builder, const char *text) {
    return builder_add_string(builder, span_of(text));
}

void builder_expect_strings(struct builder *builder, size_t count) {
    intern_expect(&builder->profile->strings, count);
}

uint32_t builder_add_mapping(struct builder *builder, struct mapping mapping) {
    return intern(&builder->profile->mappings, &mapping, sizeof mapping);
}

uint32_t builder_add_frame(struct builder *builder, struct frame frame) {
    return frame_table_add(&builder->profile->frames, frame);
}

uint32_t builder_append_frame(struct builder *builder, struct frame frame) {
    return frame_table_append(&builder->profile->frames, frame);
}

/* The values of a repeated key are ordered by what they say, so that every file orders them alike.
 */
static int compare_labels(const void *left, const void *right, void *profile) {
    const struct label *a = left;
    const struct label *b = right;
    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    if (a->is_number != b->is_number)
        return COMPARE(a->is_number, b->is_number);
    if (a->number != b->number)
        return COMPARE(a->number, b->number);
    return span_compare(profile_string(profile, a->is_number ? a->unit : a->text),
                        profile_string(profile, b->is_number ? b->unit : b->text));
}

uint32_t builder_add_labels(struct builder *builder, struct label *labels, size_t count) {
    if (!count)
        return 0;
    qsort_r(labels, count, sizeof *labels, compare_labels, builder->profile);
    return intern(&builder->profile->label_sets, labels, count * sizeof *labels);
}

struct label builder_text_label(struct builder *builder, const char *key, struct span text) {
    struct label label = {.key = builder_add_text(builder, key)};
    label.text = builder_add_string(builder, text);
    return label;
}

struct label builder_number_label(struct builder *builder, const char *key, int64_t number,
                                  const char *unit) {
    struct label label = {.key = builder_add_text(builder, key), .number = number, .is_number = 1};
    label.unit = builder_add_text(builder, unit);
    return label;
}

void builder_take_nodes(struct builder *builder, const struct node *nodes, size_t count) {
    struct profile *profile = builder->profile;
    builder_forget_stacks(builder);
    VECTOR_RELEASE(profile->nodes);
    profile->nodes.items = nodes;
    profile->nodes.count = profile->nodes.capacity = count;
}

uint32_t builder_append_node(struct builder *builder, uint32_t parent, uint32_t frame) {
    struct profile *profile = builder->profile;
    if (profile->nodes.count >= INT32_MAX)
        memory_exhausted();
    APPEND(profile->nodes, struct node, (struct node){parent, frame, 0});
    memory_foresee_appending(profile->nodes.items + profile->nodes.count);
    return (uint32_t)profile->nodes.count - 1;
}

static size_t last_frame(struct span path) {
    return path.length - sizeof(uint32_t);
}

static uint32_t read_frame(void *context, struct span step) {
    (void)context;
    uint32_t frame = 0;
    memcpy(&frame, step.data, sizeof frame);
    return frame;
}

static void read_frames(const void *context, const struct span *steps, size_t count,
                        uint32_t *frames) {
    (void)context;
    for (size_t i = 0; i < count; i++)
        frames[i] = read_frame(NULL, steps[i]);
}

static uint32_t append_frame(void *builder, uint32_t parent, uint32_t frame) {
    return builder_append_node(builder, parent, frame);
}

static const struct path_syntax frame_ids = {
    .last_step = last_frame, .extend = append_frame, .recognise = read_frames, .learn = read_frame};

uint32_t builder_add_stack(struct builder *builder, const uint32_t *frames, size_t depth) {
    const struct span path = {(const char *)frames, depth * sizeof *frames};
    uint32_t node = 0;
    if (depth)
        path_table_resolve(&builder->stacks, &frame_ids, builder, &path, 1, &node);
    return node;
}

void builder_plan_stacks(const struct builder *builder, const struct span *stacks, size_t count,
                         struct path_plan *plan) {
    path_table_plan(&builder->stacks, &frame_ids, builder, stacks, count, plan);
}

uint32_t builder_follow_stack(struct builder *builder, struct path_plan *plan) {
    return path_table_follow(&builder->stacks, &frame_ids, builder, plan);
}

uint32_t builder_add_child(struct builder *builder, uint32_t parent, uint32_t frame) {
    uint32_t *child = key_table_pair(&builder->children, parent, frame);
    if (*child == KEY_TABLE_NEW)
        *child = builder_append_node(builder, parent, frame);
    return *child;
}

static bool names_a_gauge(struct span name) {
    static const char *const gauges[] = {"space",  "objects", "goroutine",   "goroutines",
                                         "thread", "threads", "threadcreate"};
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        if (span_is(name, gauges[i]))
            return true;
    return span_starts_with(name, "inuse_") || span_starts_with(name, "inuse-") ||
           span_ends_with(name, "-inuse") || span_starts_with(name, "heap-live-");
}

void builder_rename_type(struct builder *builder, uint32_t type, const char *name) {
    type_at(builder, type)->name = builder_add_text(builder, name);
}

void builder_set_unit(struct builder *builder, uint32_t type, const char *unit) {
    type_at(builder, type)->unit = builder_add_text(builder, unit);
}

void builder_set_places(struct builder *builder, uint32_t type, unsigned places) {
    type_at(builder, type)->places = places;
}

void builder_set_counter(struct builder *builder, uint32_t type, uint32_t counted_by) {
    type_at(builder, type)->counted_by = counted_by;
}

void builder_set_gauge(struct builder *builder, uint32_t type, bool is_gauge) {
    type_at(builder, type)->is_gauge = is_gauge;
}

void builder_set_exact(struct builder *builder, uint32_t type, bool is_exact) {
    type_at(builder, type)->is_exact = is_exact;
}

void builder_set_timing(struct builder *builder, uint32_t type, enum timing timing) {
    type_at(builder, type)->timing = timing;
}

void builder_name_type(struct builder *builder, uint32_t type, const char *name, const char *unit) {
    builder_rename_type(builder, type, name);
    builder_set_unit(builder, type, unit);
    builder_set_gauge(builder, type, names_a_gauge(span_of(name)));
}

uint32_t builder_add_type(struct builder *builder, const char *name, const char *unit) {
    const uint32_t type = (uint32_t)builder->profile->types.count;
    APPEND(builder->profile->types, struct sample_type,
           (struct sample_type){.counted_by = NO_TYPE});
    samples_add_column(&builder->profile->samples);
    builder_name_type(builder, type, name, unit);
    return type;
}

uint32_t builder_add_counter(struct builder *builder, const char *name) {
    const uint32_t type = builder_add_type(builder, name, "count");
    builder_set_counter(builder, type, type);
    return type;
}

uint32_t builder_copy_type(struct builder *builder, uint32_t type, const char *name) {
    struct samples *samples = &builder->profile->samples;
    const uint32_t copy = builder_add_type(builder, name, "");
    *type_at(builder, copy) = *type_at(builder, type);
    builder_rename_type(builder, copy, name);
    for (size_t i = 0; i < samples->count; i++)
        samples_column(samples, copy)[i] = samples_column(samples, type)[i];
    return copy;
}

void builder_remove_type(struct builder *builder, uint32_t type) {
    struct sample_type *types = type_at(builder, 0);
    memmove(types + type, types + type + 1,
            (--builder->profile->types.count - type) * sizeof *types);
    samples_remove_column(&builder->profile->samples, type);
    calls_remove_type(&builder->profile->calls, type);
    for (size_t i = 0; i < builder->profile->types.count; i++)
        if (types[i].counted_by != NO_TYPE && types[i].counted_by >= type)
            types[i].counted_by = types[i].counted_by == type ? NO_TYPE : types[i].counted_by - 1;
}

static bool overflow(struct error *error) {
    return error_set(error, TOTAL_OVERFLOWS);
}

static bool fits_total(const struct sample_type *type, int64_t value) {
    return value != INT64_MIN && magnitude(value) <= INT64_MAX - type->total;
}

/* A gauge's readings at different times must never be added. */
static bool can_coarsen(const struct profile *profile) {
    for (size_t i = 0; i < profile->types.count; i++)
        if (profile->types.items[i].is_gauge)
            return false;
    return profile->samples.time_ns && !profile->snapshots.count;
}

/* Combining only once samples outnumber nodes costs nothing when most stacks are distinct. */
static size_t append_sample(struct builder *builder, uint32_t node, uint32_t labels,
                            int64_t time_ns) {
    struct samples *samples = &builder->profile->samples;
    if (samples->count >= FEWEST_TO_COMBINE &&
        samples->count >= MAX(2 * builder->profile->nodes.count, builder->next_combining)) {
        const size_t before = samples->count;
        samples_combine(samples);
        if (builder->most_timed_samples && can_coarsen(builder->profile))
            samples_coarsen(samples,
                            MAX(builder->most_timed_samples, 2 * builder->profile->nodes.count));
        /* Samples with times of their own never combine. */
        const bool was_futile = samples->count == before && !builder->most_timed_samples;
        builder->next_combining = samples->count * (was_futile ? 16 : 2);
    }
    return samples_append(samples, node, labels, time_ns);
}

bool builder_add_sample(struct builder *builder, uint32_t node, uint32_t labels, int64_t time_ns,
                        const int64_t *values, struct error *error) {
    struct profile *profile = builder->profile;
    const uint32_t count = (uint32_t)profile->types.count;
    for (uint32_t i = 0; i < count; i++)
        if (!fits_total(type_at(builder, i), values[i]))
            return overflow(error);
    const size_t sample = append_sample(builder, node, labels, time_ns);
    for (uint32_t i = 0; i < count; i++) {
        type_at(builder, i)->total += magnitude(values[i]);
        samples_column(&profile->samples, i)[sample] = values[i];
    }
    return true;
}

bool builder_multiply_type(struct builder *builder, uint32_t type, int64_t factor,
                           struct error *error) {
    int64_t total = 0;
    if (__builtin_mul_overflow(builder->profile->types.items[type].total, factor, &total))
        return overflow(error);
    type_at(builder, type)->total = total;
    calls_multiply_type(&builder->profile->calls, type, factor);
    for (size_t i = 0; factor != 1 && i < builder->profile->samples.count; i++)
        samples_column(&builder->profile->samples, type)[i] *= factor;
    return true;
}

bool builder_weigh_samples(struct builder *builder, uint32_t type, const double *factors,
                           struct error *error) {
    int64_t *values = samples_column(&builder->profile->samples, type);
    double bound = 0;
    for (size_t i = 0; i < builder->profile->samples.count; i++)
        bound += fabs((double)values[i] * factors[i]);
    if (!(bound < (double)(INT64_MAX / 2)))
        return overflow(error);
    type_at(builder, type)->total = 0;
    for (size_t i = 0; i < builder->profile->samples.count; i++) {
        values[i] = llround((double)values[i] * factors[i]);
        type_at(builder, type)->total += magnitude(values[i]);
    }
    return true;
}

bool builder_add_value(struct builder *builder, uint32_t node, uint32_t labels, int64_t time_ns,
                       uint32_t type, struct decimal value, struct error *error) {
    struct sample_type *target = type_at(builder, type);
    if (value.places > target->places) {
        if (!builder_multiply_type(builder, type, power_of_ten(value.places - target->places),
                                   error))
            return false;
        target->places = value.places;
    }
    if (value.places < target->places &&
        __builtin_mul_overflow(value.digits, power_of_ten(target->places - value.places),
                               &value.digits))
        return overflow(error);
    if (!fits_total(target, value.digits))
        return overflow(error);
    target->total += magnitude(value.digits);
    const size_t sample = append_sample(builder, node, labels, time_ns);
    for (size_t i = 0; i < builder->profile->types.count; i++)
        samples_column(&builder->profile->samples, i)[sample] = i == type ? value.digits : 0;
    return true;
}

void builder_lower_values(struct builder *builder, uint32_t type,
                          void (*lower)(void *context, int64_t *values), void *context) {
    int64_t *values = samples_column(&builder->profile->samples, type);
    lower(context, values);
    int64_t total = 0;
    for (size_t i = 0; i < builder->profile->samples.count; i++)
        total += magnitude(values[i]);
    type_at(builder, type)->total = total;
}

void builder_count_last_sample(struct builder *builder, uint32_t counter) {
    struct samples *samples = &builder->profile->samples;
    samples_column(samples, counter)[samples->count - 1] = 1;
    type_at(builder, counter)->total++;
}

void builder_list_next_pages(const struct builder *builder, struct next_pages *pages) {
    const struct profile *profile = builder->profile;
    const struct samples *samples = &profile->samples;
    NEXT_PAGES_ADD(pages, profile->nodes.items, profile->nodes.count);
    NEXT_PAGES_ADD(pages, samples->node, samples->count);
    NEXT_PAGES_ADD(pages, samples->labels, samples->count);
    NEXT_PAGES_ADD(pages, samples->time_ns, samples->count);
    for (size_t i = 0; i < samples->values.count; i++)
        NEXT_PAGES_ADD(pages, samples->values.items[i], samples->count);
    NEXT_PAGES_ADD(pages, builder->stacks.prefixes.entries, builder->stacks.prefixes.used);
}

void builder_expect_samples(struct builder *builder, size_t count) {
    samples_reserve(&builder->profile->samples, count);
}

void builder_postpone_combining(struct builder *builder, size_t count) {
    builder->next_combining = MAX(builder->next_combining, count);
}

void builder_clear_samples(struct builder *builder) {
    samples_release(&builder->profile->samples);
    builder->profile->types.count = builder->next_combining = 0;
}

void builder_add_call(struct builder *builder, struct recorded_call call) {
    VECTOR_PUSH(builder->profile->calls, call);
}

void builder_clear_calls(struct builder *builder) {
    VECTOR_RELEASE(builder->profile->calls);
}

void builder_note_frame_inputs(struct builder *builder, uint32_t frame, struct input_range inputs) {
    struct profile *profile = builder->profile;
    inputs.first += profile->joined_inputs;
    inputs.last += profile->joined_inputs;
    while (profile->frame_inputs.count <= frame)
        APPEND(profile->frame_inputs, struct input_range, inputs);
    struct input_range *known = (struct input_range *)&profile->frame_inputs.items[frame];
    *known = (struct input_range){MIN(known->first, inputs.first), MAX(known->last, inputs.last)};
}

void builder_count_inputs(struct builder *builder, uint32_t count) {
    builder->profile->joined_inputs += count;
}

void builder_add_snapshot(struct builder *builder, struct snapshot snapshot) {
    APPEND(builder->profile->snapshots, struct snapshot, snapshot);
    struct snapshot *snapshots = (struct snapshot *)builder->profile->snapshots.items;
    size_t at = builder->profile->snapshots.count - 1;
    for (; at > 0 && snapshots[at - 1].time_ns > snapshot.time_ns; at--)
        snapshots[at] = snapshots[at - 1];
    snapshots[at] = snapshot;
}

void builder_replace_snapshot(struct builder *builder, size_t index, struct snapshot snapshot) {
    ((struct snapshot *)builder->profile->snapshots.items)[index] = snapshot;
}

void builder_limit_timed_samples(struct builder *builder, size_t most) {
    builder->most_timed_samples = most;
}

void builder_note_time_step(struct builder *builder, int64_t step_ns) {
    builder->profile->samples.time_step_ns = MAX(builder->profile->samples.time_step_ns, step_ns);
}

void builder_note(struct builder *builder, enum note_kind kind, const char *format, ...) {
    size_t of_kind = 0;
    for (size_t i = 0; i < builder->profile->notes.count; i++)
        of_kind += builder->profile->notes.items[i].kind == kind;
    if (of_kind > MOST_NOTES_OF_A_KIND)
        return;
    char text[2048] = "(more like these are not listed)";
    va_list arguments;
    va_start(arguments, format);
    if (of_kind < MOST_NOTES_OF_A_KIND)
        vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const struct note note = {kind, builder_add_text(builder, text)};
    for (size_t i = 0; i < builder->profile->notes.count; i++)
        if (builder->profile->notes.items[i].kind == kind &&
            builder->profile->notes.items[i].text == note.text)
            return;
    APPEND(builder->profile->notes, struct note, note);
}
