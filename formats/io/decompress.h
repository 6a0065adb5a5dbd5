/* gzip, zstd and lz4 frames, in any sequence. */
#pragma once

#include "formats/io/input.h"

enum { COMPRESSION_MAGIC_BYTES = 4 };

/* The name of the compression that `head` starts with, or NULL. */
const char *compression_detect(struct span head);

/* Takes over `packed`. */
struct stream *decompress_stream_new(struct input *packed);
