/* Sources of bytes, which stack: a file, then decompression, then a change of encoding. */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <sys/types.h>

struct stream {
    /* The count of bytes read, 0 at the end, or -1 with `error` set. Waits only if it has none. */
    ssize_t (*read)(struct stream *stream, char *bytes, size_t capacity, struct error *error);
    /* Reads from any offset and moves nothing, even while another thread is in `read`. The count
     * of bytes read, or 0 at the end or on failure. NULL where bytes come only once. */
    size_t (*read_at)(const struct stream *stream, uint64_t offset, char *bytes, size_t capacity);
    /* Frees the stream and what it reads from. */
    void (*free)(struct stream *stream);
    /* Set by a read whose bytes begin a further compressed member. */
    bool began_member;
    int64_t written_ns; /* when a regular file was last changed; else 0 */
};

/* The bytes must outlive the stream. */
struct stream *memory_stream_new(struct span bytes);
