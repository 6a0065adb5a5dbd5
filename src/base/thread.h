#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread that takes no asynchronous signals. If it cannot, memory has run out. */
pthread_t thread_start(void *(*run)(void *argument), void *argument);

/* Runs `work` for half 0 and half 1, at once unless threads are limited to one. */
void thread_share(void (*work)(void *context, unsigned half), void *context);
/* Before any thread starts. */
void thread_set_single(bool is_single);
