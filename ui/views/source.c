/* One function's source, with the cost of each line and what it calls. */
#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/code.h"
#include "ui/widgets/function_history.h"
#include "ui/widgets/origins.h"
#include "workspace/source/editor.h"
#include "workspace/source/sources.h"

enum { VALUE_WIDTH = 8, SHARE_WIDTH = 7, SHORT_BAR = 2, LONG_BAR = 6, WIDTH_FOR_SHARES = 100 };

/* Against the hottest line. */
static const double least_heat_to_stand_out = 0.5;

struct source_line {
    enum { LINE_FILE, LINE_REMARK, LINE_CODE, LINE_CALLEE } kind;
    const struct listing_part *part;
    const struct listing_line *code; /* also for its callees */
    const struct line_callee *callee;
    const char *remark;
    int indent; /* that all lines of the part have */
};

struct prepared_source {
    char *name;
    struct sources *sources; /* the view's, which only `prepare` adds to, or else its own */
    bool owns_sources;
    struct listing listing;
};

struct source_view {
    struct list list;
    struct function_history history;
    struct sources *sources;
    const struct listing *listing;
    VECTOR(struct source_line) lines;
    int number_width;
    bool hides_callees;
    /* Where the cursor is to go when next shown. */
    bool seeks_hottest;
    char *sought_callee;
};

static void add_remark(struct source_view *view, const struct listing_part *part,
                       const char *remark) {
    VECTOR_PUSH(view->lines, (struct source_line){LINE_REMARK, part, .remark = remark});
}

static struct short_text number_of(const struct listing_line *code) {
    const int32_t number = listing_shown_number(code);
    return number ? decimal_format((struct decimal){number, 0}) : (struct short_text){"?"};
}

static void add_part(struct source_view *view, const struct listing_part *part) {
    VECTOR_PUSH(view->lines, (struct source_line){LINE_FILE, .part = part});
    const int indent = code_common_indent(part->lines.items, part->lines.count);
    if (part->misfit)
        add_remark(view, part, part->misfit);
    if (part->caution)
        add_remark(view, part, part->caution);
    for (const struct listing_line *code = part->lines.items;
         code < part->lines.items + part->lines.count; code++) {
        view->number_width = MAX(view->number_width, 1 + (int)strlen(number_of(code).text));
        VECTOR_PUSH(view->lines,
                    (struct source_line){LINE_CODE, part, .code = code, .indent = indent});
        for (size_t i = 0; !view->hides_callees && i < code->callees.count; i++)
            VECTOR_PUSH(view->lines,
                        (struct source_line){LINE_CALLEE, part, code,
                                             .callee = &code->callees.items[i], .indent = indent});
    }
    if (!part->file || part->file->path)
        return;
    add_remark(view, part, "The file was not found; --source DIR says where it is. Looked for it:");
    for (size_t i = 0; i < part->file->places.count; i++)
        add_remark(view, part, part->file->places.items[i]);
}

static void list_lines(struct source_view *view) {
    view->lines.count = 0;
    view->number_width = columns_of(SPAN("line"));
    for (size_t i = 0; i < view->listing->parts.count; i++)
        add_part(view, &view->listing->parts.items[i]);
    list_set_count(&view->list, view->lines.count);
}

static void go_to_code(struct source_view *view, const struct listing_line *code) {
    for (size_t i = 0; i < view->lines.count; i++)
        if (view->lines.items[i].kind == LINE_CODE && view->lines.items[i].code == code)
            view->list.cursor = i;
    view->list.must_centre = true;
}

static void go_to_hottest(struct source_view *view) {
    const struct listing_part *part = view->listing->parts.items;
    if (view->listing->parts.count && part->lines.count)
        go_to_code(view, &part->lines.items[listing_hottest_line(part)]);
}

static const struct line_callee *callee_of(const struct source_line *line) {
    return line->callee                              ? line->callee
           : line->code && line->code->callees.count ? line->code->callees.items
                                                     : NULL;
}

