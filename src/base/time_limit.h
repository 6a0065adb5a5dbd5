/* Stops a computation that has no place where it could look at a clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False if `work` was abandoned, after `limit_ns` of this thread's processor time. That can happen
 * at any instruction, so it must not allocate or take a lock. Where the system has no timer to
 * give, it runs to its end. */
bool run_within(int64_t limit_ns, void (*work)(void *context), void *context);
