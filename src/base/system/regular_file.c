#include "base/system/regular_file.h"

#include "base/memory.h"
#include "base/timestamp.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_size(uint64_t max_bytes, struct error *error) {
    return error_set(error, "larger than %s", quantity_format((double)max_bytes, "bytes").text);
}

/* `result` is that of the stat call that filled `status`. */
static bool is_acceptable(int result, const struct stat *status, uint64_t max_bytes,
                          struct error *error) {
    if (result != 0)
        return error_set(error, "%s", strerror(errno));
    if (!S_ISREG(status->st_mode))
        return error_set(error, "not a regular file");
    return (uint64_t)status->st_size <= max_bytes || refuse_size(max_bytes, error);
}

bool regular_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

int64_t regular_file_time_ns(const struct stat *status) {
    const int64_t seconds =
        MAX(0, MIN(status->st_mtim.tv_sec, INT64_MAX / NANOSECONDS_PER_SECOND - 1));
    return seconds * NANOSECONDS_PER_SECOND + status->st_mtim.tv_nsec;
}

int64_t regular_file_changed_ns(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? regular_file_time_ns(&status) : 0;
}

int regular_file_open(const char *path, uint64_t max_bytes, struct error *error) {
    struct stat status;
    if (!is_acceptable(stat(path, &status), &status, max_bytes, error))
        return -1;
    /* The path may have been replaced since, hence the flags and the second look. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        error_format(error, "%s", strerror(errno));
        return -1;
    }
    if (!is_acceptable(fstat(descriptor, &status), &status, max_bytes, error)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/* Stops at the size the file had when opened. The kernel's own files claim to be regular and empty,
 * and reading some of them never ends or consumes what is read. */
static bool read_all(int descriptor, uint64_t max_bytes, struct buffer *contents,
                     struct error *error) {
    struct stat status;
    if (!is_acceptable(fstat(descriptor, &status), &status, max_bytes, error))
        return false;
    const size_t size = (size_t)status.st_size;
    char *const bytes = buffer_reserve(contents, size);
    size_t filled = 0;
    while (filled < size) {
        const ssize_t length = read(descriptor, bytes + filled, size - filled);
        if (length == 0)
            break;
        if (length > 0) {
            filled += (size_t)length;
        } else if (errno != EINTR) {
            buffer_set_length(contents, contents->length);
            return error_set(error, "%s", strerror(errno));
        }
    }
    buffer_set_length(contents, contents->length + filled);
    return true;
}

bool regular_file_read(const char *path, uint64_t max_bytes, struct buffer *contents,
                       struct error *error) {
    const int descriptor = regular_file_open(path, max_bytes, error);
    if (descriptor < 0)
        return false;
    const bool ok = read_all(descriptor, max_bytes, contents, error);
    close(descriptor);
    return ok;
}
