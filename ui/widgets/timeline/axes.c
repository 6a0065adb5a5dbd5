#include "ui/widgets/timeline/axes.h"

#include "base/timestamp.h"
#include "base/units.h"

#include <math.h>
#include <stdio.h>

enum { CELLS_PER_TICK = 12 };

static bool is_time(const struct analysis *analysis) {
    return unit_lookup(span_of(analysis->type.unit)).family == UNIT_TIME;
}

/* What an amount is multiplied by to give its rate: per second, or for times, per unit of time. */
static double rate_factor(const struct analysis *analysis, double length_ns) {
    return is_time(analysis) ? (double)unit_lookup(span_of(analysis->type.unit)).size /
                                   (double)power_of_ten(analysis->type.places) / length_ns
                             : (double)NANOSECONDS_PER_SECOND / length_ns;
}

/* Time per time is how many were at it at once. */
static const char *time_rate_unit(const struct analysis *analysis) {
    const char *name = analysis->type.name;
    return (strcasestr(name, "cpu") && !strcasestr(name, "off")) || strstr(name, "task-clock")
               ? "core"
               : "thread";
}

static struct short_text plain_number(double value) {
    struct short_text text;
    snprintf(text.text, sizeof text.text,
             value >= 100 ? "%.0f"
             : value >= 1 ? "%.3g"
                          : "%.2g",
             MIN(value, 1e18));
    return text;
}

/* Counts have a suffix, as an axis has no room for them in full. */
static struct short_text amount_format(const struct analysis *analysis, double amount) {
    static const char suffixes[] = "kMGTPE";
    const enum unit_family family = unit_lookup(span_of(analysis->type.unit)).family;
    double count = amount / (double)power_of_ten(analysis->type.places);
    if (family == UNIT_TIME || family == UNIT_MEMORY)
        return analysis_format(analysis, amount);
    size_t power = 0;
    for (; count >= (power ? 1e3 : 1e4) && suffixes[power]; power++)
        count /= 1e3;
    struct short_text text;
    snprintf(text.text, sizeof text.text, "%.30s%.*s", plain_number(count).text, power > 0,
             &suffixes[power - (power > 0)]);
    return text;
}

struct short_text rate_format(const struct analysis *analysis, double amount, double length_ns) {
    const double rate = amount * rate_factor(analysis, length_ns);
    const struct short_text number =
        is_time(analysis) ? plain_number(rate) : amount_format(analysis, rate);
    struct short_text text;
    if (is_time(analysis))
        snprintf(text.text, sizeof text.text, "%.30s %s%s", number.text, time_rate_unit(analysis),
                 strcmp(number.text, "1") == 0 ? "" : "s");
    else
        snprintf(text.text, sizeof text.text, "%.30s/s", number.text);
    return text;
}

/* Ticks fall between rows, so some round step and a whole number of rows for it are sought that
 * waste the least height. */
struct value_axis value_axis_for(const struct window *window, double tallest, int rows) {
    static const double steps[] = {1, 2, 2.5, 4, 5};
    const struct analysis *analysis = window->lead->analysis;
    struct value_axis axis = {analysis, (double)window->cut.step_ns, INFINITY, 1};
    const double factor = window->cut.step_ns ? rate_factor(analysis, axis.length_ns) : 1;
    const double top = tallest > 0 ? tallest * factor : 1;
    double least_cost = INFINITY;
    rows = MAX(rows, 1);
    for (int power = -1; power <= 1; power++)
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            const double step = steps[i] * pow(10, floor(log10(top)) + power);
            const int per_tick = (int)MIN(floor(rows * step / top + 1e-9), rows);
            if (per_tick < MIN(2, rows))
                continue;
            const double per_row = step / per_tick / factor;
            const bool is_odd = steps[i] == 2.5 || steps[i] == 4;
            const double cost = per_row * (is_odd ? 1.12 : 1) * (rows / per_tick < 2 ? 1.1 : 1) *
                                (rows / per_tick > 5 ? 1.15 : 1);
            if (cost < least_cost) {
                least_cost = cost;
                axis.per_row = per_row;
                axis.rows_per_tick = per_tick;
            }
        }
    return axis;
}

