/* Adds one profile to another that is being built. The result depends on the order of the joins
 * alone, not on when or where each part was filled. */
#pragma once

#include "model/builder.h"

struct join_options {
    /* A label for every added sample, if the key is not NULL. */
    const char *label_key, *label_text;
    bool names_warnings; /* they are to say which of several inputs they are about */
    /* Makes the added profile one snapshot of a series, unless it is a series already. */
    bool as_snapshot;
    int64_t snapshot_time_ns;
    /* If set, gives the frames (root first, in `into`) that stand for one frame of the added
     * profile. `frame` is already expressed in the strings and mappings of `into`. */
    void (*rewrite_frame)(void *context, struct builder *into, struct frame frame,
                          id_vector *frames);
    /* If set, gives what stands for a mapping, likewise. */
    struct mapping (*rewrite_mapping)(void *context, struct builder *into, struct mapping mapping);
    void *context;
};

/* Into a new builder, this copies. Otherwise only the sample types that both have are kept, with a
 * warning about the rest, each in the finer of its two units. It adds all of `from`, or fails and
 * leaves `into` as it was. */
bool builder_join(struct builder *into, const struct profile *from,
                  const struct join_options *options, struct error *error);

struct builder *builder_copy(const struct profile *profile);
