/* Numbers put aside to be read back once, in order.
 *
 * JSON profiles keep their samples in parallel arrays, one after the other, so the first array has
 * to wait for the second. It waits packed, and past a few megabytes in an unnamed temporary file.
 * A zeroed spool is empty. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>

struct spool {
    uint64_t count; /* of numbers put */
    struct buffer packed;
    size_t taken; /* bytes of `packed` */
    FILE *file;   /* holds what came before `packed` */
    bool is_reading, stays_in_memory;
    int failure; /* an errno */
};

void spool_put(struct spool *spool, int64_t number);
/* Only once all are put, and at most `count` times. Gives 0 after a failure. */
int64_t spool_take(struct spool *spool);
/* False, with an error, if the temporary file failed. */
bool spool_check(const struct spool *spool, struct error *error);
/* Leaves it empty. */
void spool_release(struct spool *spool);
