/* Work that the key thread hands to the pool, and hears the end of through a descriptor. */
#pragma once

#include "base/pool.h"

/* Start with {.run, .context, .wake_fd}, an eventfd. */
struct job {
    void (*run)(void *context);
    void *context;
    int wake_fd;
    bool is_out; /* from starting it until it is taken */
    atomic_bool has_ended;
    struct task task;
};

void job_start(struct job *job);
/* It will end soon, and must still be taken. */
void job_cancel(struct job *job);
/* True, once, when it has ended; what it wrote is then the caller's. Never waits for the work. */
bool job_take(struct job *job);
/* Cancels it and waits for it. */
void job_stop(struct job *job);
