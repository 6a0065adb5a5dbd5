#include "ui/widgets/cells.h"

#include "base/units.h"
#include "names/shorten.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum {
    VALUE_WIDTH = 9,
    SHARE_WIDTH = PLAIN_COST_WIDTH - VALUE_WIDTH,
    BEFORE_WIDTH = 15, /* under the name of the cost too */
    CHANGE_WIDTH = 10,
    RATIO_WIDTH = 7,
    METER_WIDTH = 10,
    LEAST_NAME_WIDTH = 32,
    MOST_NAME_WIDTH = 90,
    WIDTH_FOR_FILES = 100
};

int64_t share_base(const struct session *session, enum side side) {
    const struct analysis *analysis = session->answer->analysis;
    return (session->display.is_relative ? analysis->kept : analysis->whole)[side];
}

const char *share_base_name(const struct session *session) {
    return session->display.is_relative && query_is_filtered(&session->answer->analysis->query)
               ? "kept"
               : "all";
}

int cost_width(const struct session *session) {
    return session->answer->comparison ? BEFORE_WIDTH + VALUE_WIDTH + CHANGE_WIDTH + RATIO_WIDTH
                                       : PLAIN_COST_WIDTH;
}

static void draw_title(const struct session *session, struct area *row, int width,
                       const char *title, bool is_sorted) {
    char *marked = string_format("%s%s", is_sorted ? "▾" : "", title);
    area_write_column(row, width, session_style(session, is_sorted ? ROLE_TITLE : ROLE_FAINT),
                      marked);
    free(marked);
}

void draw_ranked_heading(struct session *session, struct area *row, const char *title,
                         enum ranking ranking) {
    if (!session->answer->comparison) {
        char *share = string_format("%%%s", share_base_name(session));
        draw_title(session, row, VALUE_WIDTH, title, ranking != RANKED_NOT);
        draw_title(session, row, SHARE_WIDTH, share, false);
        free(share);
        return;
    }
    char *lead = string_format("%s:", title);
    area_write_column(row, BEFORE_WIDTH - columns_of(SPAN(" before")),
                      session_style(session, ROLE_TITLE), lead);
    area_write(row, session_style(session, ROLE_FAINT), SPAN(" before"));
    draw_title(session, row, VALUE_WIDTH, "after", false);
    draw_title(session, row, CHANGE_WIDTH, "change", ranking == RANKED_BY_AMOUNT);
    draw_title(session, row, RATIO_WIDTH, "ratio", ranking == RANKED_BY_RATIO);
    free(lead);
}

void draw_cost_heading(struct session *session, struct area *row, const char *title,
                       bool is_sorted) {
    draw_ranked_heading(session, row, title, is_sorted ? RANKED_BY_AMOUNT : RANKED_NOT);
}

enum role change_role(const struct change *change) {
    static const enum role roles[] = {[TREND_NONE] = ROLE_FAINT,
                                      [TREND_NOISE] = ROLE_FAINT,
                                      [TREND_GREW] = ROLE_GREW,
                                      [TREND_SHRANK] = ROLE_SHRANK};
    return roles[change_trend(change)];
}

/* "+12,345,678/s" becomes "+12.3M/s". */
static struct short_text abbreviate(struct short_text text) {
    static const char scales[] = "kMGTPE";
    const char *start = text.text + strcspn(text.text, "0123456789");
    const char *end = start + strspn(start, "0123456789,.");
    double value = 0;
    for (const char *digit = start; digit < end && *digit != '.'; digit++)
        value = *digit == ',' ? value : value * 10 + (*digit - '0');
    if (value < 1e6)
        return text;
    size_t scale = 0;
    for (value /= 1000; value >= 999.5 && scales[scale + 1]; scale++)
        value /= 1000;
    struct short_text shorter;
    snprintf(shorter.text, sizeof shorter.text, "%.*s%.*f%c%.8s", (int)(start - text.text),
             text.text,
             value < 9.995   ? 2
             : value < 99.95 ? 1
                             : 0,
             value, scales[scale], end);
    return shorter;
}

struct short_text cell_of(const struct comparison *comparison, struct short_text text) {
    const char *suffix = scale_suffix(SCALE_OPERATION);
    if (comparison && comparison->scale == SCALE_OPERATION &&
        span_ends_with(span_of(text.text), suffix))
        text.text[strlen(text.text) - strlen(suffix)] = '\0';
    return abbreviate(text);
}

