/* A window on a stream, which readers parse in place.
 *
 * Any call that may read moves the window, and so ends the life of spans into it. When reading
 * fails the input acts as if it had ended, and keeps the cause in `failure`; the registry reports
 * that ahead of whatever the reader made of it. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "formats/io/load_monitor.h"
#include "formats/io/stream.h"

struct input {
    struct span unread;
    uint64_t offset;      /* of `unread` in the stream */
    uint64_t line_number; /* of the line last returned, from 1 */
    bool lacks_line_end;  /* that line was the last, and stopped without one */
    bool ended;           /* nothing follows `unread` */
    bool failed;
    struct error failure;

    struct load_monitor *watcher; /* if set, hears of progress before each read */

    struct stream *stream;
    struct read_ahead *ahead;
    struct buffer window;
    bool is_in_window; /* else `unread` lies in a block of the read-ahead */
    size_t scanned;    /* bytes of `unread` known to hold no line end */
    VECTOR(uint64_t) member_offsets;
    size_t members_passed;
};

/* Takes over the stream. */
struct input *input_new(struct stream *stream);
void input_free(struct input *input);

/* From here on, the pool reads ahead. */
void input_read_ahead(struct input *input, uint64_t file_bytes);
/* If all has been consumed, frees what was read ahead into, for a reader with much left to do. */
void input_release_if_done(struct input *input);

/* For a reader that is about to work alone, so that another core reads meanwhile. */
void input_fill_ahead(struct input *input);

/* Adds to `unread`; false at the end. */
bool input_more(struct input *input);
/* Reads until `unread` has `length` bytes; false if the input ends first. */
bool input_need(struct input *input, size_t length);

static inline void input_consume(struct input *input, size_t length) {
    input->unread.data += length;
    input->unread.length -= length;
    input->offset += length;
    input->scanned = 0;
}

static inline bool input_has_random_access(const struct input *input) {
    return input->stream->read_at != NULL;
}

/* With random access, appends bytes from any offset and moves nothing. False if some are lacking.
 */
bool input_read_at(const struct input *input, uint64_t offset, size_t length, struct buffer *bytes);

/* The next line, without its LF or CRLF; false at the end. The last line needs no line end. */
bool input_line(struct input *input, struct span *line);
/* The same, but false rather than read, so that earlier lines stay valid. */
bool input_buffered_line(struct input *input, struct span *line);

/* Whether `unread` starts where a further compressed member does. */
bool input_at_member(struct input *input);
