#include "workspace/perf_data/script.h"

#include "base/text.h"
#include "formats/io/file_stream.h"
#include "workspace/perf_data/binaries.h"
#include "workspace/perf_data/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMPLAINT_BYTES = 600 };

/* Once any field is chosen, perf prints a tracepoint's stack only if asked to. Its demangling drops
 * parameters, which would make overloads one function. */
static const char *const script_options[] = {"--header", "--fields=+pid,+period,+ip,+sym,+dso",
                                             "--show-lost-events", "--no-demangle", NULL};

static void explain_no_perf(const char *input, int failure, struct error *error) {
    struct buffer word = {0};
    text_add_shell_word(&word, span_of(input));
    error_format(error,
                 "perf script is to read this, but perf %s%s; install perf, or where it was "
                 "recorded run: perf script -i %s > perf.txt, and open perf.txt",
                 failure == ENOENT ? "is not installed" : "cannot be run: ",
                 failure == ENOENT ? "" : strerror(failure), buffer_text(&word));
    buffer_release(&word);
}

/* The start of what perf wrote to standard error, on one line. */
static void read_complaints(int fd, struct buffer *out) {
    char bytes[COMPLAINT_BYTES];
    const ssize_t count = pread(fd, bytes, sizeof bytes, 0);
    for (struct span rest = {bytes, count > 0 ? (size_t)count : 0}; rest.length;) {
        const struct span line = span_trim(span_take_until(&rest, '\n'));
        if (line.length) {
            buffer_separate(out, " ");
            buffer_add(out, line);
        }
    }
}

/* Perf's own failure explains more than whatever became of its partial output. */
static struct builder *judge(struct builder *builder, int status, int complaints_fd,
                             struct error *error) {
    struct buffer said = {0};
    read_complaints(complaints_fd, &said);
    /* perf may be a wrapper script, and a shell passes its child's signal on as a status. */
    const int ended_by = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    const bool was_stopped = !builder && (ended_by == SIGKILL || ended_by == SIGPIPE);
    if (status && !was_stopped) {
        error_format(error, "perf script %s %d%s%s",
                     WIFSIGNALED(status) ? "was ended by signal" : "failed with status",
                     WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                     said.length ? ": " : "", buffer_text(&said));
        builder_free(builder);
        builder = NULL;
    }
    if (builder)
        builder_metadata(builder)->format = builder_add_text(builder, "perf.data");
    if (builder && said.length)
        builder_note(builder, NOTE_WARNING, "perf script said: %s", buffer_text(&said));
    buffer_release(&said);
    return builder;
}

struct builder *perf_script_load(const char *input, const struct read_options *options,
                                 struct load_monitor *monitor, bool *lacks_perf,
                                 struct error *error) {
    /* A file, unlike a second pipe, never fills while the first is being read. */
    const int complaints_fd = memfd_create("perf-errors", MFD_CLOEXEC);
    int ends[2];
    if (complaints_fd < 0 || pipe2(ends, O_CLOEXEC) != 0) {
        error_format(error, "cannot run perf script: %s", strerror(errno));
        if (complaints_fd >= 0)
            close(complaints_fd);
        return NULL;
    }
    pid_t pid = 0;
    struct builder *builder = NULL;
    const int failure =
        perf_command_start("script", input, script_options, ends[1], complaints_fd, &pid);
    close(ends[1]);
    *lacks_perf = failure != 0;
    if (failure) {
        close(ends[0]);
        explain_no_perf(input, failure, error);
    } else {
        struct read_options as_text = *options;
        as_text.format = PERF_TEXT_FORMAT;
        builder = registry_read(file_stream_new(ends[0], monitor), &as_text, monitor, error);
        builder = judge(builder, perf_command_finish(pid, builder != NULL), complaints_fd, error);
    }
    close(complaints_fd);
    return builder ? perf_binaries_settle(builder, input) : NULL;
}
