/* The running counts of one snapshot by stack, and whether they show that a process restarted. */
#pragma once

#include "model/profile.h"

/* A sample's stack includes its labels, but for the size of its objects: where that is a mean, it
 * differs from one snapshot to the next. */
struct reading {
    uint32_t sample;
    uint32_t stack, sized_stack;
};

struct readings {
    const struct reading *first, *end;
    const int64_t *values; /* by sample */
};

static inline int64_t reading_count(const int64_t *values, const struct reading *reading) {
    return MAX(values[reading->sample], 0);
}

/* An id in `sets` that those label sets share which differ only in size. */
uint32_t readings_sizeless_labels(const struct profile *profile, uint32_t labels,
                                  struct intern_table *sets);

/* Sets the sums of these readings' stacks, and leaves the others. Returns their total. */
int64_t readings_sum(struct readings readings, int64_t *sums);

/* Of the cumulative types, whether a fall in this one can be trusted. */
bool readings_can_show_restart(const struct profile *profile, uint32_t type);
/* `old` and `new` are scratch, by stack. */
bool readings_have_fallen(struct readings before, struct readings after, int64_t *old,
                          int64_t *new);
