#include "ui/header.h"

#include "query/results/facts.h"

#include <stdio.h>

enum { LEAST_TITLE_WIDTH = 16, MOST_TITLE_WIDTH = 40, GAP = 2, MOST_CHOICE_ROWS = 4 };

void buttons_clear(button_vector *buttons) {
    while (buttons->count)
        free(buttons->items[--buttons->count].command);
}

const char *buttons_find(const button_vector *buttons, int x, int y) {
    for (size_t i = 0; i < buttons->count; i++)
        if (area_holds(buttons->items[i].area, x, y))
            return buttons->items[i].command;
    return NULL;
}

static bool buttons_have(const button_vector *buttons, const char *command) {
    for (size_t i = 0; i < buttons->count; i++)
        if (strcmp(buttons->items[i].command, command) == 0)
            return true;
    return false;
}

void buttons_add(button_vector *buttons, struct area before, struct area after, const char *command,
                 const char *argument) {
    VECTOR_PUSH(*buttons, (struct button){area_part(before, 0, 0, after.x - before.x, 1),
                                          string_format("%s %s", command, argument)});
}

static void add_side_name(const struct answer *answer, enum side side, struct buffer *out) {
    struct buffer name = {0};
    run_set_add_side_name(&answer->analysis->run_set, side, &name);
    struct span text = buffer_span(&name);
    text.length -= text.length > 1 && span_ends_with(text, "/");
    /* Folders are left out, unless they are all that tells the sides apart. */
    const struct profile *first = answer->analysis->filtered_runs.items[0].profile;
    const struct profile *last = VECTOR_LAST(answer->analysis->filtered_runs).profile;
    const bool needs_folder =
        answer->comparison && span_equals(span_basename(profile_string(first, first->meta.name)),
                                          span_basename(profile_string(last, last->meta.name)));
    buffer_add(out, needs_folder || span_find_text(text, "://") != SPAN_NOT_FOUND
                        ? text
                        : span_basename(text));
    buffer_release(&name);
}

struct summary {
    struct buffer title, current, extent;
};

static struct summary summarize(const struct answer *answer) {
    const struct analysis *analysis = answer->analysis;
    const struct comparison *comparison = answer->comparison;
    struct summary summary = {0};
    add_side_name(answer, SIDE_BASE, &summary.title);
    if (!comparison) {
        facts_add_total(analysis, &summary.current);
        facts_add_extent(&analysis->filtered_runs.items[0], &summary.extent);
        return summary;
    }
    buffer_add_text(&summary.title, " → ");
    add_side_name(answer, SIDE_NEW, &summary.title);
    buffer_printf(&summary.current, "%s %s → %s",
                  analysis->filtered_runs.items[0].run->scope.type ? "total" : analysis->type.name,
                  comparison_format(comparison, comparison->whole.value[SIDE_BASE]).text,
                  comparison_format(comparison, comparison->whole.value[SIDE_NEW]).text);
    if (comparison->scale != SCALE_SHARE)
        buffer_printf(&summary.current, " %s", change_format_ratio(&comparison->whole).text);
    buffer_add_text(&summary.extent, scale_title(comparison->scale));
    return summary;
}

static char *type_text(const struct type_total *type) {
    return string_format(" %s%s%s ", *type->name ? type->name : type->index.text,
                         *type->total.text ? " " : "", type->total.text);
}

static int type_width(const struct type_total *type) {
    char *text = type_text(type);
    const int width = type->is_current || type->is_empty ? 0 : columns_of(span_of(text));
    free(text);
    return width;
}

/* In the profile's order. Others than the current one get `room`, and a count stands for those that
 * do not fit. */
static void draw_types(struct session *session, struct area *row, struct span current, int room,
                       button_vector *buttons) {
    enum { COUNT_WIDTH = 4 };
    const type_totals *types = &session->answer->types;
    int needed = 0;
    for (size_t i = 0; i < types->count; i++)
        needed += type_width(&types->items[i]);
    const bool has_count = needed > room && room >= COUNT_WIDTH;
    size_t left_out = 0;
    room -= has_count ? COUNT_WIDTH : 0;
    for (size_t i = 0; i < MAX(types->count, 1); i++) {
        const struct type_total *type = types->count ? &types->items[i] : NULL;
        const struct area start = *row;
        if (!type || type->is_current) {
            area_printf(row, session_style(session, ROLE_TYPE), " %.*s ", (int)current.length,
                        current.data);
        } else if (type_width(type) > room) {
            left_out += !type->is_empty;
        } else if (!type->is_empty) {
            char *text = type_text(type);
            room -= type_width(type);
            area_write(row, (struct style){0}, span_of(text));
            buttons_add(buttons, start, *row, "type", type_total_choice(type));
            free(text);
        }
    }
    const struct area start = *row;
    if (has_count)
        area_printf(row, (struct style){0}, " +%zu", left_out);
    buttons_add(buttons, start, *row, "type", "");
}