static void go_to_call(const struct session *session, struct source_view *view, const char *name) {
    const uint32_t row = rows_find(&session->answer->analysis->rows, ROW_FRAME, span_of(name));
    for (size_t i = view->lines.count; i--;)
        if (callee_of(&view->lines.items[i]) && callee_of(&view->lines.items[i])->row == row)
            go_to_code(view, view->lines.items[i].code);
}

static void free_sources(struct sources *sources) {
    if (sources)
        sources_release(sources);
    free(sources);
}

static void plan_source(struct session *session, void *state, void *prepared, bool is_entering) {
    struct source_view *view = state;
    struct prepared_source *source = prepared;
    source->name = function_history_plan(&view->history, session, is_entering);
    source->owns_sources = is_entering || !view->sources; /* the files may have been edited */
    source->sources =
        source->owns_sources ? allocate_zeroed(1, sizeof(struct sources)) : view->sources;
}

static void prepare_source(const struct view_input *input, void *prepared) {
    struct prepared_source *source = prepared;
    const uint32_t row = source->listing.row = function_history_find(input, source->name);
    source->sources->folders = &input->options->source_folders;
    source->sources->is_swapped = input->answer->question.is_swapped;
    if (row != INTERN_NONE)
        source->listing = sources_list(source->sources, input->answer->analysis, ALL_GROUPS, row);
}

static bool show_source(struct session *session, void *state, void *prepared, bool is_entering) {
    struct source_view *view = state;
    struct prepared_source *source = prepared;
    if (!function_history_show(&view->history, session, source->listing.row))
        return false;
    if (source->owns_sources)
        free_sources(view->sources);
    source->owns_sources = false;
    view->sources = source->sources;
    view->listing = &source->listing;
    list_lines(view);
    selection_set_row(&session->selection, session->answer, source->listing.row);
    if (is_entering || view->seeks_hottest)
        go_to_hottest(view);
    else if (view->sought_callee)
        go_to_call(session, view, view->sought_callee);
    view->seeks_hottest = false;
    string_replace(&view->sought_callee, NULL);
    return true;
}

static void release_prepared_source(void *prepared) {
    struct prepared_source *source = prepared;
    free(source->name);
    listing_release(&source->listing);
    if (source->owns_sources)
        free_sources(source->sources);
}

static bool is_wide(struct area row) {
    return row.canvas->width >= WIDTH_FOR_SHARES;
}

static struct area take_bar(struct area *row) {
    area_take_left(row, 1);
    return area_take_left(row, is_wide(*row) ? LONG_BAR : SHORT_BAR);
}

/* Alone, the columns are self and total; in a comparison, the totals of the sides. */
static void draw_values(const struct pen *pen, struct area *row, enum role role,
                        const int64_t *self, const int64_t *total) {
    const struct answer *answer = pen->session->answer;
    const struct comparison *comparison = answer->comparison;
    const struct change change =
        comparison ? comparison_change(comparison, ROW_ALL, total) : (struct change){0};
    const int64_t values[2] = {comparison ? total[SIDE_BASE] : self[SIDE_BASE],
                               total[comparison ? SIDE_NEW : SIDE_BASE]};
    for (size_t i = 0; i < 2; i++) {
        const struct short_text text = comparison
                                           ? comparison_format(comparison, change.value[i])
                                           : analysis_format(answer->analysis, (double)values[i]);
        area_write_column(row, VALUE_WIDTH, pen_style(pen, role),
                          values[i] ? cell_of(comparison, text).text : "");
    }
    if (comparison)
        area_write_column(
            row, VALUE_WIDTH + 2, pen_style(pen, change_role(&change)),
            change_amount(&change) != 0
                ? cell_of(comparison, comparison_format_marked(comparison, &change)).text
                : "");
    else if (is_wide(*row))
        area_write_column(row, SHARE_WIDTH, pen_style(pen, ROLE_FAINT),
                          values[1] ? percent_format((double)values[1],
                                                     (double)share_base(pen->session, SIDE_BASE))
                                          .text
                                    : "");
}

