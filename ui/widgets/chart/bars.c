#include "ui/widgets/chart/bars.h"

#include "base/units.h"
#include "ui/widgets/flame/label.h"

#include <math.h>

enum { EDGE_EIGHTHS = 7, LEAST_WIDTH_FOR_MARGIN = 12, LEAST_WIDTH_FOR_NARROW_NAME = 16 };

static uint32_t row_of(const struct chart_scene *scene, struct timed_call call) {
    return scene->chart->paths[call.path].row;
}

static bool is_match(const struct chart_scene *scene, struct timed_call call) {
    const struct row_search *search = session_search(scene->session);
    return search && search->is_match[row_of(scene, call)];
}

static struct style style_of(const struct chart_scene *scene, struct timed_call call) {
    const struct row_search *search = session_search(scene->session);
    if (search && search->match_count)
        return session_style(scene->session,
                             is_match(scene, call) ? ROLE_BAR_MATCH : ROLE_BAR_QUIET);
    return flame_row_style(scene->session, scene->packages, row_of(scene, call));
}

static char *name_of(const struct chart_scene *scene, struct timed_call call, int room) {
    return bar_fitted_name(scene->session, &(struct call){.row = row_of(scene, call)}, room);
}

static void draw_narrow(const struct chart_scene *scene, struct timed_call call, struct area area) {
    const struct style style = style_of(scene, call);
    area_repeat(area, is_match(scene, call) ? "▓" : "▒", flame_ink(style));
    char *name =
        area.width >= LEAST_WIDTH_FOR_NARROW_NAME ? name_of(scene, call, area.width - 6) : NULL;
    area_take_left(&area, 2);
    if (name)
        area_printf(&area, flame_ink(style), " %s ", name);
    free(name);
}

static void draw_call(const struct chart_scene *scene, struct timed_call call, bool is_selected,
                      bool hides_callees, struct area area) {
    const struct style style =
        is_selected ? session_style(scene->session, ROLE_BAR_SELECTED) : style_of(scene, call);
    const bool has_margin = area.width >= LEAST_WIDTH_FOR_MARGIN;
    area_clear(area, session_style(scene->session, ROLE_TEXT));
    if (area.width > 1 || !is_selected)
        area_draw_edge(area_take_right(&area, 1), EDGE_EIGHTHS, flame_ink(style), style);
    area_fill(area, style);
    if (hides_callees && area.width > 1)
        area_repeat(area_take_right(&area, 1), "↓", (struct style){0});
    area_write(&area, (struct style){0}, span_of(is_selected ? "▸" : has_margin ? " " : ""));
    char *name = area.width ? name_of(scene, call, area.width) : NULL;
    if (!name)
        return;
    const bool is_namesake =
        !is_selected && row_of(scene, call) == row_of(scene, scene->cursor.call);
    const struct short_text length =
        quantity_format((double)interval_length(timed_call_time(scene->chart, call)), "ns");
    area_write(&area, (struct style){.attributes = is_namesake ? ATTRIBUTE_UNDERLINE : 0},
               span_of(name));
    if (columns_of(span_of(length.text)) < area.width)
        area_printf(
            &area,
            (struct style){.foreground = colour_blend(style.foreground, style.background, 0.3)},
            " %s", length.text);
    free(name);
}

static bool has_callees_in(const struct chart *chart, const struct timed_bar *bar,
                           const struct column_pieces *columns) {
    for (int x = bar->x; x < bar->x + bar->width; x++)
        if (chart->pieces.items[columns[x].face].path != bar->call.path)
            return true;
    return false;
}

/* For a selection that is too short to have a bar. */
static void draw_marker(const struct chart_scene *scene, struct area row) {
    const struct interval time = timed_call_time(scene->chart, scene->cursor.call);
    const double x = column_of_time((struct scale_of_time){scene->viewport->shown, row.width},
                                    time.start_ns + interval_length(time) / 2);
    if (x >= 0 && x <= row.width)
        draw_call(scene, scene->cursor.call, true, false,
                  area_part(row, MIN((int)floor(x), row.width - 1), 0, 1, 1));
}

void chart_bars_draw(const struct chart_scene *scene, uint32_t track, uint32_t top,
                     struct area area) {
    const struct chart *chart = scene->chart;
    const struct scale_of_time scale = {scene->viewport->shown, area.width};
    if (area_is_empty(area))
        return;
    struct column_pieces *columns = allocate((size_t)area.width, sizeof *columns);
    columns_find_pieces(chart, &chart->tracks.items[track], scale, columns);
    timed_bars bars = columns_find_bars(chart, scale, columns, top, (uint32_t)area.height);
    bool lacks_cursor = track == scene->cursor.track;
    for (size_t i = 0; i < bars.count; i++) {
        const struct timed_bar *bar = &bars.items[i];
        const int y = (int)(chart->paths[bar->call.path].depth - top - 1);
        const struct area cells = area_part(area, bar->x, y, bar->width, 1);
        const bool is_selected = timed_call_equals(bar->call, scene->cursor.call);
        if (bar->is_narrow)
            draw_narrow(scene, bar->call, cells);
        else
            draw_call(scene, bar->call, is_selected,
                      y + 1 == area.height && has_callees_in(chart, bar, columns), cells);
        lacks_cursor &= bar->is_narrow || !is_selected;
    }
    if (lacks_cursor)
        draw_marker(scene,
                    area_row(area, (int)(chart->paths[scene->cursor.call.path].depth - top - 1)));
    VECTOR_RELEASE(bars);
    free(columns);
}
