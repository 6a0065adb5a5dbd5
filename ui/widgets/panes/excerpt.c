#include "ui/widgets/panes/excerpt.h"

#include "ui/widgets/cells.h"
#include "ui/widgets/code.h"

#include <math.h>

enum { MOST_EDGES = 30, LEAST_PART_OF_HOTTEST = 10 };

static int64_t size_of(const int64_t total[SIDE_COUNT]) {
    return magnitude(total[SIDE_BASE]) + magnitude(total[SIDE_NEW]);
}

/* What heat follows: the cost, or how much it changed. */
static double weight_of(const struct session *session, const int64_t total[SIDE_COUNT]) {
    const struct comparison *comparison = session->answer->comparison;
    if (!comparison)
        return fabs((double)total[SIDE_BASE]);
    const struct change change = comparison_scale(comparison, total);
    return fabs(change_amount(&change));
}

static void set_cost(const struct session *session, struct excerpt_line *line, uint32_t about,
                     const int64_t total[SIDE_COUNT]) {
    const struct comparison *comparison = session->answer->comparison;
    if (!total[SIDE_BASE] && !total[SIDE_NEW])
        return;
    if (!comparison) {
        line->cost = analysis_format(session->answer->analysis, (double)total[SIDE_BASE]);
        line->role = line->kind == EXCERPT_CODE ? ROLE_METER : ROLE_TEXT;
        return;
    }
    const struct change change = comparison_change(comparison, about, total);
    line->cost = cell_of(comparison, comparison_format_marked(comparison, &change));
    line->role = change_role(&change);
}

static void set_target(const struct session *session, struct excerpt_line *line, uint32_t id) {
    const struct row *row = rows_get(&session->answer->analysis->rows, id);
    struct buffer name = {0};
    add_display_name(session, row, &name);
    line->text = buffer_detach(&name);
    line->target = row->role == ROW_FRAME ? span_copy(row->name) : NULL;
}

/* A hot spot is there for what is charged to it, and not for what it hands to the user's other
 * functions. */
static bool is_hot_spot(const struct answer *answer, uint32_t row) {
    const struct hot_spot *spots = answer->hot_spots.all.items;
    for (size_t i = 0; !answer->comparison && i < answer->hot_spots.own_count; i++)
        if (spots[i].row == row)
            return spots[i].size >= spots[0].size / LEAST_PART_OF_HOTTEST;
    return false;
}

static bool is_own(const struct session *session, uint32_t row) {
    return rows_get(&session->answer->analysis->rows, row)->origin == ORIGIN_OWN;
}

static struct excerpt_line code_line(const struct session *session, const struct listing_line *code,
                                     bool leaves_out_own) {
    struct excerpt_line line = {
        .kind = EXCERPT_CODE, .code = *code, .heat = weight_of(session, code->total)};
    const struct line_callee *main_callee = NULL;
    line.code.callees.items = NULL;
    line.code.callees.count = 0;
    set_cost(session, &line, ROW_ALL, code->total);
    for (const struct line_callee *callee = code->callees.items;
         code->callees.count && callee < code->callees.items + code->callees.count; callee++) {
        if (leaves_out_own && is_own(session, callee->row))
            line.heat =
                MAX(line.heat - weight_of(session, callee->total), weight_of(session, code->self));
        if (!main_callee &&
            2 * weight_of(session, callee->total) >= weight_of(session, code->total))
            main_callee = callee;
    }
    if (main_callee)
        set_target(session, &line, main_callee->row);
    return line;
}

/* Text that is known to be another version's would point at the wrong code. */
static void add_code(struct excerpt *excerpt, const struct session *session, uint32_t row,
                     const struct listing_part *part) {
    const bool leaves_out_own = is_hot_spot(session->answer, row);
    const bool has_text = part->is_text_true || !part->misfit;
    double peak = 0;
    for (size_t i = 0; i < part->lines.count; i++) {
        if (!has_text && !size_of(part->lines.items[i].total))
            continue;
        struct excerpt_line line = code_line(session, &part->lines.items[i], leaves_out_own);
        line.code.text = has_text ? line.code.text : (struct span){0};
        if (listing_shown_number(&line.code) &&
            (line.heat > peak || (peak == 0 && *line.cost.text))) {
            peak = line.heat;
            excerpt->hottest = excerpt->lines.count;
        }
        VECTOR_PUSH(excerpt->lines, line);
    }
    for (size_t i = 0; i < excerpt->lines.count; i++)
        excerpt->lines.items[i].heat = peak > 0 ? MIN(excerpt->lines.items[i].heat / peak, 1) : 0;
    excerpt->code_count = excerpt->lines.count;
    excerpt->indent = code_common_indent(part->lines.items, part->lines.count);
}

