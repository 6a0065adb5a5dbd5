/* The calls of a chart: runs of neighbouring pieces whose stacks start alike. */
#pragma once

#include "query/chart/chart.h"

/* A zeroed one is none. */
struct timed_call {
    uint32_t path;
    uint32_t first, end; /* its pieces */
};

/* The call that a piece is in. `path` is the piece's own, or one that it starts with. */
struct timed_call timed_call_of(const struct chart *chart, uint32_t piece, uint32_t path);
/* The one of `depth` frames, or the innermost if the piece has fewer. */
struct timed_call timed_call_at(const struct chart *chart, uint32_t piece, uint32_t depth);

static inline bool timed_call_equals(struct timed_call a, struct timed_call b) {
    return a.path == b.path && a.first == b.first;
}

static inline struct interval timed_call_time(const struct chart *chart, struct timed_call call) {
    return (struct interval){chart->pieces.items[call.first].time.start_ns,
                             chart->pieces.items[call.end - 1].time.end_ns};
}

static inline int64_t timed_call_value(const struct chart *chart, struct timed_call call) {
    return chart->sums[call.end] - chart->sums[call.first];
}

uint32_t timed_call_track(const struct chart *chart, struct timed_call call);

/* Visits a track's calls in order of their starts, callers first, until `visit` says false. */
void timed_calls_visit(const struct chart *chart, const struct track *track,
                       bool (*visit)(void *context, struct timed_call call), void *context);

struct call_hunt {
    enum { HUNT_NEXT, HUNT_PREVIOUS, HUNT_LONGEST } goal;
    const bool *is_wanted;  /* by row */
    uint32_t track;         /* to keep to, or NO_TRACK */
    struct timed_call from; /* may be none */
};

struct call_catch {
    struct timed_call call;
    size_t rank, count; /* its place in order of time, from 1, among so many */
};

/* Takes a pass over the pieces. Calls of all tracks are in one order of time, which wraps around.
 */
struct call_catch timed_calls_hunt(const struct chart *chart, const struct call_hunt *hunt);
