/* Steps that must be done in order, by whichever thread is free. Its owner posts them and may run
 * some way ahead, so that neither side waits each time the other is briefly slow. */
#pragma once

#include "base/pool.h"

#include <pthread.h>

struct relay {
    void (*step)(void *context, size_t number); /* from 0 */
    void *context;
    struct task task; /* does what has been posted and ends, so that it never holds a place idle */
    pthread_mutex_t lock;
    pthread_cond_t has_advanced;
    size_t posted, done;
    bool is_working;
};

/* It stays where it is from here on. */
void relay_start(struct relay *relay, void (*step)(void *context, size_t number), void *context);
void relay_post(struct relay *relay);
/* Returns once so many steps are done, doing them here if no other thread has begun to. */
void relay_await(struct relay *relay, size_t count);
/* Steps that have not begun may be left undone. */
void relay_stop(struct relay *relay);
