#include "ui/widgets/chart/strips.h"

#include "base/units.h"
#include "ui/widgets/panes/pane.h"

enum { AXIS_ROWS = 1, LEAST_STRIP_ROWS = 2, OTHER_STRIP_ROWS = 5, SCROLL_MARGIN = 1 };

static int full_rows(const struct chart *chart, size_t track) {
    return 1 + (int)MIN(chart->tracks.items[track].depth, INT16_MAX);
}

int strips_wanted_rows(const struct chart *chart, int most) {
    int rows = AXIS_ROWS;
    for (size_t track = 0; track < chart->tracks.count && rows < most; track++)
        rows += full_rows(chart, track);
    return MIN(rows, most);
}

/* The rows that the other threads take if none has more than `each`, up to about `most`. */
static int rows_of_others(const struct chart_scene *scene, int each, int most) {
    int rows = 0;
    for (size_t track = 0; track < scene->chart->tracks.count && rows <= most; track++)
        rows += track == scene->cursor.track ? 0 : MIN(full_rows(scene->chart, track), each);
    return rows;
}

/* Frames that nearly all stacks start with say least, so they are the first to go. */
static uint32_t usual_top(const struct chart *chart, uint32_t track, uint32_t rows) {
    const struct track *shape = &chart->tracks.items[track];
    return MIN(MAX(chart->paths[shape->trunk].depth, 1) - 1,
               shape->usual_depth - MIN(shape->usual_depth, rows));
}

static uint32_t top_for_cursor(const struct chart_scene *scene, uint32_t top, uint32_t rows) {
    const uint32_t row = scene->chart->paths[scene->cursor.call.path].depth - 1;
    const uint32_t depth = scene->chart->tracks.items[scene->cursor.track].depth;
    const uint32_t margin = rows > 2 * SCROLL_MARGIN ? SCROLL_MARGIN : 0;
    if (row < top + margin)
        top = row - MIN(row, margin);
    else if (row + margin >= top + rows)
        top = row + margin + 1 - rows;
    return MIN(top, depth - MIN(depth, rows));
}

/* The selected thread has at least half of the rows if it needs them. The others have a few each,
 * or more if there is room for all. */
static void lay_out(struct strips *strips, const struct chart_scene *scene, struct area area) {
    const struct chart *chart = scene->chart;
    const uint32_t selected = scene->cursor.track;
    const int left = area.height - rows_of_others(scene, OTHER_STRIP_ROWS, area.height);
    const int own = MIN(full_rows(chart, selected),
                        MAX(MAX(left, (area.height + 1) / 2), MIN(area.height, OTHER_STRIP_ROWS)));
    int each = OTHER_STRIP_ROWS;
    while (each < area.height && rows_of_others(scene, each + 1, area.height) <= area.height - own)
        each++;
    uint32_t top = usual_top(chart, selected, (uint32_t)MAX(own - 1, 0));
    for (size_t i = 0; i < strips->shown.count; i++)
        if (strips->shown.items[i].track == selected && strips->shown.items[i].area.height == own)
            top = strips->shown.items[i].top;

    const bool fits_all = rows_of_others(scene, each, area.height) <= area.height - own;
    uint32_t first = selected;
    for (int used = own; first > (fits_all ? 0 : strips->first_track) &&
                         used + MIN(full_rows(chart, first - 1), each) <= area.height;
         first--)
        used += MIN(full_rows(chart, first - 1), each);
    strips->first_track = first;
    strips->shown.count = 0;
    for (uint32_t track = first; track < chart->tracks.count && area.height >= LEAST_STRIP_ROWS;
         track++) {
        const struct area part =
            area_take_top(&area, track == selected ? own : MIN(full_rows(chart, track), each));
        const uint32_t rows = (uint32_t)part.height - 1;
        VECTOR_PUSH(strips->shown,
                    (struct strip){track,
                                   track == selected ? top_for_cursor(scene, top, rows)
                                                     : usual_top(chart, track, rows),
                                   part});
    }
}

static void draw_axis(const struct chart_scene *scene, struct area row) {
    tick_vector ticks =
        columns_find_ticks((struct scale_of_time){scene->viewport->shown, row.width});
    for (size_t i = 0; i < ticks.count; i++)
        area_printf((struct area[]){area_part(row, ticks.items[i].x, 0, row.width, 1)},
                    session_style(scene->session, ROLE_FAINT), "│%s", ticks.items[i].label.text);
    VECTOR_RELEASE(ticks);
}

static bool has_several_processes(const struct chart *chart) {
    for (size_t i = 1; i < chart->tracks.count; i++)
        if (chart->tracks.items[i].thread->process != chart->tracks.items[0].thread->process)
            return true;
    return false;
}

static void draw_title(const struct chart_scene *scene, const struct strip *strip,
                       bool hides_threads) {
    const struct chart *chart = scene->chart;
    const struct track *track = &chart->tracks.items[strip->track];
    const bool is_selected = strip->track == scene->cursor.track;
    struct buffer remark = {0};
    const char *process = chart->threads.processes.items[track->thread->process].name;
    if (*process && has_several_processes(chart))
        buffer_printf(&remark, "of %s, ", process);
    buffer_printf(
        &remark, "%s, %s of the time", quantity_format((double)track->busy_ns, "ns").text,
        percent_format((double)track->busy_ns, (double)interval_length(chart->time)).text);
    if (strip->top)
        buffer_printf(&remark, ", from depth %u", strip->top + 1);
    if (is_selected && hides_threads)
        buffer_printf(&remark, "; thread %u of %zu", strip->track + 1, chart->tracks.count);
    pane_draw_title(scene->session, area_row(strip->area, 0),
                    is_selected && chart->tracks.count > 1, track->thread->name,
                    buffer_text(&remark));
    buffer_release(&remark);
}

static struct area calls_area(const struct strip *strip) {
    return area_part(strip->area, 0, 1, strip->area.width, strip->area.height);
}

void strips_draw(struct strips *strips, const struct chart_scene *scene, struct area area) {
    draw_axis(scene, area_take_top(&area, AXIS_ROWS));
    lay_out(strips, scene, area);
    for (size_t i = 0; i < strips->shown.count; i++) {
        const struct strip *strip = &strips->shown.items[i];
        draw_title(scene, strip, strips->shown.count < scene->chart->tracks.count);
        chart_bars_draw(scene, strip->track, strip->top, calls_area(strip));
    }
}

bool strips_call_at(const struct strips *strips, const struct chart_scene *scene, int x, int y,
                    struct chart_cursor *found) {
    const struct chart *chart = scene->chart;
    for (size_t i = 0; i < strips->shown.count; i++) {
        const struct strip *strip = &strips->shown.items[i];
        if (!area_holds(strip->area, x, y))
            continue;
        const struct track *track = &chart->tracks.items[strip->track];
        struct column_pieces *columns = allocate((size_t)strip->area.width, sizeof *columns);
        columns_find_pieces(chart, track,
                            (struct scale_of_time){scene->viewport->shown, strip->area.width},
                            columns);
        const uint32_t piece = MIN(columns[x - strip->area.x].face, track->end - 1);
        const uint32_t depth = strip->top + (uint32_t)MAX(y - strip->area.y, 1);
        *found = (struct chart_cursor){strip->track, timed_call_at(chart, piece, depth)};
        free(columns);
        return true;
    }
    return false;
}
