/* Text as other systems save it, turned into UTF-8 with LF line ends. */
#pragma once

#include "formats/io/input.h"

/* "UTF-16LE", "UTF-16BE", "UTF-32LE" or "UTF-32BE" if `head` looks so, with or without a byte order
 * mark; else NULL. */
const char *encoding_detect(struct span head);
/* Takes over `encoded`. */
struct stream *transcode_stream_new(struct input *encoded, const char *encoding);

/* Whether `head` is text whose first line ends in CR alone. */
bool has_cr_line_ends(struct span head);
/* Turns CR and CRLF into LF. Takes over `text`. */
struct stream *cr_to_lf_stream_new(struct input *text);

/* All of the above for a small file in memory, whose lines are added to `text`. */
bool transcode_text(struct span bytes, struct buffer *text, struct error *error);
