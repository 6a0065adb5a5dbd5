#include "query/results/label_totals.h"

#include "query/filter/label_filter.h"

#include <inttypes.h>

enum { MOST_EXACT_NUMBERS = 12 };

struct collector {
    struct label_totals *totals;
    struct intern_table keys;
    VECTOR(struct intern_table) values; /* by key; a number is keyed by its bytes and a NUL */
};

static uint32_t key_index(struct collector *collector, const struct profile *profile,
                          const struct label *label) {
    const struct span key = profile_string(profile, label->key);
    const uint32_t index = intern(&collector->keys, key.data, key.length);
    if (index == collector->values.count) {
        VECTOR_PUSH(collector->values, (struct intern_table){0});
        VECTOR_PUSH(
            collector->totals->keys,
            (struct key_totals){
                .key = key, .unit = label->is_number ? label_key_unit(profile, label->key) : ""});
    }
    return index;
}

static void add_set(struct collector *collector, const struct filtered_run *filtered,
                    struct label_set set, int64_t weight) {
    const enum side side = filtered->run->side;
    for (size_t i = 0; i < set.count; i++) {
        const struct label *label = &set.items[i];
        if (i && memcmp(label, label - 1, sizeof *label) == 0)
            continue;
        const uint32_t index = key_index(collector, filtered->profile, label);
        struct key_totals *key = &collector->totals->keys.items[index];
        const struct span text = profile_string(filtered->profile, label->text);
        char number[sizeof label->number + 1] = {0};
        memcpy(number, &label->number, sizeof label->number);
        struct intern_table *values = &collector->values.items[index];
        const uint32_t value = label->is_number ? intern(values, number, sizeof number)
                                                : intern(values, text.data, text.length);
        if (value == key->values.count)
            VECTOR_PUSH(key->values, (struct label_total){.text = text,
                                                          .number = label->number,
                                                          .last_number = label->number,
                                                          .is_number = label->is_number});
        key->values.items[value].total[side] += weight;
        if (!i || label->key != label[-1].key)
            key->covered[side] += weight;
    }
}

static void add_filtered_run(struct collector *collector, const struct filtered_run *filtered) {
    const uint32_t count = intern_count(&filtered->profile->label_sets);
    int64_t *weights = allocate_zeroed(count, sizeof *weights);
    for (uint32_t i = 0; i < filtered->count; i++)
        weights[filtered->profile->samples.labels[filtered->entries[i].id]] +=
            filtered_run_value(filtered, i);
    for (uint32_t set = 0; set < count; set++)
        if (weights[set])
            add_set(collector, filtered, profile_labels(filtered->profile, set), weights[set]);
    free(weights);
}

static int compare_numbers(const void *left, const void *right) {
    return COMPARE(((const struct label_total *)left)->number,
                   ((const struct label_total *)right)->number);
}

static int compare_weights(const void *left, const void *right) {
    const struct label_total *a = left;
    const struct label_total *b = right;
    const int64_t a_size = magnitude(a->total[SIDE_BASE]) + magnitude(a->total[SIDE_NEW]);
    const int64_t b_size = magnitude(b->total[SIDE_BASE]) + magnitude(b->total[SIDE_NEW]);
    if (a_size != b_size)
        return COMPARE(b_size, a_size);
    return a->number != b->number ? COMPARE(a->number, b->number) : span_compare(a->text, b->text);
}

static int compare_keys(const void *left, const void *right) {
    return span_compare(((const struct key_totals *)left)->key,
                        ((const struct key_totals *)right)->key);
}

/* Sizes and delays spread over powers of two; numbers that lie close together get even steps. */
static uint64_t range_of(int64_t number, int64_t least, int64_t most) {
    const bool is_spread = least >= 0 && most / 16 > least;
    if (is_spread)
        return number ? 64 - (uint64_t)__builtin_clzll((uint64_t)number) : 0;
    return ((uint64_t)number - (uint64_t)least) /
           (((uint64_t)most - (uint64_t)least) / MOST_EXACT_NUMBERS + 1);
}

/* Numbers without a unit are mostly ids, for which a range means nothing until there are many. */
static void gather_ranges(struct key_totals *key) {
    if (key->values.count <= (*key->unit ? MOST_EXACT_NUMBERS : MOST_EXACT_NUMBERS * 20))
        return;
    for (size_t i = 0; i < key->values.count; i++)
        if (!key->values.items[i].is_number)
            return;
    VECTOR_SORT(key->values, compare_numbers);
    const int64_t least = key->values.items[0].number;
    const int64_t most = VECTOR_LAST(key->values).number;
    for (size_t i = 0; i < key->values.count; i++) {
        const struct label_total *value = &key->values.items[i];
        if (!i || range_of(value->number, least, most) != range_of(value[-1].number, least, most))
            VECTOR_PUSH(key->ranges,
                        (struct label_total){.number = value->number, .is_number = true});
        VECTOR_LAST(key->ranges).last_number = value->number;
        for (size_t side = 0; side < SIDE_COUNT; side++)
            VECTOR_LAST(key->ranges).total[side] += value->total[side];
    }
}

struct label_totals label_totals_new(const struct analysis *analysis) {
    struct label_totals totals = {0};
    struct collector collector = {.totals = &totals};
    int64_t sums[SIDE_COUNT] = {0};
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        add_filtered_run(&collector, filtered);
        sums[filtered->run->side] += filtered->sums[filtered->count];
    }
    for (size_t i = 0; i < totals.keys.count; i++) {
        struct key_totals *key = &totals.keys.items[i];
        for (size_t side = 0; side < SIDE_COUNT; side++)
            key->without[side] = sums[side] - key->covered[side];
        intern_release(&collector.values.items[i]);
        gather_ranges(key);
        VECTOR_SORT(key->values, compare_weights);
    }
    VECTOR_SORT(totals.keys, compare_keys);
    VECTOR_RELEASE(collector.values);
    intern_release(&collector.keys);
    return totals;
}

void label_totals_release(struct label_totals *totals) {
    for (size_t i = 0; i < totals->keys.count; i++) {
        VECTOR_RELEASE(totals->keys.items[i].values);
        VECTOR_RELEASE(totals->keys.items[i].ranges);
    }
    VECTOR_RELEASE(totals->keys);
}

static void add_number(const struct key_totals *key, int64_t number, struct buffer *out) {
    const bool is_quantity = unit_lookup(span_of(key->unit)).family > UNIT_COUNT &&
                             span_find_text(key->key, "timestamp") == SPAN_NOT_FOUND;
    buffer_add_text(out, is_quantity ? quantity_format((double)number, key->unit).text
                                     : decimal_format((struct decimal){number, 0}).text);
}

void label_total_add_text(const struct key_totals *key, const struct label_total *value,
                          struct buffer *out) {
    if (value->is_number)
        add_number(key, value->number, out);
    else
        buffer_add(out, value->text);
    if (value->last_number == value->number)
        return;
    buffer_add_text(out, "..");
    add_number(key, value->last_number, out);
}

void label_total_add_filter(const struct key_totals *key, const struct label_total *value,
                            struct buffer *out) {
    buffer_add(out, key->key);
    buffer_add_byte(out, '=');
    if (!value->is_number)
        regex_add_literal(out, value->text);
    else if (value->number == value->last_number)
        buffer_printf(out, "%" PRId64, value->number);
    else
        buffer_printf(out, "%" PRId64 "..%" PRId64, value->number, value->last_number);
}