static void draw_source_heading(struct session *session, void *state, struct area *area) {
    const struct source_view *view = state;
    const bool compares = session->answer->comparison != NULL;
    const struct style faint = session_style(session, ROLE_FAINT);
    struct area row = area_take_top(area, 1);
    area_write_column(&row, VALUE_WIDTH, faint, compares ? "before" : "self");
    area_write_column(&row, VALUE_WIDTH, faint, compares ? "after" : "total");
    if (compares) {
        area_write_column(&row, VALUE_WIDTH + 2, faint, "change");
    } else if (is_wide(row)) {
        struct area share = area_take_left(&row, SHARE_WIDTH);
        area_take_left(&share, SHARE_WIDTH - 1 - (int)strlen(share_base_name(session)));
        area_printf(&share, faint, "%%%s", share_base_name(session));
    }
    take_bar(&row);
    area_write_column(&row, view->number_width, faint, "line");
    if (!view->lines.count)
        area_printf(&row, faint, "  This function has no samples here.");
    else if (compares)
        area_printf(&row, faint, "  total of each line; " NOISE_MARK " marks noise");
}

/* In a comparison, only a line that really changed has colour. */
static void draw_code(const struct pen *pen, const struct source_view *view,
                      const struct source_line *line, struct area row) {
    const struct listing_line *code = line->code;
    const struct comparison *comparison = pen->session->answer->comparison;
    const double heat = MAX(listing_heat(view->listing, code, SIDE_BASE),
                            listing_heat(view->listing, code, SIDE_NEW));
    enum role role = ROLE_HEAT;
    if (comparison) {
        const struct change change = comparison_change(comparison, ROW_ALL, code->total);
        role = change_role(&change);
    }
    if (heat >= least_heat_to_stand_out && role != ROLE_FAINT)
        area_fill(row, pen_style(pen, ROLE_HOT_LINE));
    draw_values(pen, &row, ROLE_TEXT, code->self, code->total);
    area_draw_bar(take_bar(&row), heat, pen_style(pen, role));
    area_write_column(&row, view->number_width, pen_style(pen, heat > 0 ? ROLE_TITLE : ROLE_FAINT),
                      number_of(code).text);
    area_printf(&row, pen_style(pen, ROLE_ACCENT), "%c ", listing_edit_mark(code));
    draw_code_line(pen, &row, code, line->indent);
}

static void draw_callee(const struct pen *pen, const struct source_view *view,
                        const struct source_line *line, struct area row) {
    const struct row *callee = rows_get(&pen->session->answer->analysis->rows, line->callee->row);
    const bool has_colour = !pen->is_selected && !pen->session->answer->comparison;
    draw_values(pen, &row, ROLE_FAINT, (int64_t[SIDE_COUNT]){0}, line->callee->total);
    take_bar(&row);
    area_take_left(&row, view->number_width + 2);
    area_take_left(
        &row, MIN(MAX(code_common_indent(line->code, 1) - line->indent, 0) + 2, row.width / 3));
    area_write(&row,
               has_colour ? origin_style(pen->session, callee->origin) : pen_style(pen, ROLE_FAINT),
               SPAN("→ "));
    struct buffer name = {0};
    add_fitted_name(pen->session, callee, row.width, false, &name);
    area_write(&row, pen_style(pen, ROLE_FAINT), buffer_span(&name));
    if (line->callee->is_inlined && row.width >= columns_of(SPAN(" (inline)")))
        area_write(&row, pen_style(pen, ROLE_FAINT), SPAN(" (inline)"));
    buffer_release(&name);
}

static void draw_source_line(const struct pen *pen, void *state, size_t index, struct area row) {
    const struct source_view *view = state;
    const struct source_line *line = &view->lines.items[index];
    const struct listing_part *part = line->part;
    if (line->kind == LINE_CODE) {
        draw_code(pen, view, line, row);
    } else if (line->kind == LINE_CALLEE) {
        draw_callee(pen, view, line, row);
    } else if (line->kind == LINE_REMARK) {
        area_printf(&row, pen_style(pen, ROLE_WARNING), " %s", line->remark);
    } else {
        const bool is_one_sided = pen->session->answer->comparison &&
                                  part->has_side[SIDE_BASE] != part->has_side[SIDE_NEW];
        area_printf(&row, pen_style(pen, ROLE_FAINT), " %s",
                    !is_one_sided               ? ""
                    : part->has_side[SIDE_BASE] ? "before: "
                                                : "after: ");
        area_write_tail(&row, pen_style(pen, ROLE_KEY),
                        !part->file        ? SPAN("(the profile names no file)")
                        : part->file->path ? span_of(part->file->path)
                                           : part->recorded_path);
        if (part->is_newer && !part->misfit)
            area_printf(&row, pen_style(pen, ROLE_FAINT), "  (newer than the recording)");
    }
}

