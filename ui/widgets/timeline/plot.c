#include "ui/widgets/timeline/plot.h"

#include "ui/widgets/timeline/axes.h"

#include <math.h>

enum { WIDTH_FOR_GAPS = 3, HEIGHT_FOR_LONG_LEGEND = 9 };

static const struct growth *marked_growth(const struct scene *scene, size_t run) {
    return scene->marked_growth == SIZE_MAX
               ? NULL
               : &scene->window->plots->of_runs[run].growths->ranked.items[scene->marked_growth];
}

/* A function's growth lies in its own band. How a label's divides among functions is not known, so
 * they are not told apart; among groups or origins, each gives up its share. */
static void mark_growth(const struct plots *plots, const struct growth *growth, double size,
                        struct column *column) {
    const double total = column_total(column);
    size_t home = BAND_OTHER;
    for (size_t band = 0; band < BAND_COUNT; band++)
        home = plots->stacking.rows[band] == growth->row ? band : home;
    if (plots->choice.by != STACK_BY_FUNCTION)
        for (size_t band = 0; total > 0 && band < BAND_COUNT; band++)
            column->bands[band] *= MAX(1 - size / total, 0);
    else if (growth->row->role == ROW_GROUP)
        *column = (struct column){.bands[BAND_OTHER] = MAX(total - size, 0)};
    else
        column->bands[home] = MAX(column->bands[home] - size, 0);
    column->bands[BAND_MARKED] = size;
}

struct column scene_column(const struct scene *scene, size_t run, size_t index) {
    const struct window *window = scene->window;
    const struct growth *growth = marked_growth(scene, run);
    struct column column = window->of_runs[run].columns[index];
    if (growth)
        mark_growth(window->plots, growth,
                    (double)magnitude(growth->values[window->cut.first + index]), &column);
    return column;
}

/* The run on show that a plot stands for. */
static const struct filtered_run *plotted_run(const struct session *session, size_t run) {
    const struct analysis *analysis = session->answer->analysis;
    const struct run *base = timeline_run_of(&analysis->run_set, SIDE_BASE);
    const struct run *shown = base && !run ? base : timeline_run_of(&analysis->run_set, SIDE_NEW);
    return &analysis->filtered_runs.items[shown - analysis->run_set.runs.items];
}

/* Whether one plot holds both sides, as two ranges of time. */
static bool holds_both_sides(const struct scene *scene) {
    const struct run_set *run_set = &scene->bands.session->answer->analysis->run_set;
    return scene->window->plots->count == 1 && timeline_run_of(run_set, SIDE_BASE) &&
           timeline_run_of(run_set, SIDE_NEW);
}

void scene_kept(const struct scene *scene, size_t run, size_t *first, size_t *end) {
    const struct timeline *timeline = scene->window->of_runs[run].timeline;
    const struct filtered_run *filtered = plotted_run(scene->bands.session, run);
    const struct time_range range = holds_both_sides(scene) ? ALL_TIME : filtered->range;
    *first = *end = 0;
    if (!window_columns_of(timeline, range, first, end))
        return;
    ++*end;
    /* A range may start between two snapshots. */
    const int64_t *edges_ns = &timeline->edges_ns.items[*first];
    *first += filtered->profile->snapshots.count &&
              !time_range_last_snapshot(
                  time_range_overlap(range, (struct time_range){edges_ns[0], edges_ns[1]}),
                  filtered->profile);
}

/* Wide columns of a series stand apart. */
static struct area cells_of(const struct window *window, struct area area, size_t first,
                            size_t last) {
    const int x = window_x_of(window, first);
    const bool has_gap = !window->cut.step_ns && window_x_of(window, 1) >= WIDTH_FOR_GAPS;
    return area_part(area, x, 0, window_x_of(window, last + 1) - x - has_gap, area.height);
}

void scene_draw_guides(const struct scene *scene, struct area area) {
    const struct window *window = scene->window;
    const struct style style =
        session_style(scene->bands.session, window->has_range ? ROLE_ACCENT : ROLE_FAINT);
    size_t first = 0;
    size_t last = 0;
    if (!window->cut.step_ns ||
        !window_columns_of(window->lead, window_chosen(window), &first, &last))
        return;
    const struct area cells = cells_of(window, area, first, last);
    const char *stroke = area.canvas->is_ascii ? "|" : window->has_range ? "│" : "┊";
    area_repeat(area_part(cells, window->has_range ? 0 : (cells.width - 1) / 2, 0, 1, area.height),
                stroke, style);
    if (window->has_range)
        area_repeat(area_part(cells, cells.width - 1, 0, 1, area.height), stroke, style);
}

