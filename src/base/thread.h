/* Threads as the kernel has them. Only the pool starts any. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How many processors this process may run on. */
size_t thread_processors(void);

/* From now on, the caller all but always displaces threads that start later when it wakes, and
 * keeps its processor for as long as a key takes. No share changes. Linux before 6.12 ignores it.
 */
void thread_favour_caller(void);

/* Starts a thread that nobody waits for, and that leaves the terminal's signals to the others. */
bool thread_start(void (*run)(void));