static void source_text_at(const struct session *session, const void *state, size_t index,
                           struct buffer *text) {
    (void)session;
    const struct source_line *line = &((const struct source_view *)state)->lines.items[index];
    if (line->kind == LINE_CODE)
        listing_add_text(line->code, text);
}

static void edit(struct session *session, const struct source_line *line) {
    const struct source_file *file = line->part->file;
    struct error error;
    if (!file || !file->path)
        session_say(session, ROLE_ERROR,
                    "There is no file to edit; --source DIR says where it is.");
    else if (!editor_command(
                 file->path,
                 MAX(line->code && line->code->number ? line->code->number : line->part->start_line,
                     1),
                 &session->wishes.program, &error))
        session_say(session, ROLE_ERROR, "%s", error.text);
}

static bool act_source(struct session *session, void *state, enum action action) {
    struct source_view *view = state;
    if ((action == ACTION_BACK || action == ACTION_LEFT) && function_history_pop(&view->history)) {
        string_replace(&view->sought_callee,
                       rows_get(&session->answer->analysis->rows, view->listing->row)->name.data);
        session_refresh_view(session);
        return true;
    }
    if (action == ACTION_BACK && session->earlier_view == &view_callers)
        session_open_view(session, &view_callers);
    if (!view->lines.count || action == ACTION_BACK)
        return session->display.view != &view_source;
    const struct source_line line = view->lines.items[view->list.cursor];
    if ((action == ACTION_ENTER || action == ACTION_RIGHT) && callee_of(&line)) {
        function_history_push(&view->history, session, callee_of(&line)->row);
        view->seeks_hottest = true;
        session_refresh_view(session);
    } else if (action == ACTION_TOGGLE) {
        view->hides_callees = !view->hides_callees;
        list_lines(view);
        go_to_code(view, line.code);
    } else if (action == ACTION_HOTTEST) {
        go_to_hottest(view);
    } else if (action == ACTION_EDIT) {
        edit(session, &line);
    } else {
        return false;
    }
    return true;
}

static void describe_source(struct session *session, void *state, struct detail *detail) {
    const struct source_view *view = state;
    describe_row(session, view->listing->row, detail);
    describe_cost(session, "total", view->listing->row, view->listing->total, &detail->numbers);
    describe_cost(session, "self", view->listing->row, view->listing->self, &detail->numbers);
    const struct listing_line *code =
        view->lines.count ? view->lines.items[view->list.cursor].code : NULL;
    if (code && !session->answer->comparison)
        describe_cost(session, "this line", ROW_ALL, code->total, &detail->numbers);
}

static void release_source(void *state) {
    struct source_view *view = state;
    free_sources(view->sources);
    free(view->sought_callee);
    string_vector_release(&view->history.names);
    VECTOR_RELEASE(view->lines);
}

const struct view view_source = {
    .name = "source",
    .title = "Source",
    .key = '7',
    .hints = {{"enter", "go to callee"},
              {"back", "back"},
              {"hottest", "hottest"},
              {"edit", "edit"},
              {"toggle", "callees"},
              {"search", "search"},
              {"view asm", "instructions"}},
    .basis = BASIS_CALLS,
    .state_size = sizeof(struct source_view),
    .prepared_size = sizeof(struct prepared_source),
    .plan = plan_source,
    .prepare = prepare_source,
    .show = show_source,
    .release_prepared = release_prepared_source,
    .release = release_source,
    .act = act_source,
    .describe = describe_source,
    .list = &(const struct list_ops){.draw_heading = draw_source_heading,
                                     .draw_line = draw_source_line,
                                     .text_at = source_text_at},
};
