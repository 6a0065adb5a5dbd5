#include "ui/widgets/chart.h"

#include "base/text.h"

#include <math.h>

enum { WIDEST_COLUMN = 8, LOWEST_BLOCK = 0x2581 };

static struct chart_column *sum_columns(const struct chart_data *data,
                                        const struct row_search *search) {
    const struct timeline *timeline = data->timeline;
    struct chart_column *columns = allocate_zeroed(timeline->count, sizeof *columns);
    const struct filtered_run *filtered = timeline->filtered;
    for (size_t i = 0; i < filtered->segments.count; i++) {
        const struct segment *segment = &filtered->segments.items[i];
        size_t part = CHART_OTHER;
        for (size_t place = 0; place < MIN(data->groups.count, CHART_GROUPS); place++)
            if (data->groups.items[place].group == segment->group)
                part = place + 1;
        for (uint32_t entry = segment->first; entry < segment->end; entry++) {
            if (timeline->entry_columns[entry] == NO_COLUMN)
                continue;
            struct chart_column *column = &columns[timeline->entry_columns[entry]];
            column->parts[search && row_search_holds(search, timeline->run,
                                                     filtered->entries[entry].key)
                              ? CHART_MARKED
                              : part] += magnitude(filtered_run_value(filtered, entry));
            column->total += magnitude(filtered_run_value(filtered, entry));
        }
    }
    return columns;
}

struct chart_data chart_data_new(const struct timeline *timeline, uint32_t marked_row) {
    struct chart_data data = {.timeline = timeline, .groups = group_totals_new(timeline->analysis)};
    data.plain = sum_columns(&data, NULL);
    if (marked_row != INTERN_NONE) {
        const struct row_search *search = row_search_new_for_row(timeline->analysis, marked_row);
        data.marked = sum_columns(&data, search);
        row_search_free(search);
    }
    return data;
}

void chart_data_release(struct chart_data *data) {
    VECTOR_RELEASE(data->groups);
    free(data->plain);
    free(data->marked);
}

void chart_build(struct chart *chart, const struct chart_data *data, const int64_t *marked) {
    const struct timeline *timeline = data->timeline;
    chart->data = data;
    chart->columns = reallocate(chart->columns, timeline->count, sizeof *chart->columns);
    memcpy(chart->columns, data->marked && !marked ? data->marked : data->plain,
           timeline->count * sizeof *chart->columns);
    chart->tallest = 1;
    chart->slots = timeline->count;
    for (size_t i = 0; i < timeline->count; i++) {
        struct chart_column *column = &chart->columns[i];
        chart->tallest = MAX(chart->tallest, column->total);
        if (!marked || !column->total)
            continue;
        /* How it divides among the groups is not known, so each gives up its share. */
        const double left = 1 - (double)magnitude(marked[i]) / (double)column->total;
        for (size_t part = 0; part < CHART_PARTS; part++)
            column->parts[part] =
                part == CHART_MARKED
                    ? magnitude(marked[i])
                    : (int64_t)((double)column->parts[part] * MIN(MAX(left, 0), 0.999999999));
    }
}

void chart_share_scales(struct chart *one, struct chart *other) {
    one->tallest = other->tallest = MAX(one->tallest, other->tallest);
    one->slots = other->slots = MAX(one->slots, other->slots);
}

void chart_release(struct chart *chart) {
    free(chart->columns);
}

static struct style part_style(const struct session *session, size_t part) {
    const struct palette *palette = &session->config->theme.series;
    if (part == CHART_MARKED)
        return (struct style){.foreground = session_style(session, ROLE_BAR_MATCH).background};
    if (part == CHART_OTHER || !palette->count)
        return (struct style){.foreground = session_style(session, ROLE_FAINT).foreground};
    return (struct style){.foreground = palette->colours[(part - 1) % palette->count]};
}

/* Without colours, shades tell the parts apart. */
static const char *part_fill(const struct session *session, size_t part) {
    static const char *const shades[CHART_PARTS] = {"█", "▒", "▓", "░", "x", "o", "+"};
    return session->config->theme.series.count ? "█" : shades[part];
}

static size_t part_at(const struct chart_column *column, double height) {
    size_t part = 0;
    for (size_t i = 0; i < CHART_PARTS && height > 0; i++) {
        if (column->parts[i])
            part = i;
        height -= (double)column->parts[i];
    }
    return part;
}

/* In eighths of a row, the height of the column's parts up to and including `last`. */
static long eighths_up_to(const struct chart *chart, const struct chart_column *column,
                          size_t last) {
    double sum = 0;
    for (size_t i = 0; i <= last; i++)
        sum += (double)column->parts[i];
    return sum > 0 ? MAX(lround(sum / (double)chart->tallest * chart->plot.height * 8), 1) : 0;
}

