#include "ui/widgets/timeline/window.h"

enum { FEWEST_COLUMNS = 4, SAMPLES_PER_COLUMN = 4, COLUMNS_FOR_FEW_SAMPLES = 20 };

static const struct timeline *whole_of(const struct window *window) {
    return plots_lead(window->plots)->whole;
}

/* A place counts from the start: in nanoseconds, or in the timeline's own columns. */
static uint64_t place_of(const struct window *window, int64_t time_ns) {
    const struct timeline *whole = whole_of(window);
    const int64_t start_ns = whole->edges_ns.items[0];
    return window->plots->is_continuous ? (uint64_t)MAX(time_ns, start_ns) - (uint64_t)start_ns
                                        : timeline_column_at(whole, time_ns);
}

static uint64_t whole_size(const struct window *window) {
    const struct timeline *whole = whole_of(window);
    return window->plots->is_continuous ? MAX(place_of(window, whole->edges_ns.items[1]), 1)
                                        : whole->count;
}

static int64_t time_at(const struct window *window, uint64_t place) {
    const int64_t *edges_ns = whole_of(window)->edges_ns.items;
    place = MIN(place, whole_size(window) - 1);
    return window->plots->is_continuous ? (int64_t)((uint64_t)edges_ns[0] + place)
                                        : edges_ns[place];
}

static uint64_t divide_up(uint64_t size, uint64_t step) {
    return size / step + (size % step > 0);
}

static uint64_t finest_step(const struct window *window) {
    uint64_t step = 1;
    for (size_t run = 0; window->plots->is_continuous && run < window->plots->count; run++)
        step = MAX(step, window->plots->of_runs[run].activity->clock_step_ns);
    return step;
}

/* It has two digits, so that ranges read well, and is a whole number of the clock's steps. */
static uint64_t step_for(const struct window *window, uint64_t size) {
    const struct activity *activity = plots_lead(window->plots)->activity;
    uint64_t columns = (uint64_t)window->width;
    /* A few samples to a column, or the plot shows only where each happened to fall. */
    if (!activity->has_exact_lengths)
        columns = MIN(columns, MAX(activity->filtered->profile->samples.count / SAMPLES_PER_COLUMN,
                                   COLUMNS_FOR_FEW_SAMPLES));
    const uint64_t least = MIN(divide_up(size, columns), (uint64_t)1 << 62);
    uint64_t unit = 1;
    while (least / unit >= 100)
        unit *= 10;
    const uint64_t finest = finest_step(window);
    return divide_up(divide_up(least, unit) * unit, finest) * finest;
}

static uint64_t step_of(const struct window *window) {
    return MAX(window->cut.step_ns, 1);
}

static uint64_t all_columns(const struct window *window) {
    return divide_up(whole_size(window), step_of(window));
}

static void size_columns(struct window *window) {
    const uint64_t whole = whole_size(window);
    window->zoom_size = window->zoom_size < whole ? window->zoom_size : 0;
    const uint64_t size = window->zoom_size ? window->zoom_size : whole;
    window->cut.step_ns = window->plots->is_continuous ? step_for(window, size) : 0;
    window->cut.count = (size_t)divide_up(size, step_of(window));
    /* Where they nearly fill the cells, a few more do, and all are equally wide. */
    if (window->zoom_size && window->cut.count * 4 >= (size_t)window->width * 3)
        window->cut.count = (size_t)MIN((uint64_t)window->width, all_columns(window));
}

static void cut_from(struct window *window, uint64_t first) {
    const struct plots *plots = window->plots;
    window->cut.first = MIN(first, all_columns(window) - window->cut.count);
    window->zoom_since_ns = time_at(window, window->cut.first * step_of(window));
    window_release(window);
    for (size_t run = 0; run < plots->count; run++) {
        const struct timeline *timeline =
            timeline_new_window(plots->of_runs[run].whole, window->cut);
        struct column *columns = allocate(timeline->count, sizeof *columns);
        if (plots->is_continuous)
            track_sums_fill(&plots->of_runs[run].sums[LANE_ALL], 0, timeline->edges_ns.items,
                            timeline->count, true, columns);
        else
            for (size_t i = 0; i < timeline->count; i++)
                columns[i] = plots->of_runs[run].columns[window->cut.first + i];
        window->of_runs[run] = (struct plot_columns){timeline, columns};
    }
    window->lead = window->of_runs[plots_lead(plots) - plots->of_runs].timeline;
}

