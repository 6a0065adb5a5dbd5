#pragma once

#include <pthread.h>

/* Starts a thread that takes no asynchronous signals. If it cannot, memory has run out. */
pthread_t thread_start(void *(*run)(void *argument), void *argument);
