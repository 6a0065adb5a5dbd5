/* A filter as the user wrote it. */
#pragma once

#include "base/vector.h"

/* In the order in which they apply. */
enum filter_kind {
    FILTER_FOCUS,
    FILTER_IGNORE,
    FILTER_HIDE,
    FILTER_SHOW,
    FILTER_SHOW_FROM,
    FILTER_PRUNE_FROM,
    FILTER_WHERE,
    FILTER_WHERE_NOT,
};

enum { FILTER_NAME_BYTES = 12 };
/* By kind. Arrays rather than pointers, so that a constant table can name them. */
extern const char filter_names[][FILTER_NAME_BYTES];

struct filter {
    enum filter_kind kind;
    char *text;
};
typedef VECTOR(struct filter) filter_vector;
