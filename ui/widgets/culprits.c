#include "ui/widgets/culprits.h"

#include "base/units.h"
#include "query/compare/verdict_text.h"
#include "ui/widgets/cells.h"

enum { MOST_CULPRITS_SHOWN = 3, ROWS_PER_CULPRIT = 8, LEAST_ROWS_FOR_VERDICT = 5 };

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

/* Its first words have the colour of the change. */
static void draw_headline(struct session *session, struct area *area, struct span text) {
    const enum verdict_kind kind = session->answer->verdict->kind;
    const int needed =
        area_write_wrapped(area_part(*area, 1, 0, area->width - 2, 0), (struct style){0}, text);
    struct area box =
        area_take_top(area, MIN(needed, area->height >= 2 * ROWS_PER_CULPRIT ? 2 : 1));
    box = area_part(box, 1, 0, box.width - 2, box.height);
    area_write_wrapped(box, session_style(session, ROLE_TITLE), text);
    if (kind != VERDICT_SAME)
        area_write(&box,
                   session_style(session, kind == VERDICT_SLOWER   ? ROLE_GREW
                                          : kind == VERDICT_FASTER ? ROLE_SHRANK
                                                                   : ROLE_WARNING),
                   span_head(text, MIN(strcspn(text.data, "(,:;"), (size_t)MAX(box.width - 1, 0))));
}

void culprits_draw_verdict(struct session *session, struct area *area) {
    const struct answer *answer = session->answer;
    struct buffer text = {0};
    verdict_add_headline(answer->verdict, answer->short_names, &text);
    if (area->height >= LEAST_ROWS_FOR_VERDICT)
        draw_headline(session, area, span_of(buffer_text(&text)));
    buffer_clear(&text);
    verdict_add_reach(answer->verdict, &text);
    if (text.length && area->height >= ROWS_PER_CULPRIT)
        area_printf((struct area[]){area_take_top(area, 1)}, session_style(session, ROLE_FAINT),
                    " %s", buffer_text(&text));
    buffer_release(&text);
}

void culprits_draw_list(struct session *session, struct area *area) {
    const culprit_vector *culprits = &session->answer->culprits;
    const size_t shown =
        MIN(culprits->count, (size_t)MIN(area->height / ROWS_PER_CULPRIT, MOST_CULPRITS_SHOWN));
    size_t first = 0;
    for (size_t i = shown; shown && i < culprits->count; i++)
        if (culprits->items[i].row == session->selection.row)
            first = i + 1 - shown;
    for (size_t i = 0; i < shown; i++)
        draw_culprit(session, first + i, area_take_top(area, 1));
}

void culprits_draw(struct session *session, struct area *area) {
    culprits_draw_verdict(session, area);
    culprits_draw_list(session, area);
}
