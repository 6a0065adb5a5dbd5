/* Finds the nearest number of an array that is below a bound, in logarithmic time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MINIMA_LEVELS = 8 };

/* Level 0 is the array. Each further one has the least of every few numbers of the one before. */
struct minima {
    uint32_t *levels[MINIMA_LEVELS];
    size_t counts[MINIMA_LEVELS];
};

/* Takes over the numbers. The first and the last must be below any bound that is asked for. */
struct minima minima_new(uint32_t *numbers, size_t count);
void minima_release(struct minima *minima);

/* The place of the first one from `from` on, and of the last one up to `from`. */
size_t minima_next(const struct minima *minima, size_t from, uint32_t bound);
size_t minima_previous(const struct minima *minima, size_t from, uint32_t bound);
