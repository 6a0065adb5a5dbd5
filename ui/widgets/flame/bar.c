#include "ui/widgets/flame/bar.h"

#include "ui/widgets/cells.h"
#include "ui/widgets/flame/label.h"

enum { MID_GREY = COLOUR_RGB | 0x606060 };
enum { MOST_REST_SEARCHED = 2000, LEAST_WIDTH_FOR_COUNT = 14, LEAST_WIDTH_FOR_MARGIN = 12 };

static bool rest_reaches_match(const struct row_search *search, const struct calltree *tree,
                               uint32_t first, uint32_t count) {
    /* Past so many, looking takes longer than a frame may. */
    for (uint32_t i = 0; search && i < MIN(count, MOST_REST_SEARCHED); i++)
        if (row_search_reaches(search, tree, first + i))
            return true;
    return false;
}

/* A rest too narrow for a column of its own still shows where the selection or a match is. */
static void draw_rest(const struct bar_look *look, struct area row) {
    const struct session *session = look->session;
    const struct bar *bar = look->bar;
    const struct row_search *search = session_search(session);
    const struct call rest = flame_rest(look->tree, bar->place.call);
    const bool is_match = rest_reaches_match(search, look->tree, bar->place.call, rest.child_count);
    const bool is_lit = is_match || look->selected != NO_CALL;
    const int width = MAX(bar->width[look->lane], is_lit && bar->length[look->lane] > 0);
    struct area area = area_part(row, MIN(bar->x[look->lane], row.width - width), 0, width, 1);
    const struct style style =
        look->selected != NO_CALL ? session_style(session, ROLE_BAR_SELECTED)
        : is_match                ? session_style(session, ROLE_BAR_MATCH)
        : search || session->answer->comparison
            ? session_style(session, ROLE_BAR_QUIET)
            : flame_call_style(session, look->packages, &look->tree->calls.items[bar->place.call]);
    area_clear(area, session_style(session, ROLE_TEXT));
    struct style ink = flame_ink(style);
    ink.foreground = colour_blend(ink.foreground, MID_GREY, is_lit ? 0 : 0.45);
    area_repeat(area, is_lit ? "▓" : "░", ink);
    if (look->selected != NO_CALL)
        area_repeat(area_take_left(&area, 1), "▸", style);
    char *count = string_format(" %u more ", rest.child_count);
    area_take_left(&area, (area.width - (int)strlen(count)) / 2);
    if (width >= LEAST_WIDTH_FOR_COUNT && rest.child_count > 1)
        area_write(&area, session_style(session, ROLE_FAINT), span_of(count));
    free(count);
}

static bool is_lead(const struct bar_look *look, uint32_t row) {
    return row != ROW_ALL && row == session_lead(look->session) &&
           !look->session->answer->comparison;
}

/* The call that the bar is named and coloured after. */
static uint32_t focus_of(const struct bar_look *look) {
    const struct row_search *search = session_search(look->session);
    const struct chain calls = bar_calls(look->bar);
    if (look->selected != NO_CALL && chain_holds(look->tree, calls, look->selected))
        return look->selected;
    for (uint32_t id = calls.end;; id = look->tree->calls.items[id].parent) {
        const uint32_t row = look->tree->calls.items[id].row;
        if (search ? search->is_match[row] : is_lead(look, row))
            return id;
        if (id == calls.head)
            break;
    }
    return look->bar->is_context ? calls.end : chain_face(look->tree, calls);
}

static struct style style_of(const struct bar_look *look, const struct call *call) {
    const struct session *session = look->session;
    const struct row_search *search = session_search(session);
    if (look->selected != NO_CALL)
        return session_style(session, ROLE_BAR_SELECTED);
    if (search && search->is_match[call->row])
        return session_style(session, ROLE_BAR_MATCH);
    if (look->bar->is_context || (search && search->match_count))
        return session_style(session, ROLE_BAR_QUIET);
    if (is_lead(look, call->row) && session->display.colouring == COLOUR_BY_ORIGIN)
        return session_style(session, ROLE_HOT_LINE);
    return flame_call_style(session, look->packages, call);
}

struct caption {
    const char *sign; /* before the label; may be empty */
    struct bar_label label;
    struct short_text value;
};

