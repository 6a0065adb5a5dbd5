#include "query/chart/calls.h"

#include "base/pool.h"

struct timed_call timed_call_of(const struct chart *chart, uint32_t piece, uint32_t path) {
    const uint32_t depth = chart->paths[path].depth;
    return (struct timed_call){path, (uint32_t)minima_previous(&chart->shared, piece, depth),
                               (uint32_t)minima_next(&chart->shared, (size_t)piece + 1, depth)};
}

struct timed_call timed_call_at(const struct chart *chart, uint32_t piece, uint32_t depth) {
    return timed_call_of(
        chart, piece,
        chart_path_head(chart->paths, chart->pieces.items[piece].path, MAX(depth, 1)));
}

uint32_t timed_call_track(const struct chart *chart, struct timed_call call) {
    uint32_t track = 0;
    while (call.first < chart->tracks.items[track].first ||
           call.first >= chart->tracks.items[track].end)
        track++;
    return track;
}

static struct timed_call call_from(const struct chart *chart, uint32_t piece, uint32_t path) {
    return (struct timed_call){
        path, piece,
        (uint32_t)minima_next(&chart->shared, (size_t)piece + 1, chart->paths[path].depth)};
}

void timed_calls_visit(const struct chart *chart, const struct track *track,
                       bool (*visit)(void *context, struct timed_call call), void *context) {
    id_vector begun = {0};
    bool goes_on = true;
    for (uint32_t i = track->first; goes_on && i < track->end; i++) {
        for (uint32_t path = chart->pieces.items[i].path;
             chart->paths[path].depth > chart->shared.levels[0][i];
             path = chart->paths[path].parent)
            VECTOR_PUSH(begun, path);
        while (goes_on && begun.count)
            goes_on = visit(context, call_from(chart, i, begun.items[--begun.count]));
    }
    VECTOR_RELEASE(begun);
}

struct hunting {
    const struct chart *chart;
    const struct call_hunt *hunt;
    uint32_t *nearest; /* by path: the longest that it starts with whose row is wanted, or 0 */
    struct call_catch found;
    struct timed_call wrapped; /* the one to take if there is no next or previous */
};

static bool is_before(const struct chart *chart, struct timed_call a, struct timed_call b) {
    const int64_t a_ns = chart->pieces.items[a.first].time.start_ns;
    const int64_t b_ns = chart->pieces.items[b.first].time.start_ns;
    return a_ns != b_ns ? a_ns < b_ns : a.first != b.first ? a.first < b.first : a.path < b.path;
}

static void consider(struct hunting *hunting, struct timed_call call) {
    const struct chart *chart = hunting->chart;
    struct timed_call *best = &hunting->found.call;
    hunting->found.count++;
    if (hunting->hunt->goal == HUNT_LONGEST) {
        const int64_t lead_ns = best->path ? interval_length(timed_call_time(chart, call)) -
                                                 interval_length(timed_call_time(chart, *best))
                                           : 1;
        if (lead_ns > 0 || (!lead_ns && is_before(chart, call, *best)))
            *best = call;
        return;
    }
    const bool is_forwards = hunting->hunt->goal == HUNT_NEXT;
    const struct timed_call from = hunting->hunt->from;
    if (!from.path || timed_call_equals(call, from) || is_before(chart, from, call) != is_forwards)
        best = &hunting->wrapped;
    if (!best->path || is_before(chart, call, *best) == is_forwards)
        *best = call;
}

static void rank(struct hunting *hunting, struct timed_call call) {
    hunting->found.rank += !is_before(hunting->chart, hunting->found.call, call);
}

static void visit_wanted(struct hunting *hunting,
                         void (*visit)(struct hunting *hunting, struct timed_call call)) {
    const struct chart *chart = hunting->chart;
    const uint32_t only = hunting->hunt->track;
    const size_t end = only == NO_TRACK ? chart->pieces.count : chart->tracks.items[only].end;
    for (uint32_t i = only == NO_TRACK ? 0 : chart->tracks.items[only].first; i < end; i++) {
        if (i % UINT16_MAX == 0 && task_is_cancelled())
            return;
        for (uint32_t path = hunting->nearest[chart->pieces.items[i].path];
             chart->paths[path].depth > chart->shared.levels[0][i];
             path = hunting->nearest[chart->paths[path].parent])
            visit(hunting, call_from(chart, i, path));
    }
}

struct call_catch timed_calls_hunt(const struct chart *chart, const struct call_hunt *hunt) {
    const struct chart_path *paths = chart->paths;
    struct hunting hunting = {
        .chart = chart, .hunt = hunt, .nearest = allocate_zeroed(paths[0].end, sizeof(uint32_t))};
    for (uint32_t i = 1; i < paths[0].end; i++)
        hunting.nearest[i] = hunt->is_wanted[paths[i].row] ? i : hunting.nearest[paths[i].parent];
    visit_wanted(&hunting, consider);
    if (!hunting.found.call.path)
        hunting.found.call = hunting.wrapped;
    if (hunting.found.call.path)
        visit_wanted(&hunting, rank);
    free(hunting.nearest);
    return hunting.found;
}
