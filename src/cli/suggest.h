/* The word that was probably meant. */
#pragma once

#include "base/span.h"

/* Start with {.typed}. */
struct suggestion {
    struct span typed;
    const char *prefix, *word; /* NULL while nothing is near */
    size_t distance;
};

/* Borrows both. Of words that are equally near, the first stays. */
void suggestion_consider(struct suggestion *suggestion, const char *prefix, const char *word);
