#include "ui/widgets/chart/cursor.h"

enum { PAGE_DEPTH = 10 };

struct chart_cursor chart_cursor_near(const struct chart *chart, uint32_t track, int64_t time_ns,
                                      uint32_t row, uint32_t depth) {
    const struct track *pieces = &chart->tracks.items[track];
    const uint32_t piece =
        MIN(chart_seek(chart, pieces->first, pieces->end, time_ns), pieces->end - 1);
    uint32_t found = 0;
    for (uint32_t path = chart->pieces.items[piece].path; path; path = chart->paths[path].parent)
        if (chart->paths[path].row == row && (!found || chart->paths[path].depth >= depth))
            found = path;
    return (struct chart_cursor){track, found ? timed_call_of(chart, piece, found)
                                              : timed_call_at(chart, piece, depth)};
}

static timed_bars bars_at_depth(const struct chart *chart, uint32_t track,
                                struct scale_of_time scale, uint32_t depth) {
    struct column_pieces *columns = allocate((size_t)scale.columns, sizeof *columns);
    columns_find_pieces(chart, &chart->tracks.items[track], scale, columns);
    const timed_bars bars = columns_find_bars(chart, scale, columns, depth - 1, 1);
    free(columns);
    return bars;
}

/* The callee that is drawn widest. If none is drawn, the call alone is looked at. */
static bool step_down(struct chart_cursor *cursor, const struct chart *chart,
                      struct scale_of_time scale) {
    const struct timed_call call = cursor->call;
    const struct interval time = timed_call_time(chart, call);
    const struct interval windows[] = {scale.window,
                                       {time.start_ns, MAX(time.end_ns, time.start_ns + 1)}};
    int best = 0;
    for (size_t try = 0; try < COUNT_OF(windows) && !best; try++) {
        timed_bars bars =
            bars_at_depth(chart, cursor->track, (struct scale_of_time){windows[try], scale.columns},
                          chart->paths[call.path].depth + 1);
        for (size_t i = 0; i < bars.count; i++) {
            const struct timed_bar *bar = &bars.items[i];
            const int width = bar->is_narrow ? 1 : bar->width + 1;
            if (bar->call.first >= call.first && bar->call.end <= call.end && width > best) {
                cursor->call = bar->call;
                best = width;
            }
        }
        VECTOR_RELEASE(bars);
    }
    return best;
}

/* The next bar of the row; past the last, whatever the thread does next. */
static void step_aside(struct chart_cursor *cursor, const struct chart *chart,
                       struct scale_of_time scale, bool is_later) {
    const struct timed_call call = cursor->call;
    const struct track *track = &chart->tracks.items[cursor->track];
    const uint32_t depth = chart->paths[call.path].depth;
    timed_bars bars = bars_at_depth(chart, cursor->track, scale, depth);
    if (is_later ? call.end < track->end : call.first > track->first)
        cursor->call = timed_call_at(chart, is_later ? call.end : call.first - 1, depth);
    for (size_t i = 0; i < bars.count; i++) {
        const struct timed_call other = bars.items[is_later ? bars.count - 1 - i : i].call;
        if (is_later ? other.first >= call.end : other.end <= call.first)
            cursor->call = other;
    }
    VECTOR_RELEASE(bars);
}

bool chart_cursor_move(struct chart_cursor *cursor, const struct chart *chart,
                       struct scale_of_time scale, enum action action) {
    const struct track *track = &chart->tracks.items[cursor->track];
    const uint32_t depth = chart->paths[cursor->call.path].depth;
    const uint32_t steps = action == ACTION_UP || action == ACTION_DOWN ? 1 : PAGE_DEPTH;
    if (action == ACTION_UP || action == ACTION_PAGE_UP)
        cursor->call = timed_call_at(chart, cursor->call.first, depth - MIN(depth, steps));
    else if (action == ACTION_DOWN || action == ACTION_PAGE_DOWN)
        for (uint32_t i = 0; i < steps && step_down(cursor, chart, scale);)
            i++;
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        step_aside(cursor, chart, scale, action == ACTION_RIGHT);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        cursor->call =
            timed_call_at(chart, action == ACTION_FIRST ? track->first : track->end - 1, depth);
    else
        return false;
    return true;
}