void window_fit(struct window *window, const struct plots *plots, int width) {
    if (plots->is_continuous != (window->cut.step_ns > 0))
        window->zoom_size = 0; /* it is in other units */
    window->plots = plots;
    window->width = MAX(width, 1);
    size_columns(window);
    cut_from(window, place_of(window, window->zoom_since_ns) / step_of(window));
}

void window_release(struct window *window) {
    for (size_t run = 0; run < SIDE_COUNT; run++) {
        timeline_free(window->of_runs[run].timeline);
        free(window->of_runs[run].columns);
        window->of_runs[run] = (struct plot_columns){0};
    }
}

int window_x_of(const struct window *window, size_t column) {
    return (int)(column * (size_t)window->width / window->cut.count);
}

size_t window_column_at(const struct window *window, int x) {
    const size_t cell = (size_t)MIN(MAX(x, 0), window->width - 1);
    return ((cell + 1) * window->cut.count - 1) / (size_t)window->width;
}

bool window_columns_of(const struct timeline *timeline, struct time_range range, size_t *first,
                       size_t *last) {
    const int64_t *edges_ns = timeline->edges_ns.items;
    if (time_range_is_empty(
            time_range_overlap(range, (struct time_range){edges_ns[0], edges_ns[timeline->count]})))
        return false;
    *first = timeline_column_at(timeline, range.since_ns);
    *last = timeline_column_at(timeline, range.until_ns - 1);
    return true;
}

size_t window_cursor(const struct window *window) {
    const size_t plot_count = window->plots->count;
    if (window->has_cursor)
        return timeline_column_at(window->lead, window->cursor_ns);
    if (window->lead->analysis->type.is_gauge)
        return MAX(MIN(window->of_runs[0].timeline->count,
                       window->of_runs[plot_count - 1].timeline->count),
                   1) -
               1;
    size_t column = 0;
    double tallest = 0;
    for (size_t run = 0; run < plot_count; run++)
        for (size_t i = 0; i < window->of_runs[run].timeline->count; i++)
            if (column_total(&window->of_runs[run].columns[i]) >= tallest) {
                tallest = column_total(&window->of_runs[run].columns[i]);
                column = i;
            }
    return column;
}

static struct time_range cursor_range(const struct window *window) {
    const int64_t *edges_ns = &window->lead->edges_ns.items[window_cursor(window)];
    return (struct time_range){edges_ns[0], edges_ns[1]};
}

struct time_range window_chosen(const struct window *window) {
    return window->has_range ? window->range : cursor_range(window);
}

struct time_range window_chosen_in(const struct window *window, size_t run) {
    const struct time_range chosen = window_chosen(window);
    const struct timeline *whole = window->plots->of_runs[run].whole;
    const int64_t *edges_ns = whole->edges_ns.items;
    const uint64_t first = place_of(window, chosen.since_ns);
    const uint64_t end = place_of(window, MAX(chosen.until_ns, INT64_MIN + 1) - 1) + 1;
    if (!window->plots->is_continuous)
        return (struct time_range){edges_ns[MIN(first, whole->count)],
                                   edges_ns[MIN(end, whole->count)]};
    const uint64_t size = (uint64_t)edges_ns[1] - (uint64_t)edges_ns[0];
    return (struct time_range){(int64_t)((uint64_t)edges_ns[0] + MIN(first, size)),
                               (int64_t)((uint64_t)edges_ns[0] + MIN(end, size))};
}

