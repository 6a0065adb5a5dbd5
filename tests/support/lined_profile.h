/* Small pprof files whose frames have lines, all in one source file. */
#pragma once

#include <stdint.h>

/* Saves a profile in the scratch folder. Each line of `stacks` is a weight and then NAME:LINE
 * frames, root first; a name that starts with + is inlined, and NAME:LINE:START has its own first
 * line. */
void write_lined_profile(const char *name, const char *file, int32_t start_line,
                         const char *stacks);