void value_axis_draw(const struct value_axis *axis, const struct session *session,
                     struct area area) {
    const struct style faint = session_style(session, ROLE_FAINT);
    for (int rows = axis->rows_per_tick; rows <= area.height; rows += axis->rows_per_tick) {
        const double amount = rows * axis->per_row;
        struct area row = area_row(area, area.height - rows);
        struct short_text label = axis->length_ns > 0
                                      ? rate_format(axis->analysis, amount, axis->length_ns)
                                      : amount_format(axis->analysis, amount);
        char *unit = strchr(label.text, ' ');
        const bool is_top = rows + axis->rows_per_tick > area.height;
        if (unit && (!is_top || (int)strlen(label.text) >= area.width)) {
            *unit = 0;
            /* Too long for one row, the unit goes below. */
            if (is_top && axis->rows_per_tick > 1)
                area_write_column((struct area[]){area_row(area, area.height - rows + 1)},
                                  area.width - 1, faint, unit + 1);
        }
        area_write_column(&row, area.width - 1, faint, label.text);
    }
}

struct ticking {
    const struct timeline *timeline;
    struct style style;
    struct area area;
    int free_x; /* the first cell that no label has taken */
};

static void draw_tick(struct ticking *ticking, int x, int64_t time_ns) {
    const struct short_text label = timeline_label(ticking->timeline, time_ns);
    const int width = (int)strlen(label.text);
    area_repeat(area_part(ticking->area, x, 0, 1, 1), ticking->area.canvas->is_ascii ? "+" : "┬",
                ticking->style);
    if (x < ticking->free_x || x + width > ticking->area.width)
        return;
    area_write((struct area[]){area_part(ticking->area, x, 1, width, 1)}, ticking->style,
               span_of(label.text));
    ticking->free_x = x + width + 1;
}

static void tick_columns(struct ticking *ticking, const struct window *window) {
    static const size_t strides[] = {1, 2, 5, 10, 20};
    size_t stride = 0;
    while (stride + 1 < COUNT_OF(strides) && window_x_of(window, strides[stride]) < CELLS_PER_TICK)
        stride++;
    for (size_t i = 0; i < ticking->timeline->count; i++)
        if ((window->cut.first + i) % strides[stride] == 0)
            draw_tick(ticking, window_x_of(window, i), ticking->timeline->edges_ns.items[i]);
}

static void tick_times(struct ticking *ticking, const struct window *window) {
    const struct timeline *timeline = ticking->timeline;
    const int64_t *edges_ns = timeline->edges_ns.items;
    const double ns_per_cell =
        (double)window->cut.step_ns * (double)window->cut.count / window->width;
    const int label_width = (int)strlen(timeline_label(timeline, edges_ns[0]).text);
    const uint64_t step_ns = timeline_round_step_ns((uint64_t)MIN(
        MAX(ns_per_cell * MAX(CELLS_PER_TICK - 2, label_width + 2), (double)window->cut.step_ns),
        0x1p62));
    const uint64_t zero_ns =
        timeline_shows_dates(timeline) ? 0 : (uint64_t)timeline->filtered->run->indexed->start_ns;
    const uint64_t shown_ns = (uint64_t)edges_ns[timeline->count] - (uint64_t)edges_ns[0];
    uint64_t at_ns = (step_ns - ((uint64_t)edges_ns[0] - zero_ns) % step_ns) % step_ns;
    for (int ticks = 0; at_ns < shown_ns && ticks < window->width; at_ns += step_ns, ticks++)
        draw_tick(ticking, (int)((double)at_ns / ns_per_cell + 1e-6),
                  (int64_t)((uint64_t)edges_ns[0] + at_ns));
}

void time_axis_draw(const struct window *window, const struct timeline *timeline,
                    const struct session *session, struct area area) {
    struct ticking ticking = {timeline, session_style(session, ROLE_FAINT), area, 0};
    area_repeat(area_part(area, 0, 0, window_x_of(window, timeline->count), 1), "─", ticking.style);
    if (window->cut.step_ns)
        tick_times(&ticking, window);
    else
        tick_columns(&ticking, window);
}
