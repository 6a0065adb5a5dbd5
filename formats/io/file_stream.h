#pragma once

#include "formats/io/stream.h"
#include "formats/io/watch.h"

/* A file, a pipe or, for "-", standard input. NULL if it cannot be opened. */
struct stream *file_stream_open(const char *path, struct watch *watch, struct error *error);
/* Takes over `fd`. */
struct stream *file_stream_new(int fd, struct watch *watch);
