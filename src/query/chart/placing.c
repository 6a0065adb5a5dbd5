#include "query/chart/placing.h"

enum { GAPS_TO_JUDGE = 4096, LONE_SAMPLE_NS = 1000000 };

static int compare_gaps(const void *left, const void *right) {
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

int64_t placing_guess_period(const struct track *tracks, size_t track_count,
                             const struct piece *pieces, size_t piece_count) {
    const size_t stride = piece_count / GAPS_TO_JUDGE + 1;
    VECTOR(int64_t) gaps = {0};
    size_t seen = 0;
    for (size_t t = 0; t < track_count; t++) {
        for (size_t i = tracks[t].first + 1; i < tracks[t].end; i++) {
            const int64_t gap_ns = pieces[i].time.start_ns - pieces[i - 1].time.start_ns;
            if (gap_ns && seen++ % stride == 0)
                VECTOR_PUSH(gaps, gap_ns);
        }
    }
    VECTOR_SORT(gaps, compare_gaps);
    const int64_t period_ns = gaps.count ? gaps.items[(gaps.count - 1) / 2] : LONE_SAMPLE_NS;
    VECTOR_RELEASE(gaps);
    return period_ns;
}

struct ranked_piece {
    struct piece piece;
    int64_t value;
    uint32_t towards_next, from_previous;
};

static int compare_ranked(const void *left, const void *right) {
    const struct ranked_piece *a = left;
    const struct ranked_piece *b = right;
    if (a->towards_next != b->towards_next)
        return COMPARE(a->towards_next, b->towards_next);
    if (a->from_previous != b->from_previous)
        return COMPARE(b->from_previous, a->from_previous);
    return a->piece.path != b->piece.path ? COMPARE(a->piece.path, b->piece.path)
                                          : COMPARE(a->value, b->value);
}

/* Pieces of one moment have lost their order. Those without length come first, in the order that
 * leads from the stack before the moment to the stack after it. */
static void order_moment(const struct chart_path *paths, uint32_t previous, struct piece *pieces,
                         int64_t *values, size_t count) {
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++)
        if (interval_length(pieces[i].time))
            next = pieces[i].path;
    struct ranked_piece *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        const uint32_t path = pieces[i].path;
        ranked[i] = (struct ranked_piece){pieces[i], values[i],
                                          interval_length(pieces[i].time)
                                              ? UINT32_MAX
                                              : paths[chart_path_common(paths, path, next)].depth,
                                          paths[chart_path_common(paths, path, previous)].depth};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        pieces[i] = ranked[i].piece;
        values[i] = ranked[i].value;
    }
    free(ranked);
}

/* Lays the pieces of one moment end to end, so that `wanted_ns` of them take `given_ns`. */
static void share_out(struct piece *pieces, size_t count, int64_t wanted_ns, int64_t given_ns) {
    const int64_t start_ns = pieces[0].time.start_ns;
    int64_t sum_ns = 0;
    int64_t at_ns = start_ns;
    for (size_t i = 0; i < count; i++) {
        sum_ns = MIN(sum_ns + interval_length(pieces[i].time), wanted_ns);
        const int64_t used_ns =
            sum_ns == wanted_ns ? given_ns
            : wanted_ns == given_ns
                ? sum_ns
                : (int64_t)((double)sum_ns / (double)wanted_ns * (double)given_ns);
        pieces[i].time = (struct interval){at_ns, start_ns + MIN(used_ns, given_ns)};
        at_ns = pieces[i].time.end_ns;
    }
}

size_t placing_arrange(const struct chart_path *paths, const struct sample_lengths *lengths,
                       const struct track *track, struct piece *pieces, int64_t *values) {
    size_t shortened = 0;
    for (uint32_t first = track->first, end = first; first < track->end; first = end) {
        const int64_t start_ns = pieces[first].time.start_ns;
        int64_t wanted_ns = 0;
        for (; end < track->end && pieces[end].time.start_ns == start_ns; end++)
            wanted_ns = MIN(wanted_ns + interval_length(pieces[end].time), CHART_LONGEST_NS);
        const int64_t room_ns = end < track->end ? pieces[end].time.start_ns - start_ns : INT64_MAX;
        /* A sampler is never quite on time, and an exact length may have been rounded. A thread was
         * idle only if about a whole sample is missing. */
        const int64_t slack_ns =
            lengths->is_exact ? lengths->divisor > 1 && wanted_ns : wanted_ns / 4 * 3;
        shortened += lengths->is_exact && wanted_ns - slack_ns > room_ns ? end - first : 0;
        if (end - first > 1)
            order_moment(paths, first > track->first ? pieces[first - 1].path : 0, pieces + first,
                         values + first, end - first);
        share_out(pieces + first, end - first, wanted_ns,
                  room_ns <= wanted_ns + slack_ns ? room_ns : wanted_ns);
    }
    return shortened;
}
