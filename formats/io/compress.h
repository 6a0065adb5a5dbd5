/* Compression of what is written. */
#pragma once

#include <stdio.h>

/* A stream that writes to `fd`, compressed if `path` ends in .gz, .zst or .lz4. Closing it
 * finishes the data and leaves `fd` open. */
FILE *compress_open(int fd, const char *path);
