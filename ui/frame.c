#include "ui/frame.h"

#include "base/units.h"
#include "ui/widgets/cells.h"

enum { MOST_NAME_ROWS = 4, MOST_QUESTION_ROWS = 3 };

void frame_draw_concern(struct session *session, struct area *area) {
    const string_vector *concerns = &session->answer->concerns;
    const char *caveat = analysis_caveat(session->answer->analysis, session->display.view->basis);
    /* The row stays from view to view, so that the tabs do not move. */
    if (!concerns->count && !analysis_caveat(session->answer->analysis, BASIS_STACKS))
        return;
    struct area row = area_take_top(area, 1);
    struct buffer text = {0};
    if (caveat)
        buffer_printf(&text, " ! %s ", caveat);
    else if (!concerns->count)
        area_write(&row, session_style(session, ROLE_FAINT),
                   SPAN(" These figures are as recorded, unless marked as estimates."));
    for (size_t i = 0; i < concerns->count && text.length < 1000; i++)
        buffer_printf(&text, " ! %s ", concerns->items[i]);
    if (columns_of(buffer_span(&text)) > row.width && row.width > 40) {
        struct area more = area_take_right(&row, 11);
        area_printf(&more, session_style(session, ROLE_FAINT), " see %s Info",
                    session_key(session, "view info").text);
    }
    area_write(&row, session_style(session, ROLE_WARNING), buffer_span(&text));
    buffer_release(&text);
}

/* A pattern for exactly one name is shown as that name. */
static void add_pattern(const struct session *session, struct span pattern, struct buffer *out) {
    struct buffer name = {0};
    struct buffer again = {0};
    for (size_t i = 1; i + 1 < pattern.length; i++)
        buffer_add_byte(&name, pattern.data[i += pattern.data[i] == '\\']);
    buffer_add_byte(&again, '^');
    regex_add_literal(&again, buffer_span(&name));
    buffer_add_byte(&again, '$');
    if (span_equals(buffer_span(&again), pattern))
        add_display_name(session, &(struct row){.name = buffer_span(&name)}, out);
    else
        buffer_add(out, pattern);
    buffer_release(&name);
    buffer_release(&again);
}

static string_vector list_chips(const struct session *session) {
    const struct question *question = &session->answer->question;
    string_vector chips = {0};
    for (size_t i = 0; i < question->query.filters.count; i++) {
        const struct filter *filter = &question->query.filters.items[i];
        struct buffer chip = {0};
        if (filter->kind != FILTER_WHERE)
            buffer_printf(&chip, "%s ",
                          filter->kind == FILTER_WHERE_NOT ? "not" : filter_names[filter->kind]);
        add_pattern(session, span_of(filter->text), &chip);
        VECTOR_PUSH(chips, buffer_detach(&chip));
    }
    for (const struct setting *setting = query_settings; setting->name; setting++) {
        const char *value = query_get(&question->query, setting);
        if (value && setting != QUERY_SETTING(type))
            VECTOR_PUSH(chips, string_format("%s%s%s", setting->name, setting->argument ? " " : "",
                                             setting->argument ? value : ""));
    }
    if (question->is_inverted)
        VECTOR_PUSH(chips, string_copy("inverted"));
    return chips;
}

static void add_share(const struct session *session, const int64_t weights[SIDE_COUNT], bool of_all,
                      struct buffer *out) {
    const struct analysis *analysis = session->answer->analysis;
    if (!analysis->is_comparison)
        buffer_printf(out, "%s, ", analysis_format(analysis, (double)weights[SIDE_BASE]).text);
    for (enum side side = SIDE_BASE; side < (analysis->is_comparison ? SIDE_COUNT : 1); side++)
        buffer_printf(
            out, "%s%s", side ? " → " : "",
            percent_format((double)weights[side],
                           (double)(of_all ? analysis->whole[side] : share_base(session, side)))
                .text);
    buffer_printf(out, " of %s", of_all ? "all" : share_base_name(session));
}

static void draw_search(struct session *session, struct area *area) {
    const struct row_search *search = session_search(session);
    if (!session->search_pattern)
        return;
    struct area row = area_take_top(area, 1);
    struct buffer text = {0};
    buffer_add_text(&text, " / ");
    add_pattern(session, span_of(session->search_pattern), &text);
    buffer_add_byte(&text, ' ');
    area_take_left(&row, 1);
    struct area chip = area_take_left(&row, MIN(columns_of(buffer_span(&text)), row.width / 2));
    area_write(&chip, session_style(session, ROLE_MATCH), buffer_span(&text));
    buffer_clear(&text);
    if (search && search->match_count)
        add_share(session, search->matched, false, &text);
    if (search && search->match_count)
        area_printf(&row, (struct style){0}, " %zu name%s, %s", search->match_count,
                    search->match_count == 1 ? "" : "s", buffer_text(&text));
    else if (search && session->display.view->searches_functions)
        area_printf(&row, session_style(session, ROLE_FAINT), " no function matches");
    buffer_release(&text);
}

