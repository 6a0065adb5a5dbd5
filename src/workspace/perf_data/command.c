#include "workspace/perf_data/command.h"

#include "base/pool.h"
#include "base/vector.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_POLL_MS = 2 };

/* Perf leads a process group, so that its addr2line ends with it. */
int perf_command_start(const char *subcommand, const char *input, const char *const *options,
                       int out_fd, int complaints_fd, pid_t *pid) {
    string_vector arguments = {0};
    VECTOR_PUSH(arguments, string_copy("perf"));
    VECTOR_PUSH(arguments, string_copy(subcommand));
    VECTOR_PUSH(arguments, string_format("--input=%s", input));
    for (; *options; options++)
        VECTOR_PUSH(arguments, string_copy(*options));
    VECTOR_PUSH(arguments, NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, out_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, complaints_fd, STDERR_FILENO);
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    const int failure = posix_spawnp(pid, "perf", &files, &attributes, arguments.items, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    string_vector_release(&arguments);
    return failure;
}

int perf_command_finish(pid_t pid, bool is_wanted) {
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        if (!is_wanted || task_is_cancelled())
            kill(-pid, SIGKILL);
        pool_wait_for(-1, EXIT_POLL_MS);
    }
    return status;
}

void perf_command_ask(const char *subcommand, const char *input, struct buffer *answer) {
    const int out_fd = memfd_create("perf-answer", MFD_CLOEXEC);
    const int null_fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pid_t pid = 0;
    if (out_fd >= 0 && null_fd >= 0 &&
        perf_command_start(subcommand, input, (const char *const[]){NULL}, out_fd, null_fd, &pid) ==
            0 &&
        perf_command_finish(pid, true) == 0) {
        char bytes[BUFSIZ];
        off_t offset = 0;
        for (ssize_t count; (count = pread(out_fd, bytes, sizeof bytes, offset)) > 0;
             offset += count)
            buffer_add(answer, (struct span){bytes, (size_t)count});
    }
    if (out_fd >= 0)
        close(out_fd);
    if (null_fd >= 0)
        close(null_fd);
}
