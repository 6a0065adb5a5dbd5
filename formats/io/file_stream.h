#pragma once

#include "formats/io/load_monitor.h"
#include "formats/io/stream.h"

/* A file, a pipe or, for "-", standard input. NULL if it cannot be opened. */
struct stream *file_stream_open(const char *path, struct load_monitor *monitor,
                                struct error *error);
/* Takes over `fd`. */
struct stream *file_stream_new(int fd, struct load_monitor *monitor);
