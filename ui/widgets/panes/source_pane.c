#include "ui/widgets/panes/source_pane.h"

#include "base/pool.h"
#include "ui/widgets/code.h"
#include "workspace/source/editor.h"

enum {
    COST_WIDTH = 8,
    METER_WIDTH = 8,
    WIDTH_FOR_METERS = 44,
    WHEEL_LINES = 3,
    LEAST_SURROUNDINGS = 4
};
#define LEAST_HEAT_OF_NOTE 0.1

static void free_sources(struct sources *sources) {
    if (sources)
        sources_release(sources);
    free(sources);
}

void source_pane_outdate(struct source_pane *pane, bool is_entering) {
    pane->is_current = false;
    pane->is_fresh &= !is_entering;
}

void source_pane_release(struct source_pane *pane) {
    excerpt_release(&pane->excerpt);
    free_sources(pane->sources);
}

bool source_pane_lacks(const struct source_pane *pane, const struct session *session,
                       uint32_t row) {
    return !session->display.hides_panes &&
           (!pane->is_current || pane->row != row ||
            pane->has_full_names != session->display.has_full_names);
}

void source_pane_plan(struct source_pane *pane, struct prepared_excerpt *prepared, uint32_t row) {
    prepared->pane = pane;
    prepared->listing.row = prepared->callers.row = row;
    prepared->owns_sources = !pane->is_fresh;
    prepared->sources =
        prepared->owns_sources ? allocate_zeroed(1, sizeof(struct sources)) : pane->sources;
}

void source_pane_prepare(const struct view_input *input, void *prepared) {
    struct prepared_excerpt *excerpt = prepared;
    const uint32_t row = excerpt->listing.row;
    excerpt->sources->folders = &input->options->source_folders;
    excerpt->sources->is_swapped = input->answer->question.is_swapped;
    if (row != ROW_ALL)
        excerpt->listing = sources_list(excerpt->sources, input->answer->analysis, ALL_GROUPS, row);
    if (row != ROW_ALL && !task_is_cancelled())
        callers_find(input->answer->analysis, ALL_GROUPS, &row, 1, &excerpt->callers);
}

bool source_pane_show(struct session *session, void *state, void *work, bool is_entering) {
    (void)state, (void)is_entering;
    struct prepared_excerpt *prepared = work;
    struct source_pane *pane = prepared->pane;
    const bool is_alone = pane->prefers_code_alone && prepared->listing.parts.count &&
                          listing_has_text(prepared->listing.parts.items);
    struct excerpt excerpt =
        excerpt_new(session, &prepared->listing, is_alone ? NULL : &prepared->callers);
    const bool stays = pane->excerpt.title && strcmp(pane->excerpt.title, excerpt.title) == 0 &&
                       pane->cursor != pane->excerpt.hottest && pane->cursor < excerpt.lines.count;
    excerpt_release(&pane->excerpt);
    if (prepared->owns_sources)
        free_sources(pane->sources);
    prepared->owns_sources = false;
    pane->sources = prepared->sources;
    pane->excerpt = excerpt;
    pane->row = prepared->listing.row;
    pane->is_current = pane->is_fresh = true;
    pane->has_full_names = session->display.has_full_names;
    pane->cursor = stays ? pane->cursor : excerpt.hottest;
    pane->must_centre |= !stays;
    return true;
}

void source_pane_release_prepared(void *prepared) {
    struct prepared_excerpt *excerpt = prepared;
    listing_release(&excerpt->listing);
    callers_release(&excerpt->callers);
    if (excerpt->owns_sources)
        free_sources(excerpt->sources);
}

static void draw_code(const struct pen *pen, const struct excerpt *excerpt,
                      const struct excerpt_line *line, int number_width, int indent,
                      struct area row) {
    const int32_t number = listing_shown_number(&line->code);
    const bool is_hottest = line == &excerpt->lines.items[excerpt->hottest] &&
                            line->role != ROLE_FAINT && line->heat > 0;
    const struct style faint = pen_style(pen, is_hottest ? ROLE_TEXT : ROLE_FAINT);
    if (is_hottest && !pen->is_selected)
        area_fill(row, session_style(pen->session, ROLE_HOT_LINE));
    area_write_column(&row, COST_WIDTH,
                      is_hottest ? (struct style){.attributes = ATTRIBUTE_BOLD}
                                 : pen_style(pen, line->role),
                      line->cost.text);
    area_write(&row, (struct style){0}, is_hottest ? SPAN("▸") : SPAN(" "));
    area_write_column(&row, number_width, faint,
                      number ? decimal_format((struct decimal){number, 0}).text : "?");
    area_printf(&row, pen_style(pen, ROLE_ACCENT), "%c ", listing_edit_mark(&line->code));
    if (line->code.text.data)
        draw_code_line(pen, &row, &line->code, indent);
    if (!line->code.text.data && line->text)
        area_printf(&row, (struct style){0}, "→ %s", line->text);
    else if (!line->code.text.data && *line->cost.text)
        area_write(&row, faint, SPAN("itself"));
    else if (line->text && line->heat >= LEAST_HEAT_OF_NOTE &&
             columns_of(span_of(line->text)) + 5 <= row.width)
        area_printf(&row, faint, "   → %s", line->text);
}

