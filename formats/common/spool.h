/* Numbers and bytes put aside to be read back once, in order.
 *
 * Some formats give samples before what explains them, or as arrays one after the other. They wait
 * packed, and past a few megabytes in an unnamed temporary file. A zeroed spool is empty. */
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
void spool_put_bytes(struct spool *spool, struct span bytes);
/* Replaces what `bytes` holds. */
void spool_take_bytes(struct spool *spool, struct buffer *bytes);
/* False, with an error, if the temporary file failed. */
bool spool_check(const struct spool *spool, struct error *error);
/* Leaves it empty. */
void spool_release(struct spool *spool);
