/* Runs a program, and writes to descriptor 3 the microseconds from its start to its end. A shell
 * that timed it would add its own forking and redirecting, a tenth of an everyday profile's time.
 *
 *   bench_time PROGRAM [ARGUMENT]... */
#include "base/timestamp.h"

#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESULT_FD = 3 };

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: bench_time PROGRAM [ARGUMENT]... 3>RESULT\n", stderr);
        return 2;
    }
    pid_t child = 0;
    int status = 0;
    const int64_t start_ns = monotonic_ns();
    const int cause = posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ);
    if (cause) {
        fprintf(stderr, "bench_time: %s: %s\n", argv[1], strerror(cause));
        return 2;
    }
    if (waitpid(child, &status, 0) != child || status != 0)
        return 1;
    const int64_t took_ns = monotonic_ns() - start_ns;
    return dprintf(RESULT_FD, "%" PRId64 "\n", took_ns / NANOSECONDS_PER_MICROSECOND) < 0;
}
