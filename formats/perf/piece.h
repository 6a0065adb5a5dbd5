/* Finds the plain samples in a piece of perf's text, with the frames of lines that have been met
 * before. A plain sample is a line, then lines that start with a tab, then an empty line. */
#pragma once

#include "base/key_table.h"
#include "formats/perf/header.h"

/* The value that a line has in a table of frames. */
static inline uint32_t perf_known_frame(uint32_t frame, bool is_inlined) {
    return frame << 1 | is_inlined;
}

struct plain_sample {
    struct span before; /* other lines, since the last plain sample */
    struct span first_line;
    struct perf_header header; /* as that reads */
    const struct span *lines;  /* of its frames */
    const uint32_t *frames;    /* for each, a known frame or KEY_TABLE_NEW */
    uint32_t depth;
};

/* A frame's line that has not been met before, though its function and its binary have. */
struct new_frame {
    const char *line;
    struct perf_frame parsed;
    struct frame frame;
};

/* A zeroed one is ready for use. */
struct perf_piece {
    VECTOR(struct plain_sample) samples;
    struct span after; /* other lines */
    VECTOR(struct new_frame) new_frames;
    size_t new_frames_passed;

    VECTOR(struct span) lines;
    id_vector frames;
};

void perf_piece_parse(struct perf_piece *piece, struct span text,
                      const struct key_table *frames_by_line, const struct profile *profile);
/* NULL if that line of the piece is not one. Lines must be asked about in order. */
const struct new_frame *perf_piece_new_frame(struct perf_piece *piece, struct span line);
void perf_piece_release(void *piece);

/* Starts fetching the samples that follow one, which another core may have parsed. */
__attribute__((always_inline)) static inline void perf_piece_foresee(const struct perf_piece *piece,
                                                                     size_t sample) {
    enum { AHEAD = 3, LIKELY_BYTES = 3 * CACHE_LINE_BYTES };
    const size_t last = piece->samples.count - 1;
    const char *later = (const char *)&piece->samples.items[MIN(sample + 2 * (size_t)AHEAD, last)];
    const struct plain_sample *next = &piece->samples.items[MIN(sample + AHEAD, last)];
    for (size_t at = 0; at < sizeof *next; at += CACHE_LINE_BYTES)
        __builtin_prefetch(later + at);
    for (size_t at = 0; at < LIKELY_BYTES; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)next->frames + at);
    __builtin_prefetch(next->first_line.data);
    __builtin_prefetch(next->first_line.data + next->first_line.length);
    __builtin_prefetch(next->lines + next->depth);
}
