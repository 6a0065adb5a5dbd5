/* The one pool of threads.
 *
 * It has a number of places, and a thread holds one while it computes; the main thread starts with
 * one. A thread gives its place up while it waits for input, so waiting never holds work back.
 * Threads are made when first needed, and take no asynchronous signals.
 *
 * Cancelling a task cancels the tasks that it started. Work notices through task_check, and waits
 * for input end at once. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

enum task_kind {
    TASK_SHARED,     /* its starter does it if no other thread has by the time it is needed */
    TASK_BACKGROUND, /* nobody waits for it, so it must get a thread */
    TASK_TIMER,      /* it all but only waits, and needs no place */
};

/* Start with {.run, .context, .kind}. It must stay where it is, and its starter must not end, until
 * it has been finished, withdrawn or stopped. It can then be started again. */
struct task {
    void (*run)(void *context);
    void *context;
    enum task_kind kind;

    /* The rest is the pool's. */
    enum { TASK_IDLE, TASK_QUEUED, TASK_RUNNING } state;
    struct task *parent, *next;
    atomic_bool is_cancelled;
    int cancel_fd;
};

/* How many threads may compute at once: at least one, and by default one for each processor. */
void pool_set_threads(size_t count);
size_t pool_threads(void);
/* How many parts to share out work that is worth so many: at least one, and one a thread at most.
 */
size_t pool_parts(size_t worth);

/* Calls `work` for each index below `count`, here and on whatever places are free. Cancelling
 * leaves none out. */
void pool_for_each(size_t count, void (*work)(void *context, size_t index), void *context);

/* The same for ranges of indexes, each long enough to be worth a call. */
void pool_for_ranges(size_t count, void (*work)(void *context, size_t first, size_t end),
                     void *context);

/* As allocate, for an array that is about to be filled. Its pages are asked for on every core and
 * many at a time, which takes half as long as a fault for each. */
__attribute__((returns_nonnull)) void *pool_allocate(size_t count, size_t size);

/* Between these two, which nest, the thread holds no place. The first returns a descriptor that can
 * be read once the current task is cancelled, or -1 outside a task. */
int pool_begin_wait(void);
void pool_end_wait(void);
/* Waits until `fd` (-1 for none) can be read, the time is up (-1 for never) or the current task is
 * cancelled. True in the first case. */
bool pool_wait_for(int fd, int timeout_ms);

/* Tasks get places in the order in which they were started. */
void task_start(struct task *task);
void task_cancel(struct task *task);
/* Takes the task back if it has not begun. */
bool task_withdraw(struct task *task);
/* Runs the task here if it has not begun, or else waits for it, first doing what it has shared
 * out. An idle one is left as it is. */
void task_finish(struct task *task);
/* Cancels it, and withdraws it or waits for it. */
void task_stop(struct task *task);

/* Of the task that this thread is running. */
bool task_is_cancelled(void);
/* False, with an error, if it is. */
bool task_check(struct error *error);