/* A cell shows its two largest bands: the lower as a block, the upper as its background. `rows`
 * has the column in units of rows. */
static void draw_cell(const struct bands *bands, const struct column *rows, int y, bool is_faint,
                      struct area cell) {
    struct column inside = {0};
    double below = 0;
    for (size_t band = 0; band < BAND_COUNT; band++) {
        inside.bands[band] = MAX(MIN(below + rows->bands[band], y + 1) - MAX(below, y), 0);
        below += rows->bands[band];
    }
    const bool has_colour = bands_have_colour(bands->session);
    long filled = lround(column_total(&inside) * 8);
    if (!filled && y)
        return;
    size_t lower = is_faint ? BAND_OTHER : band_largest(&inside);
    struct style style = band_style(bands, lower);
    if (filled == 8 && has_colour) {
        const double largest = inside.bands[lower];
        inside.bands[lower] = 0;
        const size_t second = is_faint ? lower : band_largest(&inside);
        const long taken =
            is_faint ? 0 : lround(8 * inside.bands[second] / (largest + inside.bands[second]));
        const size_t upper = taken ? MAX(lower, second) : lower;
        filled = taken && second < lower ? taken : 8 - taken;
        lower = taken ? MIN(lower, second) : lower;
        style = band_style(bands, lower);
        style.background = band_style(bands, upper).foreground;
    }
    if (is_faint && filled == 8)
        area_repeat(cell, has_colour ? "░" : "·", band_style(bands, BAND_OTHER));
    else
        area_repeat(cell, filled < 8 ? band_block(filled) : band_fill(bands, lower), style);
}

/* The last column may reach past the recording's end, which is no fall in the rate. */
static struct column scaled_column(const struct scene *scene, size_t run, size_t index) {
    const struct window *window = scene->window;
    const struct plot_data *data = &window->plots->of_runs[run];
    struct column column = scene_column(scene, run, index);
    if (!window->cut.step_ns)
        return column;
    const uint64_t left_ns = (uint64_t)data->whole->edges_ns.items[1] -
                             (uint64_t)window->of_runs[run].timeline->edges_ns.items[index];
    const double covered =
        ((double)left_ns - 1 + (double)data->activity->clock_step_ns) / (double)window->cut.step_ns;
    for (size_t band = 0; covered >= 0.5 && covered < 1 && band < BAND_COUNT; band++)
        column.bands[band] /= covered;
    return column;
}

static double find_tallest(const struct scene *scene) {
    double tallest = 0;
    for (size_t run = 0; run < scene->window->plots->count; run++)
        for (size_t i = 0; i < scene->window->of_runs[run].timeline->count; i++) {
            const struct column column = scaled_column(scene, run, i);
            tallest = MAX(tallest, column_total(&column));
        }
    return tallest;
}

static void draw_columns(const struct scene *scene, size_t run, double per_row, struct area area) {
    size_t first = 0;
    size_t end = 0;
    scene_kept(scene, run, &first, &end);
    for (size_t i = 0; i < scene->window->of_runs[run].timeline->count; i++) {
        struct column rows = scaled_column(scene, run, i);
        for (size_t band = 0; band < BAND_COUNT; band++)
            rows.bands[band] /= per_row;
        const struct area cells = cells_of(scene->window, area, i, i);
        for (int y = 0; y < area.height && y < column_total(&rows); y++)
            draw_cell(&scene->bands, &rows, y, i < first || i >= end,
                      area_row(cells, area.height - 1 - y));
    }
}

static void underline(const struct scene *scene, const struct timeline *timeline, struct area rule,
                      struct time_range range, const char *mark, enum role role) {
    size_t first = 0;
    size_t last = 0;
    if (window_columns_of(timeline, range, &first, &last))
        area_repeat(cells_of(scene->window, rule, first, last), mark,
                    session_style(scene->bands.session, role));
}

