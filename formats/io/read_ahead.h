/* Reads and decompresses a stream on the pool, handing over whole blocks. While the pool has no
 * place free, the taker reads them itself. */
#pragma once

#include "formats/io/stream.h"

/* This many bytes before each block are the receiver's to write, to join on what it has left. */
enum { READ_AHEAD_MARGIN = 64 << 10 };

struct read_block {
    char *bytes;
    ssize_t length; /* as a stream's read returns it */
    bool began_member;
};

/* The stream is borrowed, and must never wait for long. */
struct read_ahead *read_ahead_start(struct stream *stream, size_t most_block_bytes);
/* A block stays valid until the next but one is taken. */
struct read_block read_ahead_take(struct read_ahead *ahead, struct error *error);
/* Fills the free blocks now, and not only once they are nearly needed. */
void read_ahead_fill(struct read_ahead *ahead);
void read_ahead_stop(struct read_ahead *ahead);