void draw_change(const struct pen *pen, struct area *row, const struct change *change) {
    const struct comparison *comparison = pen->session->answer->comparison;
    const enum role role = change_role(change);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        area_write_column(
            row, side == SIDE_BASE ? BEFORE_WIDTH : VALUE_WIDTH,
            pen_style(pen, role == ROLE_FAINT ? ROLE_FAINT : ROLE_TEXT),
            cell_of(comparison, comparison_format(comparison, change->value[side])).text);
    area_write_column(row, CHANGE_WIDTH, pen_style(pen, role),
                      cell_of(comparison, comparison_format_marked(comparison, change)).text);
    area_write_column(row, RATIO_WIDTH, pen_style(pen, role), change_format_ratio(change).text);
}

void draw_cost(const struct pen *pen, struct area *row, uint32_t about,
               const int64_t raw[SIDE_COUNT]) {
    const struct answer *answer = pen->session->answer;
    if (answer->comparison) {
        const struct change change = comparison_change(answer->comparison, about, raw);
        draw_change(pen, row, &change);
        return;
    }
    const double value = (double)raw[SIDE_BASE];
    area_write_column(row, VALUE_WIDTH, pen_style(pen, value != 0 ? ROLE_TEXT : ROLE_FAINT),
                      value != 0 ? cell_of(NULL, analysis_format(answer->analysis, value)).text
                                 : "·");
    area_write_column(
        row, SHARE_WIDTH, pen_style(pen, ROLE_FAINT),
        value != 0 ? percent_format(value, (double)share_base(pen->session, SIDE_BASE)).text : "");
}

static struct area take_meter(const struct session *session, struct area *row) {
    area_take_left(row, 1);
    const bool has_room =
        !session->answer->comparison && row->width >= METER_WIDTH + LEAST_NAME_WIDTH;
    const struct area meter = area_take_left(row, has_room ? METER_WIDTH : 0);
    area_take_left(row, 1);
    return meter;
}

void draw_meter(const struct pen *pen, struct area *row, const int64_t raw[SIDE_COUNT],
                int64_t largest) {
    const struct style style = pen_style(pen, ROLE_METER);
    struct area meter = take_meter(pen->session, row);
    const double share = largest ? MIN(fabs((double)raw[SIDE_BASE] / (double)largest), 1) : 0;
    const int halves = share > 0 ? MAX((int)lround(share * meter.width * 2), 1) : 0;
    area_repeat(area_take_left(&meter, halves / 2), "━", style);
    area_repeat(area_take_left(&meter, halves % 2), "╸", style);
}

void skip_meter(const struct session *session, struct area *row) {
    take_meter(session, row);
}

void add_fitted_name(const struct session *session, const struct row *row, int width,
                     bool drops_qualifiers, struct buffer *out) {
    const struct answer *answer = session->answer;
    if (session->display.has_full_names || !answer->short_names || row->role != ROW_FRAME) {
        buffer_add(out, row->name);
        return;
    }
    /* By name, since the row may be of another analysis, such as the one over time. */
    const uint32_t id = rows_find(&answer->analysis->rows, ROW_FRAME, row->name);
    if (id == INTERN_NONE)
        name_shorten(row->name, (struct shortening){0}, out);
    else
        short_names_add_fitted(answer->short_names, id,
                               (struct name_fit){(size_t)MAX(width, 0), "…", drops_qualifiers},
                               out);
}

void add_display_name(const struct session *session, const struct row *row, struct buffer *out) {
    add_fitted_name(session, row, INT_MAX, false, out);
}

