/* Opening a path that a profile names. Such a path may lead anywhere, so only regular files within
 * a size limit are opened: a FIFO would block, and merely opening a device can have effects.
 * Errors give the cause alone; the caller adds the path. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Follows symbolic links, as the two below do. Opens nothing. */
bool regular_file_exists(const char *path);

/* When it was last written, since the epoch; 0 if it is no regular file. */
int64_t regular_file_changed_ns(const char *path);
/* The same of one that has been looked at. */
struct stat;
int64_t regular_file_time_ns(const struct stat *status);

/* A descriptor for reading, which the caller closes, or -1. */
int regular_file_open(const char *path, uint64_t max_bytes, struct error *error);

/* Appends the whole file to `contents`, or nothing on failure. */
bool regular_file_read(const char *path, uint64_t max_bytes, struct buffer *contents,
                       struct error *error);