void window_set_times(const struct window *window, struct query *query) {
    const struct plots *plots = window->plots;
    const struct timeline *whole = whole_of(window);
    const struct time_range chosen = window_chosen(window);
    if (plots->is_continuous ||
        plots->of_runs[0].whole->filtered->profile == plots_last(plots)->whole->filtered->profile) {
        const struct indexed_profile *indexed = whole->filtered->run->indexed;
        string_replace(&query->since, timeline_bound_text(indexed, chosen.since_ns).text);
        string_replace(&query->until, timeline_bound_text(indexed, chosen.until_ns).text);
        return;
    }
    const size_t end = timeline_column_at(whole, MAX(chosen.until_ns, INT64_MIN + 1) - 1) + 1;
    string_replace(
        &query->since,
        timeline_shared_bound_text(whole, timeline_column_at(whole, chosen.since_ns)).text);
    string_replace(&query->until,
                   end < whole->count ? timeline_shared_bound_text(whole, end).text : NULL);
}

static void place_cursor(struct window *window, size_t column) {
    window->cursor_ns = window->lead->edges_ns.items[MIN(column, window->lead->count - 1)];
    window->has_cursor = true;
}

void window_put_cursor(struct window *window, size_t column) {
    place_cursor(window, column);
    const struct time_range cursor = cursor_range(window);
    window->range = (struct time_range){MIN(window->anchor.since_ns, cursor.since_ns),
                                        MAX(window->anchor.until_ns, cursor.until_ns)};
}

static uint64_t moved_by(uint64_t column, int64_t columns) {
    return columns < 0 ? column - MIN(column, (uint64_t)-columns) : column + (uint64_t)columns;
}

void window_move_cursor(struct window *window, int64_t columns) {
    const uint64_t target = moved_by(window->cut.first + window_cursor(window), columns);
    if (target < window->cut.first)
        cut_from(window, target);
    else if (target >= window->cut.first + window->cut.count && window->zoom_size)
        cut_from(window, target + 1 - window->cut.count);
    window_put_cursor(window, (size_t)(target - window->cut.first));
}

void window_go_to_end(struct window *window, bool is_last) {
    cut_from(window, is_last ? UINT64_MAX : 0);
    window_put_cursor(window, is_last ? SIZE_MAX : 0);
}

void window_start_range(struct window *window) {
    place_cursor(window, window_cursor(window));
    window->range = window->anchor = cursor_range(window);
    window->has_range = true;
}

/* So many columns lie left of the place. */
static void cut_around(struct window *window, uint64_t place, uint64_t columns) {
    const uint64_t column = place / step_of(window);
    cut_from(window, column - MIN(column, columns));
}

bool window_zoom(struct window *window, bool inwards, size_t column) {
    const uint64_t whole = whole_size(window);
    const uint64_t size = window->zoom_size ? window->zoom_size : whole;
    if (inwards ? size / 2 / finest_step(window) < FEWEST_COLUMNS : !window->zoom_size)
        return false;
    if (!window->has_cursor)
        place_cursor(window, window_cursor(window));
    /* The cursor's own time, so that it does not drift from one zoom to the next. */
    const uint64_t pivot = column == window_cursor(window) && !window->has_range
                               ? place_of(window, window->cursor_ns)
                               : (window->cut.first + column) * step_of(window);
    const int x = window_x_of(window, column);
    window->zoom_size = inwards ? divide_up(size, 2) : size >= whole / 2 ? 0 : size * 2;
    size_columns(window);
    cut_around(window, pivot, window_column_at(window, x));
    return true;
}

void window_centre_range(struct window *window) {
    const uint64_t first = place_of(window, window->range.since_ns);
    cut_around(window, first + (place_of(window, window->range.until_ns) - first) / 2,
               window->cut.count / 2);
}

void window_unzoom(struct window *window) {
    window->zoom_size = 0;
    window_fit(window, window->plots, window->width);
}

void window_pan(struct window *window, int64_t columns) {
    const size_t cursor = window_cursor(window);
    cut_from(window, moved_by(window->cut.first, columns));
    place_cursor(window, cursor);
}
