#include "query/chart/minima.h"

#include "base/memory.h"

enum { FAN = 16 }; /* a cache line; its power MINIMA_LEVELS is more than a profile's samples */

struct minima minima_new(uint32_t *numbers, size_t count) {
    struct minima minima = {.counts = {count}};
    minima.levels[0] = numbers;
    for (size_t level = 1; level < MINIMA_LEVELS; level++) {
        const size_t below = minima.counts[level - 1];
        minima.counts[level] = (below + FAN - 1) / FAN;
        uint32_t *least = minima.levels[level] = allocate(minima.counts[level], sizeof *least);
        for (size_t i = 0; i < below; i++) {
            const uint32_t number = minima.levels[level - 1][i];
            least[i / FAN] = i % FAN ? MIN(least[i / FAN], number) : number;
        }
    }
    return minima;
}

void minima_release(struct minima *minima) {
    for (size_t level = 0; level < MINIMA_LEVELS; level++)
        free(minima->levels[level]);
    *minima = (struct minima){0};
}

size_t minima_next(const struct minima *minima, size_t from, uint32_t bound) {
    size_t level = 0;
    while (minima->levels[level][from] >= bound) {
        if (++from % FAN == 0) {
            from /= FAN;
            level++;
        }
    }
    while (level--)
        for (from *= FAN; minima->levels[level][from] >= bound;)
            from++;
    return from;
}

size_t minima_previous(const struct minima *minima, size_t from, uint32_t bound) {
    size_t level = 0;
    while (minima->levels[level][from] >= bound) {
        if (from-- % FAN == 0) {
            from /= FAN;
            level++;
        }
    }
    while (level--)
        for (from = from * FAN + FAN - 1; minima->levels[level][from] >= bound;)
            from--;
    return from;
}