static void add_heading(struct excerpt *excerpt, const char *text) {
    VECTOR_PUSH(excerpt->lines,
                (struct excerpt_line){.kind = EXCERPT_HEADING, .text = string_copy(text)});
}

/* An edge to the function itself is its self cost. */
static void add_edge(struct excerpt *excerpt, const struct session *session,
                     const struct callers *callers, struct edge edge) {
    const double whole = (double)size_of(callers->total);
    struct excerpt_line line = {.kind = EXCERPT_FUNCTION,
                                .heat = (double)size_of(edge.total) / MAX(whole, 1)};
    set_cost(session, &line, edge.row, edge.total);
    if (edge.row == callers->row)
        line.text = string_copy("itself");
    else
        set_target(session, &line, edge.row);
    VECTOR_PUSH(excerpt->lines, line);
}

/* A function that calls nothing spends it all itself, which needs no saying. */
static void add_edges(struct excerpt *excerpt, const struct session *session,
                      const struct callers *callers) {
    const struct edge self = {callers->row,
                              .total = {callers->self[SIDE_BASE], callers->self[SIDE_NEW]}};
    bool lacks_self = size_of(self.total) > 0;
    const size_t count = MIN(callers->callees.count, MOST_EDGES);
    if (count || !callers->callers.count)
        add_heading(excerpt, "spent in");
    for (size_t i = 0; (count || !callers->callers.count) && i <= count; i++) {
        if (lacks_self &&
            (i == count || size_of(self.total) >= size_of(callers->callees.items[i].total))) {
            add_edge(excerpt, session, callers, self);
            lacks_self = false;
        }
        if (i < count)
            add_edge(excerpt, session, callers, callers->callees.items[i]);
    }
    if (callers->callers.count)
        add_heading(excerpt, "called from");
    for (size_t i = 0; i < MIN(callers->callers.count, MOST_EDGES); i++)
        add_edge(excerpt, session, callers, callers->callers.items[i]);
}

static char *remark_on(const struct listing_part *part, bool is_own) {
    if (part && part->misfit && part->is_text_true)
        return string_copy(part->misfit);
    if (part && part->misfit)
        return string_format("%.*s is another version; --source DIR says where this one is",
                             SPAN_QUOTE(span_basename(part->recorded_path)));
    if (!is_own || !part || listing_has_text(part))
        return NULL;
    return part->file ? string_format("%.*s was not found; --source DIR says where it is",
                                      SPAN_QUOTE(span_basename(part->recorded_path)))
                      : NULL;
}

struct excerpt excerpt_new(const struct session *session, const struct listing *listing,
                           const struct callers *callers) {
    const struct row *row = rows_get(&session->answer->analysis->rows, listing->row);
    const struct listing_part *part = listing->parts.count ? listing->parts.items : NULL;
    struct buffer text = {0};
    add_display_name(session, row, &text);
    struct excerpt excerpt = {.title = buffer_detach(&text),
                              .remark = remark_on(part, row->origin == ORIGIN_OWN)};
    if (part && part->lines.count &&
        listing_shown_number(&part->lines.items[listing_hottest_line(part)]))
        add_code(&excerpt, session, listing->row, part);
    excerpt.file = part && listing_has_text(part) ? part->file : NULL;
    buffer_add(&text, span_basename(part && part->recorded_path.length ? part->recorded_path
                                                                       : row->binary));
    if (excerpt.code_count)
        buffer_printf(&text, ":%d",
                      listing_shown_number(&excerpt.lines.items[excerpt.hottest].code));
    excerpt.place = string_copy(buffer_text(&text));
    buffer_release(&text);
    if (callers)
        add_edges(&excerpt, session, callers);
    return excerpt;
}

void excerpt_release(struct excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->lines.count; i++) {
        free(excerpt->lines.items[i].text);
        free(excerpt->lines.items[i].target);
    }
    VECTOR_RELEASE(excerpt->lines);
    free(excerpt->title);
    free(excerpt->place);
    free(excerpt->remark);
    *excerpt = (struct excerpt){0};
}
