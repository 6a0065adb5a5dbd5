#include "formats/io/file_stream.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/system/regular_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

/* Changes made over a network file system raise no event, so a followed file is also polled. */
enum { FOLLOW_POLL_MS = 2000, PIPE_BYTES = 1 << 20, MOST_HELD_BYTES = 64 << 10 };

struct file_stream {
    struct stream stream;
    struct load_monitor *monitor;
    int fd;
    int change_fd;       /* inotify, when following */
    char *followed_path; /* NULL for standard input */
    bool is_inside_line;
    bool is_regular;
    off_t size_at_open;
    char *held_bytes;
    struct stream *held; /* all of a small file, or NULL */
};

static int pause_reading(struct load_monitor *monitor) {
    return monitor->on_pause ? monitor->on_pause(monitor) : -1;
}

static bool check_not_shrunk(const struct file_stream *self, struct error *error) {
    struct stat status;
    if (self->held || fstat(self->fd, &status) != 0 || status.st_size >= self->size_at_open)
        return true;
    return error_set(error, "the file shrank from %jd to %jd bytes while it was being read",
                     (intmax_t)self->size_at_open, (intmax_t)status.st_size);
}

static void watch_file(const struct file_stream *self) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", self->fd);
    inotify_add_watch(self->change_fd, path, IN_MODIFY);
}

/* At the end of a followed file: whether it has been emptied, or another has taken its name.
 * Reading then goes on from the start of that. */
static bool starts_again(struct file_stream *self) {
    struct stat held;
    struct stat named;
    if (fstat(self->fd, &held) != 0)
        return false;
    if (held.st_size < lseek(self->fd, 0, SEEK_CUR))
        return lseek(self->fd, 0, SEEK_SET) == 0;
    /* Until the new file has something, a writer may still be busy with the old. */
    if (held.st_size > lseek(self->fd, 0, SEEK_CUR) || !self->followed_path ||
        stat(self->followed_path, &named) != 0 || !S_ISREG(named.st_mode) || !named.st_size ||
        (named.st_dev == held.st_dev && named.st_ino == held.st_ino))
        return false;
    const int fd = open(self->followed_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    dup3(fd, self->fd, O_CLOEXEC);
    close(fd);
    watch_file(self);
    return true;
}

static void wait_for_change(const struct file_stream *self, int timeout_ms) {
    char events[4096];
    if (pool_wait_for(self->change_fd, timeout_ms < 0 ? FOLLOW_POLL_MS : timeout_ms))
        while (read(self->change_fd, events, sizeof events) > 0)
            continue;
}

static ssize_t read_file(struct stream *stream, char *bytes, size_t capacity, struct error *error) {
    struct file_stream *self = (struct file_stream *)stream;
    struct load_monitor *monitor = self->monitor;
    while (task_check(error)) {
        const int timeout_ms = monitor->is_prompt ? -1 : pause_reading(monitor);
        if (!self->is_regular && !pool_wait_for(self->fd, timeout_ms))
            continue;
        const ssize_t count = self->held ? self->held->read(self->held, bytes, capacity, error)
                                         : read(self->fd, bytes, capacity);
        if (count > 0) {
            monitor->bytes_read += (uint64_t)count;
            self->is_inside_line = bytes[count - 1] != '\n';
            return count;
        }
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (count < 0) {
            error_format(error, "cannot read: %s", strerror(errno));
            break;
        }
        if (!self->is_regular || !monitor->follow)
            return !self->is_regular || check_not_shrunk(self, error) ? 0 : -1;
        if (!starts_again(self)) {
            wait_for_change(self, timeout_ms);
        } else if (self->is_inside_line) {
            /* Else the unfinished line would become part of the next. */
            self->is_inside_line = false;
            bytes[0] = '\n';
            return 1;
        }
    }
    return -1;
}

static size_t read_file_at(const struct stream *stream, uint64_t offset, char *bytes,
                           size_t capacity) {
    const struct file_stream *self = (const struct file_stream *)stream;
    if (self->held)
        return self->held->read_at(self->held, offset, bytes, capacity);
    const ssize_t count = offset <= INT64_MAX ? pread(self->fd, bytes, capacity, (off_t)offset) : 0;
    return count > 0 ? (size_t)count : 0;
}

/* One system call then serves for four, which shows in a folder of small files. A file that is not
 * of its stated size is read in the usual way. */
static void hold_if_small(struct file_stream *self) {
    const size_t size = (size_t)self->size_at_open;
    if (!self->monitor->is_prompt || !size || size > MOST_HELD_BYTES)
        return;
    self->held_bytes = allocate(size + 1, 1);
    if (read_file_at(&self->stream, 0, self->held_bytes, size + 1) == size)
        self->held = memory_stream_new((struct span){self->held_bytes, size});
}

static void free_file(struct stream *stream) {
    struct file_stream *self = (struct file_stream *)stream;
    self->monitor->is_prompt = self->monitor->is_live = false;
    if (self->change_fd >= 0)
        close(self->change_fd);
    close(self->fd);
    free(self->followed_path);
    if (self->held)
        self->held->free(self->held);
    free(self->held_bytes);
    free(self);
}

static struct file_stream *start_stream(int fd, struct load_monitor *monitor) {
    struct stat status;
    const bool is_regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    struct file_stream *self = allocate(1, sizeof *self);
    *self = (struct file_stream){
        .stream = {.read = read_file,
                   .read_at = is_regular ? read_file_at : NULL,
                   .free = free_file,
                   .written_ns = is_regular ? regular_file_time_ns(&status) : 0},
        .monitor = monitor,
        .fd = fd,
        .change_fd = is_regular && monitor->follow ? inotify_init1(IN_CLOEXEC | IN_NONBLOCK) : -1,
        .is_regular = is_regular,
        .size_at_open = is_regular ? status.st_size : 0,
    };
    if (self->change_fd >= 0)
        watch_file(self);
    if (!is_regular)
        fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES); /* fewer switches to the producer, if allowed */
    monitor->is_prompt = is_regular && !monitor->follow;
    monitor->is_live = !monitor->is_prompt;
    monitor->source_fd = fd;
    monitor->bytes_read = 0;
    monitor->bytes_expected = monitor->is_prompt ? (uint64_t)status.st_size : 0;
    return self;
}

struct stream *file_stream_new(int fd, struct load_monitor *monitor) {
    struct file_stream *self = start_stream(fd, monitor);
    if (lseek(fd, 0, SEEK_CUR) != 0)
        self->stream.read_at = NULL;
    return &self->stream;
}

struct stream *file_stream_open(const char *path, struct load_monitor *monitor,
                                struct error *error) {
    const bool is_standard = strcmp(path, "-") == 0;
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer beyond cancelling. */
    const int fd = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        error_format(error, "cannot open: %s", strerror(errno));
        return NULL;
    }
    if (is_standard)
        return file_stream_new(fd, monitor);
    struct file_stream *self = start_stream(fd, monitor);
    if (monitor->follow)
        self->followed_path = string_copy(path);
    hold_if_small(self);
    return &self->stream;
}
