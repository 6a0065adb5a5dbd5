/* What a log collector or a mail program puts before each line, such as a time or a container's
 * name. It is a fixed number of words, whose shape is learnt from one line. */
#pragma once

#include "formats/io/input.h"

enum { LOG_PREFIX_MOST_WORDS = 12 };

#define SYSLOG_TAB "#011"

/* A zeroed one fits no line. */
struct log_prefix {
    size_t words;
    char marks[LOG_PREFIX_MOST_WORDS]; /* what kind of word each is */
};

/* `sample` is all of one line's prefix. */
struct log_prefix log_prefix_learn(struct span sample);

/* Takes the prefix and one blank off the line, and sets `writer` to the words that say who wrote
 * it, which are all but times and punctuation. False, leaving the line, if it has no such prefix.
 */
bool log_prefix_take(const struct log_prefix *prefix, struct span *line, struct buffer *writer);

enum log_writers { NO_LOG, ONE_WRITER, SEVERAL_WRITERS };

/* NO_LOG unless all lines of `head`, but for a title, stand behind a well-known prefix. */
enum log_writers log_writers_of(struct span head);
/* Takes over a log of one writer, and gives its lines as they were written. */
struct stream *unprefixed_stream_new(struct input *log);
