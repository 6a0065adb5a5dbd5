#include "query/chart/columns.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { PROBES = 9, TICK_SPACING = 14 };
#define NARROWEST_BAR 1.5 /* in columns */

int64_t column_time(struct scale_of_time scale, int x) {
    const int64_t length_ns = interval_length(scale.window);
    return scale.window.start_ns + length_ns / scale.columns * x +
           length_ns % scale.columns * x / scale.columns;
}

double column_of_time(struct scale_of_time scale, int64_t time_ns) {
    return (double)(time_ns - scale.window.start_ns) * scale.columns /
           (double)interval_length(scale.window);
}

/* Paths are in preorder, so the median of some lies below any path that most of them start with. */
static uint32_t find_face(const struct chart *chart, struct column_pieces column,
                          struct interval time) {
    const struct piece *pieces = chart->pieces.items;
    const uint32_t count = column.end - column.first;
    struct keyed_id probes[PROBES];
    size_t found = 0;
    for (int i = 0; count > 1 && i < PROBES; i++) {
        const int64_t time_ns = column_time((struct scale_of_time){time, 2 * PROBES}, 2 * i + 1);
        const uint32_t piece = chart_seek(chart, column.first, column.end, time_ns);
        if (piece < column.end && pieces[piece].time.start_ns <= time_ns)
            probes[found++] = (struct keyed_id){pieces[piece].path, piece};
    }
    sort_by_key(probes, found);
    return found ? probes[found / 2].id : column.first + count / 2;
}

void columns_find_pieces(const struct chart *chart, const struct track *track,
                         struct scale_of_time scale, struct column_pieces *columns) {
    const struct piece *pieces = chart->pieces.items;
    uint32_t first = chart_seek(chart, track->first, track->end, scale.window.start_ns);
    for (int x = 0; x < scale.columns; x++) {
        const int64_t start_ns = column_time(scale, x);
        const struct interval time = {start_ns, MAX(column_time(scale, x + 1), start_ns + 1)};
        const uint32_t next = chart_seek(chart, first, track->end, column_time(scale, x + 1));
        const uint32_t end = next + (next < track->end && pieces[next].time.start_ns < time.end_ns);
        columns[x] = (struct column_pieces){first, end, first};
        columns[x].face = find_face(chart, columns[x], time);
        first = next;
    }
}

timed_bars columns_find_bars(const struct chart *chart, struct scale_of_time scale,
                             const struct column_pieces *columns, uint32_t top, uint32_t rows) {
    const struct chart_path *paths = chart->paths;
    const double narrowest_ns =
        NARROWEST_BAR * (double)interval_length(scale.window) / scale.columns;
    timed_bars bars = {0};
    size_t *last_plus_one = allocate_zeroed(rows, sizeof *last_plus_one); /* by row */
    for (int x = 0; x < scale.columns; x++) {
        if (columns[x].first == columns[x].end)
            continue;
        const uint32_t piece = columns[x].face;
        for (uint32_t path = chart_path_head(paths, chart->pieces.items[piece].path, top + rows);
             paths[path].depth > top; path = paths[path].parent) {
            size_t *last = &last_plus_one[paths[path].depth - top - 1];
            struct timed_bar *left = *last ? &bars.items[*last - 1] : NULL;
            const bool is_alike = left && left->x + left->width == x && left->call.path == path;
            if (is_alike && piece < left->call.end) {
                left->width++;
                continue;
            }
            const struct timed_call call = timed_call_of(chart, piece, path);
            const bool is_narrow =
                (double)interval_length(timed_call_time(chart, call)) < narrowest_ns;
            if (is_alike && is_narrow && left->is_narrow) {
                left->width++;
                continue;
            }
            VECTOR_PUSH(bars, (struct timed_bar){call, x, 1, is_narrow});
            *last = bars.count;
        }
    }
    free(last_plus_one);
    return bars;
}

struct short_text moment_format(int64_t time_ns, int64_t step_ns) {
    static const struct {
        int64_t size;
        const char *name;
    } units[] = {{1, "ns"}, {1000, "us"}, {1000000, "ms"}, {1000000000, "s"}};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && MAX(time_ns, step_ns) >= units[unit + 1].size)
        unit++;
    int places = 0;
    int64_t grain_ns = units[unit].size;
    for (; grain_ns > MAX(step_ns, 1); grain_ns /= 10)
        places++;
    const int64_t rounded_ns = (time_ns + grain_ns / 2) / grain_ns * grain_ns;
    struct short_text text;
    snprintf(text.text, sizeof text.text, "%" PRId64 "%s%.*" PRId64 "%s",
             rounded_ns / units[unit].size, places && time_ns ? "." : "", time_ns ? places : 0,
             rounded_ns % units[unit].size / grain_ns, time_ns ? units[unit].name : "s");
    return text;
}

void interval_add_text(struct interval interval, struct buffer *out) {
    const int64_t step_ns = interval_length(interval) / 30;
    buffer_printf(out, "%s to %s", moment_format(interval.start_ns, step_ns).text,
                  moment_format(interval.end_ns, step_ns).text);
}

static int64_t choose_step(struct scale_of_time scale) {
    static const int64_t multiples[] = {1, 2, 5};
    for (int64_t power = 1;; power *= 10) {
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            const int64_t step_ns = power * multiples[i];
            const size_t width = strlen(moment_format(scale.window.end_ns, step_ns).text) + 4;
            if (step_ns > CHART_LONGEST_NS ||
                column_of_time(scale, scale.window.start_ns + step_ns) >=
                    (double)MAX(width, MIN(TICK_SPACING, (size_t)scale.columns / 8)))
                return step_ns;
        }
    }
}

tick_vector columns_find_ticks(struct scale_of_time scale) {
    tick_vector ticks = {0};
    const int64_t step_ns = choose_step(scale);
    for (int64_t time_ns = (scale.window.start_ns + step_ns - 1) / step_ns * step_ns;
         time_ns < scale.window.end_ns; time_ns += step_ns) {
        const struct tick tick = {(int)floor(column_of_time(scale, time_ns)),
                                  moment_format(time_ns, step_ns)};
        if (tick.x + 1 + (int)strlen(tick.label.text) <= scale.columns)
            VECTOR_PUSH(ticks, tick);
    }
    return ticks;
}
