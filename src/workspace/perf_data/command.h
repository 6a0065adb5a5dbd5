/* Runs the perf program on a recording. */
#pragma once

#include "base/buffer.h"

#include <sys/types.h>

/* `options` ends with NULL. Returns 0 or an errno. */
int perf_command_start(const char *subcommand, const char *input, const char *const *options,
                       int out_fd, int complaints_fd, pid_t *pid);
/* Waits for perf to end, or ends it. Returns its wait status. */
int perf_command_finish(pid_t pid, bool is_wanted);

/* Appends what a subcommand prints, if it succeeds. For short answers. */
void perf_command_ask(const char *subcommand, const char *input, struct buffer *answer);