void header_draw(struct session *session, const char *status, struct area row,
                 button_vector *buttons) {
    area_fill(row, session_style(session, ROLE_HEADER));
    area_take_left(&row, 1);
    if (*status)
        area_write_column((struct area[]){area_take_right(&row, columns_of(span_of(status)) + 2)},
                          columns_of(span_of(status)) + 1, session_style(session, ROLE_TITLE),
                          status);
    const struct shelf_item *wanted = session->wanted;
    if (!session->answer || !wanted->loaded.runs.count) {
        char *title = load_input_name(wanted->is_as_started ? session->options->title
                                                            : wanted->request.inputs.items[0]);
        area_write_tail(&row, session_style(session, ROLE_TITLE), span_of(title));
        free(title);
        return;
    }
    struct summary summary = summarize(session->answer);
    const struct span extent = span_of(buffer_text(&summary.extent));
    /* It says which snapshot or scale this is, without which the totals mislead. */
    const bool needs_extent =
        session->answer->comparison ||
        session->answer->analysis->filtered_runs.items[0].profile->snapshots.count;
    int room = row.width - GAP - (columns_of(buffer_span(&summary.current)) + 2) -
               (needs_extent ? columns_of(extent) + GAP + 1 : 0);
    const int most = session->answer->types.count > 1 ? MAX(room / 2, MOST_TITLE_WIDTH) : room;
    struct area name = area_take_left(&row, MIN(columns_of(buffer_span(&summary.title)),
                                                MAX(MIN(room, most), LEAST_TITLE_WIDTH)));
    room -= name.width;
    area_write_tail(&name, session_style(session, ROLE_TITLE), buffer_span(&summary.title));
    area_take_left(&row, GAP);
    draw_types(session, &row, buffer_span(&summary.current), room, buttons);
    area_take_left(&row, GAP);
    area_take_right(&row, 1);
    /* Their count may stand among the types already. */
    const size_t over = needs_extent || !buttons_have(buttons, "type samples")
                            ? SPAN_NOT_FOUND
                            : span_find_text(extent, "over ");
    const struct span shown = over == SPAN_NOT_FOUND ? extent : span_from(extent, over);
    if (shown.length && (needs_extent || columns_of(shown) <= row.width))
        area_write_column(&row, row.width, (struct style){0}, shown.data);
    buffer_release(&summary.title);
    buffer_release(&summary.current);
    buffer_release(&summary.extent);
}

static struct short_text tab_key(const struct session *session, const struct view *view) {
    char command[32];
    snprintf(command, sizeof command, "view %s", view->name);
    const uint32_t key = config_key(session->config, command);
    return key ? key_label(key) : (struct short_text){""};
}

void header_draw_tabs(struct session *session, struct area row, button_vector *buttons) {
    int count = 0;
    int roomy_width = 0;
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        if (!view_has_tab(all_views[i], session))
            continue;
        count++;
        roomy_width += (int)strlen(all_views[i]->title) + 4;
    }
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        const struct view *view = all_views[i];
        const bool is_current = view == session->display.view;
        const struct style style = session_style(session, is_current ? ROLE_TAB_ACTIVE : ROLE_TAB);
        const bool is_named = is_current || roomy_width - count <= row.canvas->width;
        const struct area start = row;
        if (!view_has_tab(view, session))
            continue;
        area_printf(&row, style, " %s%s%s%s", tab_key(session, view).text, is_named ? " " : "",
                    is_named ? view->title : "",
                    is_current || roomy_width <= row.canvas->width ? " " : "");
        buttons_add(buttons, start, row, "view", view->name);
    }
}

struct choice {
    char *text;
    const char *argument;
    bool is_chosen;
};
typedef VECTOR(struct choice) choice_vector;

static void add_named(choice_vector *choices, const char *const *names, size_t count,
                      size_t chosen) {
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(*choices,
                    (struct choice){string_format(" %s ", names[i]), names[i], i == chosen});
}

static choice_vector list_choices(const struct session *session) {
    const struct query *asked = &session_question(session)->query;
    const type_totals *types = &session->answer->types;
    choice_vector choices = {0};
    if (session->choices == CHOICES_GRANULARITY)
        add_named(&choices, granularity_names, GRANULARITY_COUNT, asked->granularity);
    if (session->choices == CHOICES_COLOUR)
        add_named(&choices, colouring_names, COLOURING_COUNT, session->display.colouring);
    for (size_t i = 0; session->choices == CHOICES_TYPE && i < types->count; i++)
        VECTOR_PUSH(choices, (struct choice){type_text(&types->items[i]),
                                             type_total_choice(&types->items[i]),
                                             i == session_asked_type(session)});
    return choices;
}

/* Wraps the list, of which only the rows from `first` on are drawn. Returns its rows, and sets the
 * one that has the chosen. */
static int flow_choices(struct session *session, const choice_vector *choices, struct area area,
                        int first, int *chosen_row, button_vector *buttons) {
    const char *command = choices_commands[session->choices];
    const int indent = (int)strlen(command) + 3;
    int x = indent;
    int y = 0;
    area_printf((struct area[]){area_row(area, 0)}, session_style(session, ROLE_TITLE), " %s",
                command);
    for (const struct choice *choice = choices->items; choice < choices->items + choices->count;
         choice++) {
        const int width = columns_of(span_of(choice->text)) + 1;
        if (x > indent && x + width > area.width) {
            x = indent;
            y++;
        }
        const struct area start = area_part(area, x, y - first, width, 1);
        struct area row = start;
        const struct style style =
            choice->is_chosen ? session_style(session, ROLE_SELECTED) : (struct style){0};
        area_write(&row, style, choice->is_chosen ? SPAN("▸") : SPAN(" "));
        area_write(&row, style, span_of(choice->text + 1));
        buttons_add(buttons, start, row, command, choice->argument);
        *chosen_row = choice->is_chosen ? y : *chosen_row;
        x += width;
    }
    return y + 1;
}

void header_draw_choices(struct session *session, struct area *area, button_vector *buttons) {
    choice_vector choices = list_choices(session);
    int chosen = 0;
    const int needed = flow_choices(session, &choices, area_part(*area, 0, 0, area->width, 0), 0,
                                    &chosen, buttons);
    const struct area box =
        area_take_bottom(area, MAX(MIN(needed, MIN(MOST_CHOICE_ROWS, area->height / 3)), 1));
    flow_choices(session, &choices, box, MAX(chosen + 1 - box.height, 0), &chosen, buttons);
    for (size_t i = 0; i < choices.count; i++)
        free(choices.items[i].text);
    VECTOR_RELEASE(choices);
}
