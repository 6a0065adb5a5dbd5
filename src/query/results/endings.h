/* How each sample's stack ends, which is all that decides whom its cost is charged to. Only a
 * filter that removes frames changes that. */
#pragma once

#include "query/filtered_run.h"

/* A way in which stacks leave the user's code for good. */
struct exit {
    uint32_t own, callee; /* the last row of the user's, and the one after that */
    enum origin origin;   /* of the function that was running */
};

struct ending {
    uint32_t row;  /* the last that is shown, or 0 */
    uint32_t exit; /* 0 for none */
};

/* A zeroed one is empty. */
struct endings {
    struct ending *of_sample;  /* for the samples of the entries */
    VECTOR(struct exit) exits; /* one may be there several times */
};

/* `origins` are by row: ORIGIN_COUNT for what is no function. */
struct endings endings_find(const struct filtered_run *filtered, const uint8_t *origins);
/* The same from those of every sample before the run's hidden frames were, which is quicker. */
struct endings endings_amend(const struct endings *earlier, const struct filtered_run *filtered,
                             const uint8_t *origins, uint32_t row_count);
void endings_release(struct endings *endings);

/* Of some entries, and which of them is the first of the heaviest. */
struct charge {
    int64_t total, size, heaviest;
    uint32_t entry;
};

/* By row and then by exit, for the caller to free. */
struct charge *endings_charge(const struct endings *endings, const struct filtered_run *filtered,
                              uint32_t row_count);