static void draw_function(const struct pen *pen, const struct excerpt_line *line, struct area row) {
    area_write_column(&row, COST_WIDTH, pen_style(pen, line->role), line->cost.text);
    area_take_left(&row, 1);
    if (row.width >= WIDTH_FOR_METERS && !pen->session->answer->comparison) {
        area_draw_line(area_take_left(&row, METER_WIDTH), line->heat, pen_style(pen, ROLE_FAINT));
        area_take_left(&row, 1);
    }
    area_write(&row, pen_style(pen, line->target ? ROLE_TEXT : ROLE_FAINT), span_of(line->text));
}

/* Indentation gives way before the hottest line is cut. */
static int indent_for(const struct excerpt *excerpt, int room) {
    if (!excerpt->code_count)
        return 0;
    const struct listing_line *hottest = &excerpt->lines.items[excerpt->hottest].code;
    struct buffer text = {0};
    listing_add_text(hottest, &text);
    const int excess = columns_of(buffer_span(&text)) - room;
    buffer_release(&text);
    const int own = code_common_indent(hottest, 1);
    /* If it is cut anyway, one level stays, so that the code keeps its shape. */
    return MAX(excerpt->indent, excess <= own ? excess : own - TAB_COLS);
}

/* Code that does not fit is centred on the cursor, and what follows it waits. */
static void scroll(struct source_pane *pane) {
    const size_t height = (size_t)MAX(pane->shown.height, 1);
    const size_t count = MAX(pane->excerpt.code_count, pane->cursor + 1);
    if (pane->must_centre)
        pane->top = MIN(pane->cursor - MIN(pane->cursor, height / 2), count - MIN(count, height));
    pane->top = MAX(MIN(pane->top, pane->cursor), pane->cursor + 1 - MIN(pane->cursor + 1, height));
    pane->must_centre = false;
}

struct surroundings {
    int32_t first, last; /* the numbers of the function's own lines */
    int before, after;
};

/* Rows that would stay empty show what stands around the function in its file. */
static struct surroundings surroundings_of(const struct excerpt *excerpt, int height) {
    const int spare = height - (int)MIN(excerpt->lines.count, (size_t)height);
    const struct excerpt_line *lines = excerpt->lines.items;
    if (!excerpt->file || excerpt->remark || !excerpt->code_count || spare < LEAST_SURROUNDINGS)
        return (struct surroundings){0};
    struct surroundings around = {lines[0].code.number, lines[excerpt->code_count - 1].code.number,
                                  0, 0};
    if (!around.first || !around.last)
        return (struct surroundings){0};
    const int following = MAX((int)excerpt->file->lines.count - around.last, 0);
    around.before = MIN(MAX(spare / 3, spare - following), around.first - 1);
    around.after = MIN(spare - around.before, following);
    return around;
}

struct gutter {
    int number_width, indent;
};

static void draw_surroundings(const struct session *session, const struct excerpt *excerpt,
                              int32_t first, struct gutter gutter, struct area area) {
    const struct style faint = session_style(session, ROLE_FAINT);
    for (int y = 0; y < area.height; y++) {
        const struct listing_line line = source_file_line(excerpt->file, first + y);
        struct area row = area_row(area, y);
        struct buffer text = {0};
        listing_add_text(&line, &text);
        area_write_column(&row, COST_WIDTH + 1 + gutter.number_width, faint,
                          decimal_format((struct decimal){first + y, 0}).text);
        area_take_left(&row, 2);
        area_write(&row, faint,
                   span_from(buffer_span(&text),
                             MIN(strspn(buffer_text(&text), " "), (size_t)gutter.indent)));
        buffer_release(&text);
    }
}

