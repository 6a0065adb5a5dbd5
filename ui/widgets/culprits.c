#include "ui/widgets/culprits.h"

#include "base/units.h"
#include "query/compare/verdict_text.h"
#include "ui/widgets/cells.h"

enum { MOST_CULPRITS_SHOWN = 3, ROWS_PER_CULPRIT = 8 };

static void draw_culprit(struct session *session, size_t index, struct area row) {
    const struct answer *answer = session->answer;
    const struct culprit *culprit = &answer->culprits.items[index];
    const struct style change = session_style(session, change_role(&culprit->change));
    const struct style faint = session_style(session, ROLE_FAINT);
    struct buffer text = {0};
    area_printf(&row, faint, "%s%zu", culprit->row == session->selection.row ? "▸" : " ",
                index + 1);
    area_write_column(
        &row, answer->comparison->scale == SCALE_OPERATION ? 11 : 10, change,
        comparison_format_change(answer->comparison, change_amount(&culprit->change)).text);
    area_write_column(&row, 7, change, change_format_ratio(&culprit->change).text);
    buffer_add_text(&text, "  ");
    if (culprit->is_collector)
        buffer_add_text(&text, COLLECTOR_NAME);
    else
        add_display_name(session, rows_get(&answer->analysis->rows, culprit->row), &text);
    area_write(&row, session_style(session, ROLE_TITLE), buffer_span(&text));
    buffer_clear(&text);
    const struct culprit_lines *lines = &answer->culprit_lines.items[index];
    if (lines->count)
        buffer_printf(&text, "  %s:%d", span_basename(span_of(lines->items[0].short_path)).data,
                      changed_line_number(&lines->items[0]));
    if (culprit_has_share(culprit))
        buffer_printf(&text, "  %s of the change", percent_format(culprit->share, 1).text);
    if (culprit->allocator_row) {
        buffer_add_text(&text, "  allocated by ");
        add_display_name(session, rows_get(&answer->analysis->rows, culprit->allocator_row), &text);
    }
    for (size_t i = culprit->path.count; !culprit->is_collector && i-- > 1;) {
        buffer_add_text(&text, i + 1 == culprit->path.count ? "  from " : " < ");
        add_display_name(session, rows_get(&answer->analysis->rows, culprit->path.items[i - 1]),
                         &text);
        if (text.length > (size_t)row.width)
            break;
    }
    area_write(&row, faint, buffer_span(&text));
    buffer_release(&text);
}

void culprits_draw_legend(struct session *session, struct area row) {
    const struct noise *noise = &session->answer->comparison->noise;
    const struct {
        enum role role;
        const char *text;
    } keys[] = {{ROLE_BAR_GREW, "▲grew "},
                {ROLE_BAR_SHRANK, "▼shrank "},
                {ROLE_BAR_QUIET, noise->is_testable ? " within noise " : " same "}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        area_take_left(&row, 1);
        area_write(&row, session_style(session, keys[i].role), span_of(keys[i].text));
    }
    area_printf(&row, session_style(session, ROLE_FAINT), "  %s%s",
                session->display.layout == LAYOUT_OVERLAY ? "by total; width is before + after"
                                                          : "by total, with callees",
                noise->is_testable ? "" : "; no test for noise was possible");
}

static void draw_sentence(struct session *session, struct area *area, enum role role,
                          struct buffer *text) {
    struct area row = area_take_top(area, text->length > 0);
    area_take_left(&row, 1);
    area_write(&row, session_style(session, role), buffer_span(text));
    buffer_clear(text);
}

static void draw_verdict(struct session *session, struct area *area) {
    const struct answer *answer = session->answer;
    struct buffer text = {0};
    verdict_add_headline(answer->verdict, answer->short_names, &text);
    draw_sentence(session, area, ROLE_TITLE, &text);
    verdict_add_reach(answer->verdict, &text);
    if (area->height >= ROWS_PER_CULPRIT)
        draw_sentence(session, area, ROLE_FAINT, &text);
    buffer_release(&text);
}

void culprits_draw(struct session *session, struct area *area) {
    const culprit_vector *culprits = &session->answer->culprits;
    if (area->height >= ROWS_PER_CULPRIT)
        draw_verdict(session, area);
    const size_t shown =
        MIN(culprits->count, (size_t)MIN(area->height / ROWS_PER_CULPRIT, MOST_CULPRITS_SHOWN));
    size_t first = 0;
    for (size_t i = shown; shown && i < culprits->count; i++)
        if (culprits->items[i].row == session->selection.row)
            first = i + 1 - shown;
    for (size_t i = 0; i < shown; i++)
        draw_culprit(session, first + i, area_take_top(area, 1));
}
