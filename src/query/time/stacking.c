#include "query/time/stacking.h"

#include "query/filter/label_filter.h"
#include "query/results/row_search.h"

enum { BANDS_BY_SIZE = 4, CANDIDATES = 250, MOMENTS = 128 };
_Static_assert((int)ORIGIN_COUNT <= (int)NAMED_BANDS, "each origin has a band");

/* A class is a group, a row, an origin or a label's value. */
#define NO_CLASS UINT32_MAX

struct classing {
    const struct analysis *analysis;
    const struct activity *const *activities;
    const struct timeline *const *timelines;
    enum stack_by by;
    struct intern_table values;       /* of the label */
    uint32_t *of_labels[SIDE_COUNT];  /* by run, then label set */
    uint32_t *of_entries[SIDE_COUNT]; /* by run, then entry */
    size_t count;
};

/* A key that a sample has twice gives one value, as in a grouping. */
static uint32_t *class_label_sets(struct classing *classing, const struct profile *profile,
                                  const char *key) {
    const uint32_t wanted = intern_find(&profile->strings, key, strlen(key));
    uint32_t *classes = allocate(intern_count(&profile->label_sets), sizeof *classes);
    struct buffer value = {0};
    for (uint32_t id = 0; id < intern_count(&profile->label_sets); id++) {
        const struct label_set set = profile_labels(profile, id);
        buffer_clear(&value);
        for (size_t i = 0; i < set.count; i++) {
            struct short_text storage;
            if (set.items[i].key != wanted)
                continue;
            buffer_separate(&value, ",");
            buffer_add(&value, label_value(profile, &set.items[i], &storage));
        }
        classes[id] = value.length ? intern(&classing->values, value.data, value.length) : NO_CLASS;
    }
    buffer_release(&value);
    return classes;
}

static uint32_t class_of(const struct classing *classing, size_t run, uint32_t group,
                         uint32_t entry) {
    const struct activity *activity = classing->activities[run];
    const struct keyed_id ids = activity->filtered->entries[entry];
    if (classing->by == STACK_BY_GROUP)
        return group;
    if (classing->by == STACK_BY_LABEL)
        return classing->of_labels[run][activity->filtered->profile->samples.labels[ids.id]];
    const struct holder holder = activity->holders[ids.key];
    if (classing->by == STACK_BY_FUNCTION)
        return holder.row ? holder.row : NO_CLASS;
    const struct row *leaf = rows_get(&classing->analysis->rows, holder.leaf);
    return leaf->role == ROW_FRAME ? leaf->origin : NO_CLASS;
}

/* Gives each entry its band as far as that does not depend on its class, and else its class.
 * `marked` may be NULL. */
static uint32_t *class_entries(const struct classing *classing, size_t run,
                               const struct row_search *marked, uint8_t *restrict bands) {
    const struct filtered_run *filtered = classing->activities[run]->filtered;
    const uint32_t *columns = classing->timelines[run]->entry_columns;
    uint32_t *classes = allocate(filtered->count, sizeof *classes);
    for (size_t i = 0; i < filtered->segments.count; i++) {
        const struct segment segment = filtered->segments.items[i];
        for (uint32_t entry = segment.first; entry < segment.end; entry++) {
            const uint8_t band =
                columns && columns[entry] == NO_COLUMN ? NO_BAND
                : marked && row_search_holds(marked, run, filtered->entries[entry].key)
                    ? BAND_MARKED
                    : BAND_OTHER;
            bands[entry] = band;
            classes[entry] =
                band == BAND_OTHER ? class_of(classing, run, segment.group, entry) : NO_CLASS;
        }
    }
    return classes;
}

struct candidate {
    uint32_t class;
    double size, peak;
};

struct choosing {
    const struct classing *classing;
    struct stacking *stacking;
    uint8_t *places; /* by class: its candidate plus one, and later its band; else 0 */
};

static double size_of(const struct filtered_run *filtered, uint32_t entry) {
    return (double)magnitude(filtered_run_value(filtered, entry));
}

/* `sizes` are by class. */
static void add_sizes(const struct classing *classing, size_t run, double *sizes) {
    const struct filtered_run *filtered = classing->activities[run]->filtered;
    const uint32_t *classes = classing->of_entries[run];
    for (uint32_t entry = 0; entry < filtered->count; entry++)
        if (classes[entry] != NO_CLASS)
            sizes[classes[entry]] += size_of(filtered, entry);
}

/* `moments` are by candidate, then moment. */
static void add_moments(const struct choosing *choosing, size_t run, double *moments) {
    const struct filtered_run *filtered = choosing->classing->activities[run]->filtered;
    const struct indexed_profile *indexed = filtered->run->indexed;
    const uint32_t *classes = choosing->classing->of_entries[run];
    const uint64_t step_ns =
        ((uint64_t)indexed->end_ns - (uint64_t)indexed->start_ns) / MOMENTS + 1;
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        const size_t place = classes[entry] == NO_CLASS ? 0 : choosing->places[classes[entry]];
        const int64_t time_ns =
            place ? samples_time(&filtered->profile->samples, filtered->entries[entry].id)
                  : NO_TIME;
        if (time_ns == NO_TIME)
            continue;
        const uint64_t moment = ((uint64_t)time_ns - (uint64_t)indexed->start_ns) / step_ns;
        moments[(place - 1) * MOMENTS + MIN(moment, MOMENTS - 1)] += size_of(filtered, entry);
    }
}

static void set_bands(const struct choosing *choosing, size_t run, uint8_t *restrict bands) {
    const uint32_t *classes = choosing->classing->of_entries[run];
    for (uint32_t entry = 0; entry < choosing->classing->activities[run]->filtered->count; entry++)
        if (classes[entry] != NO_CLASS && choosing->places[classes[entry]])
            bands[entry] = choosing->places[classes[entry]];
}

