#include "ui/widgets/flame_bar.h"

#include "base/hash.h"
#include "ui/widgets/cells.h"

#include <math.h>

enum { WHITE = COLOUR_RGB | 0xffffff, BLACK = COLOUR_RGB, MOST_REST_SEARCHED = 2000 };

static enum role role_of(const struct row *row) {
    static const enum role roles[] = {
        [FRAME_PLAIN] = ROLE_BAR,           [FRAME_KERNEL] = ROLE_BAR_KERNEL,
        [FRAME_LIBRARY] = ROLE_BAR_LIBRARY, [FRAME_JIT] = ROLE_BAR_JIT,
        [FRAME_GPU] = ROLE_BAR_GPU,         [FRAME_THREAD] = ROLE_BAR_THREAD,
        [FRAME_BUILTIN] = ROLE_BAR_BUILTIN, [FRAME_DERIVATION] = ROLE_BAR_DERIVATION,
        [FRAME_TRUNCATED] = ROLE_BAR_QUIET,
    };
    return row->role == ROW_FRAME   ? roles[row->kind]
           : row->role == ROW_GROUP ? ROLE_BAR_GROUP
                                    : ROLE_BAR_QUIET;
}

/* Functions of one family differ a little in shade, which tells a caller from its callee. */
static struct style plain_style(const struct session *session, const struct row *row) {
    const struct palette *palette = &session->config->theme.bars;
    struct style style = session_style(session, role_of(row));
    if (!style.background && palette->count)
        style.background = palette->colours[row_family(row) % palette->count];
    const uint64_t shade = XXH3_64bits(row->name.data, row->name.length) % 5;
    if (row->role != ROW_ROOT)
        style.background = colour_blend(style.background, shade % 2 ? BLACK : WHITE,
                                        (double)shade * (shade % 2 ? 0.025 : 0.04));
    return style;
}

/* The deeper the colour, the larger the ratio. */
static struct style change_style(const struct session *session, const struct change *change) {
    const struct style quiet = session_style(session, ROLE_BAR_QUIET);
    const enum role role = change_role(change);
    if (role == ROLE_FAINT)
        return quiet;
    struct style style =
        session_style(session, role == ROLE_GREW ? ROLE_BAR_GREW : ROLE_BAR_SHRANK);
    const double relative = fabs(change_amount(change)) /
                            MAX(fabs(change->value[SIDE_BASE]), fabs(change->value[SIDE_NEW]));
    style.background =
        colour_blend(style.background, quiet.background, 0.75 * (1 - MIN(relative * 1.4, 1)));
    return style;
}

static void write_label(const struct session *session, const struct call *call, const char *value,
                        struct area area) {
    const struct row *row = rows_get(&session->answer->analysis->rows, call->row);
    struct buffer name = {0};
    struct buffer marks = {0};
    if (call->repeats > 1)
        buffer_printf(&marks, " ×%u", call->repeats);
    const int marks_width = area.width >= 8 ? columns_of(buffer_span(&marks)) : 0;
    add_fitted_name(session, row, area.width - marks_width, row->function.length > 0, &name);
    struct span text = buffer_span(&name);
    if (row->role == ROW_GROUP && columns_of(text) > area.width - marks_width)
        text = span_from(text, row->function.length + 1);
    const struct style style = {.attributes = call->is_inlined ? ATTRIBUTE_ITALIC : 0};
    /* In a few columns, letters say more than an ellipsis. */
    struct area label = area_part(area, 0, 0, area.width - marks_width, 1);
    const int room = label.width;
    area_write(&label, style,
               room < 5 && text.length == (size_t)columns_of(text) ? span_head(text, (size_t)room)
                                                                   : text);
    area_take_left(&area, room - label.width);
    if (marks_width)
        area_write(&area, style, buffer_span(&marks));
    if ((int)strlen(value) + 1 <= area.width)
        area_printf(&area, (struct style){0}, " %s", value);
    if (call->is_inlined && area.width >= 10)
        area_write(&area, style, SPAN(" (inline)"));
    buffer_release(&name);
    buffer_release(&marks);
}

static bool rest_reaches_match(const struct row_search *search, const struct calltree *tree,
                               uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < MIN(count, MOST_REST_SEARCHED); i++)
        if (row_search_reaches(search, tree, first + i))
            return true;
    return false;
}

static struct style choose_style(struct session *session, const struct bar *bar,
                                 const struct call *call, const struct change *change) {
    const struct answer *answer = session->answer;
    const struct row_search *search = session_search(session);
    if (search && (bar->place.is_rest ? rest_reaches_match(search, answer->tree, bar->place.call,
                                                           call->child_count)
                                      : search->is_match[call->row]))
        return session_style(session, ROLE_BAR_MATCH);
    /* Rests are many and small, and must not be the loudest thing on the screen. */
    if (bar->place.is_rest)
        return session_style(session, ROLE_FAINT);
    if (bar->is_context)
        return session_style(session, ROLE_BAR_QUIET);
    return answer->comparison ? change_style(session, change)
                              : plain_style(session, rows_get(&answer->analysis->rows, call->row));
}

void flame_bar_draw(struct session *session, const struct bar *bar, enum side side,
                    bool is_selected, struct area area) {
    const struct answer *answer = session->answer;
    const struct call call = bar->place.is_rest ? flame_rest(answer->tree, bar->place.call)
                                                : calltree_get(answer->tree, bar->place.call);
    const struct change change = answer->comparison
                                     ? comparison_change(answer->comparison, call.row, call.total)
                                     : (struct change){0};
    const struct style style = is_selected ? session_style(session, ROLE_BAR_SELECTED)
                                           : choose_style(session, bar, &call, &change);
    area_fill(area, style);
    /* The edge tells neighbours apart without colour; in a comparison it carries the sign. */
    const enum role role = answer->comparison ? change_role(&change) : ROLE_FAINT;
    const char *edge = bar->place.is_rest    ? "+"
                       : is_selected         ? "▸"
                       : role == ROLE_GREW   ? "▲"
                       : role == ROLE_SHRANK ? "▼"
                                             : "▏";
    const bool is_plain_edge = !bar->place.is_rest && !is_selected && role == ROLE_FAINT;
    area_repeat(area_take_left(&area, 1), edge,
                (struct style){.foreground = is_plain_edge && style.background & COLOUR_RGB
                                                 ? colour_blend(style.background, BLACK, 0.8)
                                                 : 0});
    struct short_text value = analysis_format(answer->analysis, (double)call.total[SIDE_BASE]);
    if (answer->comparison && side != SIDE_BOTH)
        value = comparison_format(answer->comparison, change.value[side]);
    else if (answer->comparison)
        value = change.raw[SIDE_BASE] && change.raw[SIDE_NEW]
                    ? comparison_format_change(answer->comparison, change_amount(&change))
                    : change_format_ratio(&change);
    if (bar->place.is_rest && area.width >= 10)
        area_printf(&area, (struct style){0}, "%u more ", call.child_count);
    if (bar->place.is_rest)
        area_repeat(area, "·", (struct style){0});
    if (!bar->place.is_rest && area.width > 1)
        write_label(session, &call, value.text, area);
}
