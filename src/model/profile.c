#include "model/profile.h"

#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(struct frame) == 40 && sizeof(struct mapping) == 32 &&
                   sizeof(struct label) == 24,
               "interned structs must have no padding");

enum { FEWEST_TO_COMBINE = 1 << 16, MOST_TIMED_SAMPLES = 1 << 21, MOST_NOTES_OF_A_KIND = 200 };

struct profile *profile_new(void) {
    struct profile *profile = allocate_zeroed(1, sizeof *profile);
    profile_add_text(profile, "");
    profile_add_mapping(profile, (struct mapping){0});
    profile_add_frame(profile, (struct frame){0});
    intern(&profile->label_sets, "", 0);
    profile_append_node(profile, 0, 0);
    return profile;
}

void profile_finish(struct profile *profile) {
    path_table_release(&profile->stack_index);
    path_table_release(&profile->child_index);
}

void profile_free(struct profile *profile) {
    if (!profile)
        return;
    profile_finish(profile);
    intern_release(&profile->strings);
    intern_release(&profile->mappings);
    intern_release(&profile->frames);
    intern_release(&profile->label_sets);
    samples_release(&profile->samples);
    VECTOR_RELEASE(profile->nodes);
    VECTOR_RELEASE(profile->types);
    VECTOR_RELEASE(profile->notes);
    VECTOR_RELEASE(profile->snapshots);
    free(profile);
}

uint32_t profile_add_string(struct profile *profile, struct span text) {
    return intern(&profile->strings, text.data, text.length);
}

uint32_t profile_add_text(struct profile *profile, const char *text) {
    return profile_add_string(profile, span_of(text));
}

uint32_t profile_add_mapping(struct profile *profile, struct mapping mapping) {
    return intern(&profile->mappings, &mapping, sizeof mapping);
}