static int compare_sizes(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->class, b->class);
}

static int compare_peaks(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->peak != b->peak ? COMPARE(b->peak, a->peak) : compare_sizes(left, right);
}

static void prefer_peaks(struct choosing *choosing, struct candidate *candidates, size_t count) {
    double *moments = allocate_zeroed(count * MOMENTS, sizeof(double));
    for (size_t i = 0; i < count; i++)
        choosing->places[candidates[i].class] = (uint8_t)(i + 1);
    for (size_t run = 0; run < choosing->classing->analysis->filtered_runs.count; run++)
        add_moments(choosing, run, moments);
    for (size_t i = 0; i < count * MOMENTS; i++)
        candidates[i / MOMENTS].peak = MAX(candidates[i / MOMENTS].peak, moments[i]);
    memset(choosing->places, 0, choosing->classing->count);
    free(moments);
    qsort(candidates + BANDS_BY_SIZE, count - BANDS_BY_SIZE, sizeof *candidates, compare_peaks);
    qsort(candidates, NAMED_BANDS, sizeof *candidates, compare_sizes);
}

static void name_band(const struct choosing *choosing, size_t band, uint32_t class) {
    const struct classing *classing = choosing->classing;
    struct buffer name = {0};
    if (classing->by == STACK_BY_FUNCTION) {
        choosing->stacking->rows[band] = rows_get(&classing->analysis->rows, class);
    } else if (classing->by == STACK_BY_LABEL) {
        choosing->stacking->names[band] = span_copy(intern_span(&classing->values, class));
    } else {
        /* The key is on screen already, in the grouping's chip. */
        analysis_add_group_name(classing->analysis, class, &name);
        const char *equals = strchr(buffer_text(&name), '=');
        choosing->stacking->names[band] = string_copy(equals ? equals + 1 : buffer_text(&name));
    }
    buffer_release(&name);
}

static void choose_bands(struct choosing *choosing) {
    VECTOR(struct candidate) candidates = {0};
    double *sizes = allocate_zeroed(choosing->classing->count, sizeof(double));
    for (size_t run = 0; run < choosing->classing->analysis->filtered_runs.count; run++)
        add_sizes(choosing->classing, run, sizes);
    for (uint32_t class = 0; class < choosing->classing->count; class ++)
        if (sizes[class] > 0)
            VECTOR_PUSH(candidates, (struct candidate){class, sizes[class], 0});
    free(sizes);
    VECTOR_SORT(candidates, compare_sizes);
    if (candidates.count > NAMED_BANDS)
        prefer_peaks(choosing, candidates.items, MIN(candidates.count, CANDIDATES));
    for (size_t i = 0; i < MIN(candidates.count, NAMED_BANDS); i++) {
        choosing->places[candidates.items[i].class] = (uint8_t)(i + 1);
        name_band(choosing, i + 1, candidates.items[i].class);
    }
    VECTOR_RELEASE(candidates);
}

struct stacking stacking_new(const struct activity *const *activities,
                             const struct timeline *const *timelines, struct stack_choice choice,
                             uint32_t marked_row) {
    const struct analysis *analysis = activities[0]->analysis;
    struct stacking stacking = {0};
    struct classing classing = {analysis, activities, timelines, .by = choice.by};
    const struct row_search *marked =
        marked_row != INTERN_NONE ? row_search_new_for_row(analysis, marked_row) : NULL;
    for (size_t run = 0; run < analysis->filtered_runs.count; run++) {
        const struct filtered_run *filtered = activities[run]->filtered;
        stacking.bands[run] = allocate(filtered->count, 1);
        if (choice.by == STACK_BY_LABEL)
            classing.of_labels[run] = class_label_sets(&classing, filtered->profile, choice.key);
        classing.of_entries[run] = class_entries(&classing, run, marked, stacking.bands[run]);
    }
    row_search_free(marked);
    classing.count = choice.by == STACK_BY_GROUP      ? intern_count(&analysis->groups)
                     : choice.by == STACK_BY_FUNCTION ? rows_count(&analysis->rows)
                     : choice.by == STACK_BY_ORIGIN   ? ORIGIN_COUNT
                                                      : intern_count(&classing.values);
    struct choosing choosing = {&classing, &stacking, .places = allocate_zeroed(classing.count, 1)};
    if (choice.by != STACK_BY_ORIGIN)
        choose_bands(&choosing);
    for (size_t origin = 0; choice.by == STACK_BY_ORIGIN && origin < ORIGIN_COUNT; origin++)
        choosing.places[origin] = (uint8_t)(origin + 1);
    for (size_t run = 0; run < analysis->filtered_runs.count; run++) {
        set_bands(&choosing, run, stacking.bands[run]);
        free(classing.of_labels[run]);
        free(classing.of_entries[run]);
    }
    free(choosing.places);
    intern_release(&classing.values);
    return stacking;
}

void stacking_release(struct stacking *stacking) {
    for (size_t band = 0; band < BAND_COUNT; band++)
        free(stacking->names[band]);
    for (size_t run = 0; run < SIDE_COUNT; run++)
        free(stacking->bands[run]);
}

struct column *stacking_sum_columns(const struct stacking *stacking,
                                    const struct timeline *timeline) {
    const struct filtered_run *filtered = timeline->filtered;
    const uint8_t *bands = stacking->bands[timeline->run];
    struct column *columns = allocate_zeroed(timeline->count, sizeof *columns);
    for (uint32_t entry = 0; entry < filtered->count; entry++)
        if (bands[entry] != NO_BAND)
            columns[timeline->entry_columns[entry]].bands[bands[entry]] +=
                (double)magnitude(filtered_run_value(filtered, entry));
    return columns;
}
