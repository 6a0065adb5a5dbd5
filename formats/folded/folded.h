/* The reading of folded stacks, which dialects of them share. */
#pragma once

#include "formats/reader.h"

struct folded_dialect {
    /* As in struct text_stacks; the context is the reader. */
    uint32_t (*make_frame)(void *reader, struct span text);
    bool counts_samples; /* else the weights' unit is unknown */
    /* Value columns: 1, 2, or 0 for two only if every line has two. */
    unsigned columns;
};

bool folded_read(struct reader *reader, const struct folded_dialect *dialect);

/* A frame of ordinary folded stacks: the text is its name, and marks such as _[k] give its kind. */
uint32_t folded_plain_frame(void *reader, struct span text);