void draw_row_name(const struct pen *pen, struct area *row, uint32_t id, const char *marks) {
    const struct analysis *analysis = pen->session->answer->analysis;
    const struct row *details = rows_get(&analysis->rows, id);
    const int room = row->width;
    struct buffer name = {0};
    const bool is_path =
        analysis->query.granularity == BY_FILE || analysis->query.granularity == BY_PACKAGE;
    if (is_path && columns_of(details->name) <= row->width)
        buffer_add(&name, details->name);
    else
        add_fitted_name(pen->session, details, row->width, false, &name);
    const enum role role = pen->is_match                ? ROLE_MATCH
                           : details->role == ROW_GROUP ? ROLE_ACCENT
                           : details->role == ROW_MARK  ? ROLE_WARNING
                                                        : ROLE_TEXT;
    (pen->session->display.has_full_names ? area_write_tail : area_write)(row, pen_style(pen, role),
                                                                          buffer_span(&name));
    if (columns_of(span_of(marks)) <= row->width)
        area_write(row, pen_style(pen, ROLE_FAINT), span_of(marks));
    const struct span place = span_basename(details->file.length ? details->file : details->binary);
    if (analysis->query.granularity == BY_FUNCTION && details->function.length &&
        details->role == ROW_FRAME && row->canvas->width >= WIDTH_FOR_FILES &&
        columns_of(place) + 3 <= row->width) {
        /* On a very wide screen, the eye would lose the row on its way to the edge. */
        *row =
            area_take_left(row, MAX(MOST_NAME_WIDTH - (room - row->width), columns_of(place) + 3));
        struct area end = area_take_right(row, columns_of(place) + 1);
        area_write(&end, pen_style(pen, ROLE_FAINT), place);
    }
    buffer_release(&name);
}

void draw_marked_name(const struct pen *pen, struct area row, uint32_t id, const char *marks) {
    const int width = columns_of(span_of(marks));
    struct area end = area_take_right(&row, width && width <= row.width * 2 / 3 ? width + 1 : 0);
    draw_row_name(pen, &row, id, "");
    area_write(&end, pen_style(pen, ROLE_FAINT), span_of(marks));
}

void describe_cost(const struct session *session, const char *title, uint32_t about,
                   const int64_t raw[SIDE_COUNT], struct buffer *out) {
    const struct answer *answer = session->answer;
    const bool is_first = !out->length;
    buffer_separate(out, "   ");
    if (!answer->comparison && !raw[SIDE_BASE]) {
        buffer_printf(out, "%s 0", title);
        return;
    }
    if (!answer->comparison) {
        buffer_printf(
            out, "%s %s %s", title, analysis_format(answer->analysis, (double)raw[SIDE_BASE]).text,
            percent_format((double)raw[SIDE_BASE], (double)share_base(session, SIDE_BASE)).text);
        if (is_first)
            buffer_printf(out, " of %s", share_base_name(session));
        return;
    }
    const struct change change = comparison_change(answer->comparison, about, raw);
    buffer_printf(out, "%s %s → %s", title,
                  comparison_format(answer->comparison, change.value[SIDE_BASE]).text,
                  comparison_format(answer->comparison, change.value[SIDE_NEW]).text);
    if (change_amount(&change) == 0)
        return;
    buffer_printf(out, " %s",
                  comparison_format_change(answer->comparison, change_amount(&change)).text);
    if (is_first)
        buffer_printf(out, " %s%s", change_format_ratio(&change).text,
                      change_noise_remark(&change));
}

void describe_row(const struct session *session, uint32_t id, struct detail *detail) {
    const struct analysis *analysis = session->answer->analysis;
    const struct row *row = rows_get(&analysis->rows, id);
    buffer_add(&detail->name, row->name);
    if (row->role != ROW_FRAME || analysis->query.granularity != BY_FUNCTION)
        return;
    buffer_add(&detail->place, row->file.length ? span_basename(row->file) : row->binary);
    if (row->file.length && row->line > 0)
        buffer_printf(&detail->place, ":%d", row->line);
    for (size_t i = 0; i < analysis->aliases.count; i++)
        if (analysis->aliases.items[i].row == id && analysis->aliases.items[i].is_renamed)
            buffer_printf(&detail->place, "  paired with %s", analysis->aliases.items[i].name.data);
}

void describe_call(const struct session *session, uint32_t id, struct detail *detail) {
    const struct answer *answer = session->answer;
    const struct call call = calltree_open(answer->tree, id);
    describe_row(session, call.row, detail);
    if (call.is_inlined)
        buffer_add_text(&detail->place, "  inlined");
    if (call.repeats > 1)
        buffer_printf(&detail->place, "  recurs up to %u deep", call.repeats);
    describe_cost(session, "total", call.row, call.total, &detail->numbers);
    if (id != CALL_ROOT && !answer->tree->is_inverted)
        describe_cost(session, "self", call.row, call.self, &detail->numbers);
    if (call.depth < 2 || answer->comparison)
        return;
    const struct call parent = calltree_get(answer->tree, call.parent);
    buffer_printf(&detail->numbers, "   %s of its %s",
                  percent_format((double)call.size[SIDE_BASE], (double)parent.size[SIDE_BASE]).text,
                  answer->tree->is_inverted ? "callee" : "caller");
}
