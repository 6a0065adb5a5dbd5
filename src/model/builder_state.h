/* What builder.c and its two other parts share, and nobody else sees. */
#pragma once

#include "base/paths/table.h"
#include "model/join_tables.h"
#include "model/profile.h"

struct builder {
    struct profile *profile;
    struct path_table stacks;
    struct key_table children;
    struct join_tables joined;
    size_t next_combining;     /* at so many samples */
    size_t most_timed_samples; /* 0 for no limit */
};

/* A profile's columns are constant to all but the builder. */
#define APPEND(vector, type, ...)                                                                  \
    (VECTOR_RESERVE(vector, (vector).count + 1),                                                   \
     (void)(((type *)(vector).items)[(vector).count++] = (__VA_ARGS__)))
