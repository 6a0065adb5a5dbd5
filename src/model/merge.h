/* Adding one profile to another. */
#pragma once

#include "model/profile.h"

struct merge_options {
    /* A label for every added sample, if the key is not NULL. */
    const char *label_key, *label_text;
    /* Makes the added profile one snapshot of a series, unless it is a series already. */
    bool as_snapshot;
    int64_t snapshot_time_ns;
    /* If set, gives the frames (root first, in `into`) that stand for one frame of the added
     * profile. `frame` is already expressed in the strings and mappings of `into`. */
    void (*rewrite_frame)(void *context, struct profile *into, struct frame frame,
                          id_vector *frames);
    void *context;
};

/* Adds `from` to `into`. Into a new profile, this copies. Otherwise only the sample types that both
 * have by name are kept, with a warning about the rest, each in the finer of its two units.
 * After a failure for types that do not agree, `into` is unchanged. */
bool profile_merge(struct profile *into, const struct profile *from,
                   const struct merge_options *options, struct error *error);

struct profile *profile_copy(const struct profile *profile);

/* How one sample type's values become another's. */
struct conversion {
    int64_t factors[2]; /* what the values of each must be multiplied by */
    const char *unit;   /* borrowed from one of them */
    unsigned places;
};

/* Finds the finest common measure of two types; false if their units do not convert. */
bool conversion_find(const char *const units[2], const unsigned places[2],
                     struct conversion *conversion);
