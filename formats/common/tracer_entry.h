/* One entry of a tracer's map: a key made of stacks and other values, and a number. */
#pragma once

#include "formats/reader.h"

#define TRACER_NO_VALUE "the last entry has no value, and is left out"

struct tracer_frame {
    struct frame frame;
    uint32_t stack; /* which of the key's stacks holds it */
};

/* Start with {.reader}. */
struct tracer_entry {
    struct reader *reader;
    VECTOR(struct tracer_frame) frames; /* leaf first */
    id_vector is_kernel;                /* by stack */
    bool is_in_stack;
    VECTOR(struct label) labels;
    id_vector path;
};

/* One frame of kind FRAME_KERNEL marks its whole stack. False if there are too many. */
bool tracer_entry_add_frame(struct tracer_entry *entry, struct frame frame);
/* Adds the label key1, key2 and so on. */
void tracer_entry_add_key(struct tracer_entry *entry, struct span text);
/* Adds the sample, with kernel stacks below user stacks, and clears the entry. */
bool tracer_entry_commit(struct tracer_entry *entry, uint32_t type, struct span value);
void tracer_entry_clear(struct tracer_entry *entry);

/* Ends the reading, whose outcome so far is `ok`, and releases the entry. */
bool tracer_entry_finish(struct tracer_entry *entry, bool ok);

/* Whether the text is a whole number, of any size or sign. */
bool tracer_is_value(struct span text);