static void draw_line(const struct pen *pen, const struct excerpt *excerpt, size_t index,
                      struct gutter gutter, struct area row) {
    const struct excerpt_line *line = &excerpt->lines.items[index];
    if (pen->is_selected)
        area_fill(row, session_style(pen->session, ROLE_SELECTED));
    if (line->kind == EXCERPT_CODE)
        draw_code(pen, excerpt, line, gutter.number_width, gutter.indent, row);
    else if (line->kind == EXCERPT_FUNCTION)
        draw_function(pen, line, row);
    else
        area_printf(
            &row,
            style_over((struct style){.attributes = ATTRIBUTE_ITALIC}, pen_style(pen, ROLE_FAINT)),
            " %s", line->text);
}

void source_pane_draw(struct source_pane *pane, struct session *session, struct area area,
                      bool has_focus) {
    const struct excerpt *excerpt = &pane->excerpt;
    pane_draw_title(session, area_take_top(&area, 1), has_focus,
                    excerpt->title ? excerpt->title : "Source",
                    excerpt->title ? excerpt->place : "working…");
    if (excerpt->remark)
        area_printf((struct area[]){area_take_top(&area, 1)},
                    session_style(session, excerpt->file ? ROLE_WARNING : ROLE_FAINT), " %s",
                    excerpt->remark);
    const struct surroundings around = surroundings_of(excerpt, area.height);
    int32_t last_number = around.last + around.after;
    for (size_t i = 0; i < excerpt->code_count; i++)
        last_number = MAX(last_number, listing_shown_number(&excerpt->lines.items[i].code));
    struct gutter gutter = {(int)strlen(decimal_format((struct decimal){last_number, 0}).text), 0};
    gutter.indent = indent_for(excerpt, area.width - COST_WIDTH - gutter.number_width - 3);
    draw_surroundings(session, excerpt, around.first - around.before, gutter,
                      area_take_top(&area, around.before));
    pane->must_centre |= area.height != pane->shown.height;
    pane->shown = area;
    pane->gap = around.after;
    scroll(pane);
    for (size_t i = pane->top; i < excerpt->lines.count && area.height; i++) {
        const struct pen pen = {session, has_focus && i == pane->cursor, false};
        /* A heading is not left alone at the bottom. */
        if (excerpt->lines.items[i].kind != EXCERPT_HEADING || area.height > 1 || pen.is_selected)
            draw_line(&pen, excerpt, i, gutter, area_row(area, 0));
        area_take_top(&area, 1);
        if (i + 1 == excerpt->code_count)
            draw_surroundings(session, excerpt, around.last + 1, gutter,
                              area_take_top(&area, around.after));
    }
}

bool source_pane_act(struct source_pane *pane, struct session *session, enum action action) {
    const struct excerpt *excerpt = &pane->excerpt;
    struct error error;
    if (action == ACTION_HOTTEST) {
        pane->cursor = excerpt->hottest;
        return true;
    }
    if (action != ACTION_EDIT)
        return pane_step(action, excerpt->lines.count, pane->shown.height, &pane->cursor);
    if (!excerpt->file || pane->cursor >= excerpt->code_count)
        return false;
    if (!editor_command(excerpt->file->path, MAX(excerpt->lines.items[pane->cursor].code.number, 1),
                        &session->wishes.program, &error))
        session_say(session, ROLE_ERROR, "%s", error.text);
    return true;
}

bool source_pane_point(struct source_pane *pane, const struct event *event) {
    size_t line = pane->top + (size_t)(event->y - pane->shown.y);
    const size_t code_count = pane->excerpt.code_count;
    if (line >= code_count)
        line = line < code_count + (size_t)pane->gap ? SIZE_MAX : line - (size_t)pane->gap;
    for (int i = 0; event->kind != EVENT_PRESS && i < WHEEL_LINES; i++)
        pane_step(event->kind == EVENT_WHEEL_UP ? ACTION_UP : ACTION_DOWN,
                  pane->excerpt.lines.count, 1, &pane->cursor);
    if (event->kind != EVENT_PRESS || event->y < pane->shown.y || line >= pane->excerpt.lines.count)
        return false;
    const bool was_there = line == pane->cursor;
    pane->cursor = line;
    return was_there;
}

uint32_t source_pane_target(const struct source_pane *pane, const struct session *session) {
    const char *name = pane->cursor < pane->excerpt.lines.count
                           ? pane->excerpt.lines.items[pane->cursor].target
                           : NULL;
    return name ? rows_find(&session->answer->analysis->rows, ROW_FRAME, span_of(name))
                : INTERN_NONE;
}
