/* The inside of an edition, for the files that make it and abridge it. */
#pragma once

#include "model/history/history.h"

struct edition {
    struct fuller_profile fuller;
    VECTOR(struct history_page *) pages; /* one for each snapshot */
    id_vector turns;                     /* each page's low and leaving samples, in order */
    size_t *turn_starts;                 /* by page, and then their end */
    struct history_row *rows;            /* with the overview's nodes */
    size_t row_count;
    uint32_t stack_count;
    struct snapshot *snapshots; /* before differencing */
};

/* As a fuller profile's `abridge`. */
struct builder *edition_abridge(struct fuller_profile *fuller, const struct profile *overview,
                                const bool *ends_part, uint32_t only_type);