uint32_t profile_add_frame(struct profile *profile, struct frame frame) {
    return intern(&profile->frames, &frame, sizeof frame);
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

uint32_t profile_add_labels(struct profile *profile, struct label *labels, size_t count) {
    if (!count)
        return 0;
    qsort_r(labels, count, sizeof *labels, compare_labels, profile);
    return intern(&profile->label_sets, labels, count * sizeof *labels);
}

struct label profile_text_label(struct profile *profile, const char *key, struct span text) {
    struct label label = {.key = profile_add_text(profile, key)};
    label.text = profile_add_string(profile, text);
    return label;
}

struct label profile_number_label(struct profile *profile, const char *key, int64_t number,
                                  const char *unit) {
    struct label label = {.key = profile_add_text(profile, key), .number = number, .is_number = 1};
    label.unit = profile_add_text(profile, unit);
    return label;
}

static size_t last_frame(struct span path) {
    return path.length - sizeof(uint32_t);
}

static uint32_t append_frame(void *profile, uint32_t parent, struct span step) {
    uint32_t frame = 0;
    memcpy(&frame, step.data, sizeof frame);
    return profile_append_node(profile, parent, frame);
}

uint32_t profile_add_stack(struct profile *profile, const uint32_t *frames, size_t depth) {
    static const struct path_syntax frame_ids = {.last_step = last_frame, .extend = append_frame};
    const struct span path = {(const char *)frames, depth * sizeof *frames};
    uint32_t node = 0;
    if (depth)
        path_table_resolve(&profile->stack_index, &frame_ids, profile, &path, 1, &node);
    return node;
}

uint32_t profile_add_child(struct profile *profile, uint32_t parent, uint32_t frame) {
    uint32_t *child = path_table_pair(&profile->child_index, parent, frame);
    if (*child == PATH_TABLE_NEW)
        *child = profile_append_node(profile, parent, frame);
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

void profile_name_type(struct profile *profile, uint32_t type, const char *name, const char *unit) {
    profile->types.items[type].name = profile_add_text(profile, name);
    profile->types.items[type].unit = profile_add_text(profile, unit);
    profile->types.items[type].is_gauge = names_a_gauge(span_of(name));
}

uint32_t profile_add_type(struct profile *profile, const char *name, const char *unit) {
    const uint32_t type = (uint32_t)profile->types.count;
    VECTOR_PUSH(profile->types, (struct sample_type){.counted_by = NO_TYPE});
    samples_add_column(&profile->samples);
    profile_name_type(profile, type, name, unit);
    return type;
}

void profile_remove_type(struct profile *profile, uint32_t type) {
    struct sample_type *types = profile->types.items;
    memmove(types + type, types + type + 1, (--profile->types.count - type) * sizeof *types);
    samples_remove_column(&profile->samples, type);
    for (size_t i = 0; i < profile->types.count; i++)
        if (types[i].counted_by != NO_TYPE && types[i].counted_by >= type)
            types[i].counted_by = types[i].counted_by == type ? NO_TYPE : types[i].counted_by - 1;
}

static bool overflow(struct error *error) {
    return error_set(error, "overflow: the values add up to more than 64 bits can hold exactly");
}

static bool add_to_total(struct sample_type *type, int64_t value) {
    int64_t total = 0;
    if (value == INT64_MIN || __builtin_add_overflow(type->total, magnitude(value), &total))
        return false;
    type->total = total;
    return true;
}

/* A gauge's readings at different times must never be added. */
static bool can_coarsen(const struct profile *profile) {
    for (size_t i = 0; i < profile->types.count; i++)
        if (profile->types.items[i].is_gauge)
            return false;
    return profile->samples.time_ns && !profile->snapshots.count;
}

/* Combining only once samples outnumber nodes costs nothing when most stacks are distinct. */
static size_t append_sample(struct profile *profile, uint32_t node, uint32_t labels,
                            int64_t time_ns) {
    struct samples *samples = &profile->samples;
    if (samples->count >= FEWEST_TO_COMBINE &&
        samples->count >= 2 * MAX(profile->nodes.count, samples->count_after_combining)) {
        samples_combine(samples);
        if (can_coarsen(profile))
            samples_coarsen(samples, MAX(MOST_TIMED_SAMPLES, 2 * profile->nodes.count));
    }
    return samples_append(samples, node, labels, time_ns);
}

bool profile_add_sample(struct profile *profile, uint32_t node, uint32_t labels, int64_t time_ns,
                        const int64_t *values, struct error *error) {
    for (size_t i = 0; i < profile->types.count; i++)
        if (!add_to_total(&profile->types.items[i], values[i]))
            return overflow(error);
    const size_t sample = append_sample(profile, node, labels, time_ns);
    for (size_t i = 0; i < profile->types.count; i++)
        profile->samples.values.items[i][sample] = values[i];
    return true;
}

bool profile_multiply_type(struct profile *profile, uint32_t type, int64_t factor,
                           struct error *error) {
    int64_t total = 0;
    if (__builtin_mul_overflow(profile->types.items[type].total, factor, &total))
        return overflow(error);
    profile->types.items[type].total = total;
    for (size_t i = 0; factor != 1 && i < profile->samples.count; i++)
        profile->samples.values.items[type][i] *= factor;
    return true;
}

bool profile_add_value(struct profile *profile, uint32_t node, uint32_t labels, int64_t time_ns,
                       uint32_t type, struct decimal value, struct error *error) {
    struct sample_type *target = &profile->types.items[type];
    if (value.places > target->places) {
        if (!profile_multiply_type(profile, type, power_of_ten(value.places - target->places),
                                   error))
            return false;
        target->places = value.places;
    }
    if (value.places < target->places &&
        __builtin_mul_overflow(value.digits, power_of_ten(target->places - value.places),
                               &value.digits))
        return overflow(error);
    if (!add_to_total(target, value.digits))
        return overflow(error);
    const size_t sample = append_sample(profile, node, labels, time_ns);
    for (size_t i = 0; i < profile->types.count; i++)
        profile->samples.values.items[i][sample] = i == type ? value.digits : 0;
    return true;
}

void profile_note(struct profile *profile, enum note_kind kind, const char *format, ...) {
    size_t of_kind = 0;
    for (size_t i = 0; i < profile->notes.count; i++)
        of_kind += profile->notes.items[i].kind == kind;
    if (of_kind > MOST_NOTES_OF_A_KIND)
        return;
    char text[2048] = "(more like these are not listed)";
    va_list arguments;
    va_start(arguments, format);
    if (of_kind < MOST_NOTES_OF_A_KIND)
        vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const struct note note = {kind, profile_add_text(profile, text)};
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == kind && profile->notes.items[i].text == note.text)
            return;
    VECTOR_PUSH(profile->notes, note);
}

uint32_t profile_find_type(const struct profile *profile, const char *name) {
    for (uint32_t i = 0; i < profile->types.count; i++)
        if (span_is(profile_string(profile, profile->types.items[i].name), name))
            return i;
    return NO_TYPE;
}

uint32_t profile_default_type(const struct profile *profile) {
    const uint32_t named =
        profile->default_type
            ? profile_find_type(profile, profile_text(profile, profile->default_type))
            : NO_TYPE;
    return named != NO_TYPE ? named : (uint32_t)profile->types.count - 1;
}