void frame_draw_question(struct session *session, struct area *area) {
    const struct analysis *analysis = session->answer->analysis;
    string_vector chips = list_chips(session);
    struct buffer kept = {0};
    if (query_is_filtered(&analysis->query))
        add_share(session, analysis->kept, true, &kept);
    struct area row = area_take_top(area, chips.count > 0);
    struct area summary =
        area_take_right(&row, kept.length ? columns_of(buffer_span(&kept)) + 2 : 0);
    area_printf(&summary, (struct style){0}, " %s", buffer_text(&kept));
    int rows = 1;
    for (size_t i = 0; i < chips.count; i++) {
        if (i && columns_of(span_of(chips.items[i])) + 3 > row.width && rows < MOST_QUESTION_ROWS &&
            area->height > 10) {
            row = area_take_top(area, 1);
            rows++;
        }
        area_take_left(&row, 1);
        area_printf(&row, session_style(session, ROLE_FILTER), " %s ", chips.items[i]);
    }
    string_vector_release(&chips);
    buffer_release(&kept);
    draw_search(session, area);
}

void frame_draw_detail(struct session *session, const struct detail *detail, struct area *area) {
    const struct span name = buffer_span(&detail->name);
    const int needed =
        area_write_wrapped(area_part(*area, 1, 0, area->width - 2, 0), (struct style){0}, name);
    const int name_rows = MAX(MIN(MIN(needed, MOST_NAME_ROWS), area->height / 4), 1);
    struct area box =
        area_part(area_take_bottom(area, name_rows + 1), 1, 0, area->width - 2, name_rows + 1);
    struct area numbers = area_take_bottom(&box, 1);
    if (needed > 1)
        area_write_wrapped(box, session_style(session, ROLE_TITLE), name);
    else
        area_write(&box, session_style(session, ROLE_TITLE), name);
    area_write(&numbers, (struct style){0}, buffer_span(&detail->numbers));
    struct area *place =
        needed <= 1 && box.width >= MIN(columns_of(buffer_span(&detail->place)) + 2, 16) ? &box
                                                                                         : &numbers;
    if (detail->place.length && place->width > 4)
        area_printf(place, session_style(session, ROLE_FAINT), "  %s", buffer_text(&detail->place));
}

void frame_draw_message(struct session *session, struct area *area) {
    const struct span text = span_of(session->message);
    const int needed =
        area_write_wrapped(area_part(*area, 1, 0, area->width - 2, 0), (struct style){0}, text);
    const struct area box = area_take_bottom(area, MAX(MIN(needed, area->height / 2), 1));
    area_write_wrapped(area_part(box, 1, 0, box.width - 2, box.height),
                       session_style(session, session->message_role), text);
}

static void draw_hint(const struct session *session, struct area *row, struct hint hint) {
    const uint32_t key = hint.command ? config_key(session->config, hint.command) : 0;
    if (!key || (int)(strlen(key_label(key).text) + strlen(hint.label)) + 2 > row->width)
        return;
    area_printf(row, session_style(session, ROLE_KEY), " %s", key_label(key).text);
    area_printf(row, session_style(session, ROLE_FAINT), " %s", hint.label);
    area_take_left(row, 1);
}

void frame_draw_hints(struct session *session, struct area row) {
    static const struct hint comparing[] = {
        {"layout", "layout"}, {"next-culprit", "culprit"}, {"scale", "scale"}, {"swap", "swap"}};
    const struct view *view = session->display.view;
    struct area always = area_take_right(&row, row.width >= 30 ? 16 : 0);
    draw_hint(session, &always, (struct hint){"help", "help"});
    draw_hint(session, &always, (struct hint){"quit", "quit"});
    draw_hint(session, &row, view->hints[0]);
    if (session->is_live)
        draw_hint(session, &row, (struct hint){"freeze", session->is_frozen ? "go on" : "freeze"});
    for (size_t i = 0;
         session->answer->comparison && view->shows_culprits && i < COUNT_OF(comparing); i++)
        draw_hint(session, &row, comparing[i]);
    for (size_t i = 1; i < COUNT_OF(view->hints); i++)
        draw_hint(session, &row, view->hints[i]);
}
