/* How much memory the program may count on. */
#pragma once

#include <stdint.h>

/* The least limit of the control groups that the process is in, as a container sets; UINT64_MAX if
 * none has one. `root` is "" but for tests. */
uint64_t memory_limit_of_container(const char *root);
