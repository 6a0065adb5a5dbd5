/* A dump of threads' stacks, in which each thread is one sample. */
#pragma once

#include "formats/reader.h"

/* Start with thread_dump_begin. */
struct thread_dump {
    struct reader *reader;
    VECTOR(struct frame) frames; /* of the thread being read, leaf first */
    VECTOR(struct label) labels;
    id_vector path;
};

struct thread_dump thread_dump_begin(struct reader *reader);
/* An empty text adds none. */
void thread_dump_add_label(struct thread_dump *dump, const char *key, struct span text);
/* False if there are too many. */
bool thread_dump_add_frame(struct thread_dump *dump, struct frame frame);
/* Says that the producer left out the callers of the frames so far. */
bool thread_dump_truncate(struct thread_dump *dump);
/* Adds the thread's sample, unless it has no frames. */
bool thread_dump_end_thread(struct thread_dump *dump);
/* Ends the reading, whose outcome so far is `ok`. `example` is a frame, for when none was read. */
bool thread_dump_finish(struct thread_dump *dump, bool ok, const char *example);

/* Takes "#3" off the front of a frame's line. */
bool thread_dump_take_number(struct span *rest, uint64_t *number);

/* Whether one of the lines of `head`, trimmed, is wanted. A dump may follow a long log. */
bool thread_dump_has_line(struct span head, bool is_whole, bool (*is_wanted)(struct span line));
