/* The running counts of snapshots by stack: whether they show that a process restarted, and what
 * each adds. */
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
/* The same. Sets `is_leaving`, by sample of `before`, for stacks that `after` lacks; and `is_low`,
 * by sample of `after`, for those that `before` lacks or has more of. Returns whether any stack
 * has fallen or left. */
bool readings_mark_turns(struct readings before, struct readings after, int64_t *old, int64_t *new,
                         bool *is_leaving, bool *is_low);

/* By stack and by sized stack, a process's latest reading; and the same as the next snapshot pays
 * it off. */
struct reading_tallies {
    int64_t *stacks, *sized_stacks;
    int64_t *owed, *sized_owed;
};

struct reading_tallies reading_tallies_new(size_t stack_count, size_t sized_stack_count);
/* For the stacks of a process that is about to begin. */
void reading_tallies_clear(const struct reading_tallies *tallies, struct readings process);
void reading_tallies_release(struct reading_tallies *tallies);

/* Turns the running counts of a process's next snapshot into what it adds. No stack's may have
 * fallen. `values` are the snapshot's. */
void readings_subtract_earlier(struct readings snapshot, int64_t *values,
                               const struct reading_tallies *tallies);