static void draw_marks(const struct scene *scene, size_t run, struct area rule) {
    const struct session *session = scene->bands.session;
    const struct window *window = scene->window;
    const struct timeline *timeline = window->of_runs[run].timeline;
    const filtered_run_vector *sides = &session->answer->analysis->filtered_runs;
    struct time_range range = ALL_TIME;
    struct error ignored;
    if (session->has_mark && session->mark.since &&
        time_range_narrow(&range, timeline->filtered->run->indexed, session->mark.since,
                          session->mark.until, &ignored))
        underline(scene, timeline, rule, range, "b", ROLE_SHRANK);
    for (size_t i = 0; holds_both_sides(scene) && i < sides->count; i++) {
        const struct run *side = sides->items[i].run;
        if ((side->scope.since || side->scope.until) && !side->scope.excludes_times)
            underline(scene, timeline, rule, sides->items[i].range, side->side ? "a" : "b",
                      side->side ? ROLE_GREW : ROLE_SHRANK);
    }
    if (window->has_range)
        underline(scene, window->lead, rule, window->range, "━", ROLE_KEY);
    const struct area cursor = cells_of(window, rule, window_cursor(window), window_cursor(window));
    area_repeat(area_part(cursor, (cursor.width - 1) / 2, 0, 1, 1), "▲",
                session_style(session, ROLE_KEY));
}

/* Returns the cells that it took. */
static int draw_side_name(const struct scene *scene, size_t run, struct area row) {
    const struct session *session = scene->bands.session;
    const enum side side = plotted_run(session, run)->run->side;
    const size_t runs = run_set_count(&session->answer->analysis->run_set, side);
    const int width = row.width;
    if (!session->answer->comparison || holds_both_sides(scene))
        return 0;
    area_printf(&row, session_style(session, ROLE_TITLE), " %-6s%s", side ? "after" : "before",
                scene->window->plots->count == 1 ? " only" : "");
    if (runs > 1)
        area_printf(&row, session_style(session, ROLE_FAINT), " (1 of %zu runs)", runs);
    return width - row.width + 1;
}

/* Shares are of the kept columns on show. A gauge's columns do not add up, so it has none. */
static void draw_legend(const struct scene *scene, size_t run, struct area *area) {
    const struct timeline *timeline = scene->window->of_runs[run].timeline;
    struct column sums = {0};
    size_t first = 0;
    size_t end = 0;
    scene_kept(scene, run, &first, &end);
    for (size_t i = first; i < end; i++) {
        const struct column column = scene_column(scene, run, i);
        for (size_t band = 0; band < BAND_COUNT; band++)
            sums.bands[band] += column.bands[band];
    }
    const int most_rows = area->height >= HEIGHT_FOR_LONG_LEGEND ? 2 : 1;
    struct area rest = *area;
    bands_draw_legend(&scene->bands, &sums, !timeline->analysis->type.is_gauge, &rest,
                      draw_side_name(scene, run, area_row(*area, 0)), most_rows);
    /* Two plots must be equally tall. */
    area_take_top(area, scene->window->plots->count > 1 ? most_rows : area->height - rest.height);
    if (timeline->counted_before && area->height > 4)
        area_printf((struct area[]){area_take_top(area, 1)},
                    session_style(scene->bands.session, ROLE_FAINT),
                    " first snapshot (%s) not drawn",
                    analysis_format(timeline->analysis, (double)timeline->counted_before).text);
}

struct area plot_draw(const struct scene *scene, size_t run, struct area area) {
    const struct session *session = scene->bands.session;
    const struct window *window = scene->window;
    draw_legend(scene, run, &area);
    struct area times = area_take_bottom(&area, 2);
    struct area corner = area_take_left(&times, scene->gutter);
    const struct value_axis axis = value_axis_for(window, find_tallest(scene), area.height);
    value_axis_draw(&axis, session, area_take_left(&area, scene->gutter));
    area = area_take_left(&area, window->width);
    scene_draw_guides(scene, area);
    draw_columns(scene, run, axis.per_row, area);
    time_axis_draw(window, window->of_runs[run].timeline, session, times);
    if (window->zoom_size)
        area_write_column((struct area[]){area_row(corner, 1)}, scene->gutter - 1,
                          session_style(session, ROLE_ACCENT), "zoomed");
    area_write_column(&corner, scene->gutter - 1, session_style(session, ROLE_FAINT), "0");
    draw_marks(scene, run, area_part(times, 0, 0, window->width, 1));
    return area;
}