static struct short_text value_of(const struct bar_look *look, const struct call *call,
                                  const struct change *change) {
    const struct answer *answer = look->session->answer;
    if (!answer->comparison)
        return analysis_format(answer->analysis, (double)call->total[SIDE_BASE]);
    if (look->side != SIDE_BOTH)
        return comparison_format(answer->comparison, change->value[look->side]);
    if (!change_stands_out(change))
        return (struct short_text){""};
    return change->raw[SIDE_BASE] && change->raw[SIDE_NEW]
               ? comparison_format_change(answer->comparison, change_amount(change))
               : change_format_ratio(change);
}

/* The sign tells the selection, the changes and the middle of a sandwich without colour. */
static const char *sign_of(const struct bar_look *look, const struct call *call,
                           const struct change *change) {
    const bool is_middle = !call->depth && call->row != ROW_ALL;
    if (look->selected != NO_CALL)
        return is_middle ? "▸● " : "▸";
    if (change_stands_out(change) && call->row != ROW_ALL)
        return change_trend(change) == TREND_GREW ? "▲" : "▼";
    if (is_middle)
        return " ● ";
    return look->bar->width[look->lane] >= LEAST_WIDTH_FOR_MARGIN ? " " : "";
}

static struct caption caption_of(const struct bar_look *look, uint32_t focus) {
    const struct comparison *comparison = look->session->answer->comparison;
    const struct call *call = &look->tree->calls.items[focus];
    const struct change change =
        comparison ? comparison_change(comparison, call->row, call->total) : (struct change){0};
    struct caption caption = {.sign = sign_of(look, call, &change),
                              .value = value_of(look, call, &change)};
    const int room =
        look->bar->width[look->lane] - 1 - columns_of(span_of(caption.sign)) - (look->more != NULL);
    caption.label = bar_label_new(look->session, look->tree, bar_calls(look->bar), focus, room,
                                  columns_of(span_of(caption.value.text)) + 1);
    return caption;
}

static void draw_caption(const struct bar_look *look, uint32_t focus, struct style style,
                         struct area area) {
    const struct call *call = &look->tree->calls.items[focus];
    struct caption caption = caption_of(look, focus);
    /* Other calls of the selected function are underlined, and so is its name in a chain. */
    const bool is_underlined =
        look->selected != NO_CALL
            ? caption.label.count > 1
            : call->row != ROW_ALL && call->row == look->session->selection.row;
    const struct style styles[2] = {
        {.attributes = is_underlined ? ATTRIBUTE_UNDERLINE : 0},
        {.foreground = colour_blend(style.foreground, style.background, 0.3)}};
    if (look->more && area.width > 1)
        area_repeat(area_take_right(&area, 1), look->more, (struct style){0});
    area_write(&area, (struct style){0}, span_of(caption.sign));
    bar_label_draw(&caption.label, look->tree, focus, styles, &area);
    if (caption.label.count && *caption.value.text &&
        columns_of(span_of(caption.value.text)) < area.width)
        area_printf(&area, styles[1], " %s", caption.value.text);
    if (call->is_inlined && caption.label.count == 1 && area.width >= 10)
        area_write(&area, styles[1], SPAN(" (inline)"));
    bar_label_release(&caption.label);
}

void flame_bar_draw(const struct bar_look *look, struct area row) {
    const struct bar *bar = look->bar;
    if (bar->place.is_rest) {
        draw_rest(look, row);
        return;
    }
    struct area area = area_part(row, bar->x[look->lane], 0, bar->width[look->lane], 1);
    if (!area.width)
        return;
    const uint32_t focus = focus_of(look);
    const struct style style = style_of(look, &look->tree->calls.items[focus]);
    if (area.width > 1 || look->selected == NO_CALL)
        area_draw_edge(area_take_right(&area, 1), bar->last_eighths[look->lane], flame_ink(style),
                       style);
    area_fill(area, style);
    draw_caption(look, focus, style, area);
}

uint32_t flame_bar_call_at(const struct bar_look *look, int x) {
    if (look->bar->place.is_rest)
        return look->bar->place.call;
    const uint32_t focus = focus_of(look);
    struct caption caption = caption_of(look, focus);
    const uint32_t named = bar_label_call_at(&caption.label, x - look->bar->x[look->lane] -
                                                                 columns_of(span_of(caption.sign)));
    bar_label_release(&caption.label);
    return named == NO_CALL ? focus : named;
}
