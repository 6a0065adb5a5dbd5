/* Frees things on the pool, in the order given. Handing memory back to the kernel can take several
 * times as long as a key may. */
#pragma once

#include "base/pool.h"
#include "base/vector.h"

#include <pthread.h>

struct discard {
    void (*release)(void *item);
    void *item;
};
typedef VECTOR(struct discard) discard_vector;

/* Start with NO_DISCARDS. Only one thread may add to it. */
struct discards {
    struct task task;
    pthread_mutex_t lock; /* of the rest */
    discard_vector waiting;
    bool is_emptying;
};
#define NO_DISCARDS                                                                                \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* An item that is NULL is left out. */
void discards_add(struct discards *discards, void (*release)(void *item), void *item);
/* Returns once all have been freed. */
void discards_finish(struct discards *discards);