/* A cell shows two parts where they meet: the lower as a block, the upper as its background. */
static void draw_cell(const struct chart *chart, const struct session *session,
                      const struct chart_column *column, int y, bool is_faint, struct area cell) {
    const double per_row = (double)chart->tallest / chart->plot.height;
    const bool has_colour = session->config->theme.series.count > 0;
    const size_t lower = part_at(column, MAX(y * per_row, 0.5));
    long filled = MIN(eighths_up_to(chart, column, CHART_OTHER) - y * 8L, 8);
    struct style style = part_style(session, is_faint ? CHART_OTHER : lower);
    if (filled == 8 && has_colour && !is_faint) {
        filled = MIN(MAX(eighths_up_to(chart, column, lower) - y * 8L, 1), 8);
        style.background =
            part_style(session, filled < 8 ? part_at(column, (y + 0.99) * per_row) : lower)
                .foreground;
    } else if (filled == 8 && has_colour) {
        style.background = style.foreground;
    }
    struct buffer block = {0};
    if (filled < 8)
        text_add_character(&block, LOWEST_BLOCK + (uint32_t)filled - 1);
    else
        buffer_add_text(&block, is_faint && !has_colour ? "·" : part_fill(session, lower));
    area_repeat(cell, buffer_text(&block), style);
    buffer_release(&block);
}

static void draw_column(const struct chart *chart, const struct session *session, size_t index,
                        bool is_faint) {
    const struct chart_column *column = &chart->columns[index];
    const int width = chart->column_width - (chart->column_width > 2);
    for (int y = 0; y < chart->plot.height && y * 8L < eighths_up_to(chart, column, CHART_OTHER);
         y++)
        draw_cell(chart, session, column, y, is_faint,
                  area_part(chart->plot, (int)index * chart->column_width,
                            chart->plot.height - 1 - y, width, 1));
}

static void draw_time_axis(const struct chart *chart, const struct session *session,
                           struct area row) {
    const struct timeline *timeline = chart->data->timeline;
    static const size_t strides[] = {1, 2, 5, 10, 20};
    size_t stride = 0;
    while (stride + 1 < COUNT_OF(strides) && (int)strides[stride] * chart->column_width < 13)
        stride++;
    for (size_t i = 0; i < timeline->count; i += strides[stride]) {
        const struct short_text label = timeline_label(timeline, timeline->edges_ns.items[i]);
        struct area cells = area_part(row, (int)i * chart->column_width, 0, row.width, 1);
        if ((int)strlen(label.text) < cells.width)
            area_printf(&cells, session_style(session, ROLE_FAINT), "▏%s", label.text);
    }
}

void chart_draw(struct chart *chart, const struct session *session, struct area area, size_t first,
                size_t last) {
    const struct timeline *timeline = chart->data->timeline;
    struct area values = area_take_left(&area, CHART_AXIS_WIDTH);
    const struct area times = area_take_bottom(&area, 2);
    chart->plot = area;
    chart->column_width = MAX(MIN(area.width / (int)chart->slots, WIDEST_COLUMN), 1);
    for (int y = 0; y < area.height; y += MAX((area.height + 1) / 2, 1)) {
        struct area label = area_row(values, y);
        area_write_column(&label, CHART_AXIS_WIDTH - 1, session_style(session, ROLE_FAINT),
                          analysis_format(timeline->analysis,
                                          (double)chart->tallest * (area.height - y) / area.height)
                              .text);
    }
    for (size_t i = 0; i < timeline->count; i++)
        draw_column(chart, session, i, i < first || i > last);
    draw_time_axis(chart, session, area_row(times, 1));
}

void chart_draw_legend(const struct chart *chart, const struct session *session, struct area *row,
                       struct span marked_name) {
    const struct analysis *analysis = chart->data->timeline->analysis;
    struct buffer name = {0};
    for (size_t part = 0; part < CHART_PARTS; part++) {
        buffer_clear(&name);
        if (part == CHART_MARKED)
            buffer_add(&name, marked_name);
        else if (part == CHART_OTHER)
            buffer_add_text(&name, chart->data->groups.count > CHART_GROUPS ? "others" : "");
        else if (part <= chart->data->groups.count)
            analysis_add_group_name(analysis, chart->data->groups.items[part - 1].group, &name);
        if (part == 1 && !analysis->query.group_by)
            buffer_printf(&name, "%s%s", marked_name.length ? "other " : "", analysis->type.name);
        if (!name.length)
            continue;
        area_printf(row, part_style(session, part), " %s", part_fill(session, part));
        /* The key is on screen already, in the grouping's chip. */
        const char *equals = part != CHART_MARKED && analysis->query.group_by
                                 ? strchr(buffer_text(&name), '=')
                                 : NULL;
        area_printf(row, (struct style){0}, " %s ", equals ? equals + 1 : buffer_text(&name));
    }
    buffer_release(&name);
}
