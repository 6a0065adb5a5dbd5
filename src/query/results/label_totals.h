/* The weight that each label key and value holds, after the filters. A sample counts in full under
 * each of its keys, so different keys must not be added together. */
#pragma once

#include "query/analysis.h"

/* A value, or a range of numbers from `number` to `last_number`. */
struct label_total {
    struct span text; /* borrowed from a profile; unless it is a number */
    int64_t number, last_number;
    bool is_number;
    int64_t total[SIDE_COUNT];
};
typedef VECTOR(struct label_total) label_total_vector;

struct key_totals {
    struct span key;
    const char *unit; /* of its numbers */
    int64_t covered[SIDE_COUNT], without[SIDE_COUNT];
    label_total_vector values; /* the largest first */
    label_total_vector
        ranges; /* in order of number; empty unless it has many values, all numbers */
};

struct label_totals {
    VECTOR(struct key_totals) keys; /* by name */
};

struct label_totals label_totals_new(const struct analysis *analysis);
void label_totals_release(struct label_totals *totals);

/* What to show a person: the ranges if there are any, else the values. */
static inline const label_total_vector *key_totals_shown(const struct key_totals *key) {
    return key->ranges.count ? &key->ranges : &key->values;
}

/* Appends "acme", "4kB" or "4kB..8kB". */
void label_total_add_text(const struct key_totals *key, const struct label_total *value,
                          struct buffer *out);
/* Appends the argument of --where that selects it. */
void label_total_add_filter(const struct key_totals *key, const struct label_total *value,
                            struct buffer *out);
