/* Threads as the kernel has them. Only the pool starts any. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How many processors this process may run on. */
size_t thread_processors(void);

/* Starts a thread that nobody waits for, and that leaves the terminal's signals to the others. */
bool thread_start(void (*run)(void));
