/* Pairs the namesakes of one file before and after an edit, by where they stand in it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NO_PARTNER SIZE_MAX

/* Two spots can be one function if they agree in `at` or in `mark`. */
struct spot {
    int32_t at;   /* a line, or a closure's number */
    int32_t mark; /* what a move leaves as it was, such as a column; 0 if nothing is known */
};

/* Both lists are in order. Gives each spot of `after` the index of its partner, or NO_PARTNER.
 * Pairs keep their order, and neighbours that moved by the same distance are preferred. */
void spots_line_up(const struct spot *before, size_t before_count, const struct spot *after,
                   size_t after_count, size_t *partners);
