/* The assertions of an expectations file, and the stacks behind one. */
#include "base/units.h"
#include "check/evidence.h"
#include "ui/widgets/list.h"

enum { MOST_STACKS = 500, RESULT_WIDTH = 22, WEIGHT_WIDTH = 12 };

struct checks {
    struct list list;
    struct check *check; /* NULL, with `failure`, if the profile cannot be checked */
    struct error failure;
    bool shows_stacks;
    size_t opened; /* the assertion whose stacks are shown */
    struct evidence evidence;
};

static void release_checks(void *state) {
    struct checks *checks = state;
    evidence_release(&checks->evidence);
    if (checks->check)
        check_free(checks->check);
    checks->evidence = (struct evidence){0};
    checks->check = NULL;
}

static const struct assertion *assertion_at(const struct checks *checks, size_t index) {
    return &checks->check->assertions.items[index];
}

static void show(struct checks *checks, bool shows_stacks) {
    evidence_release(&checks->evidence);
    checks->shows_stacks =
        shows_stacks && checks->check && checks->opened < checks->check->assertions.count;
    checks->evidence =
        checks->shows_stacks
            ? check_evidence(checks->check, assertion_at(checks, checks->opened), MOST_STACKS)
            : (struct evidence){0};
    list_set_count(&checks->list, checks->shows_stacks ? checks->evidence.stacks.count
                                  : checks->check      ? checks->check->assertions.count
                                                       : 0);
}

/* The query does not apply to assertions, so they change only with the data. */
static void rebuild_checks(struct session *session, void *state, bool is_entering) {
    (void)is_entering;
    struct checks *checks = state;
    const struct indexed_profile *indexed =
        VECTOR_LAST(session->answer->analysis->run_set.runs).indexed;
    if (checks->check && checks->check->indexed == indexed)
        return;
    release_checks(checks);
    checks->check = check_new(session->options->expectations, indexed, NULL, &checks->failure);
    show(checks, checks->shows_stacks);
}

static void draw_assertion(const struct pen *pen, const struct assertion *assertion,
                           struct area row) {
    area_write(&row, pen_style(pen, assertion->passed ? ROLE_FAINT : ROLE_ERROR),
               assertion->passed ? SPAN(" pass ") : SPAN(" FAIL "));
    struct area result = area_take_left(&row, RESULT_WIDTH);
    area_printf(&result, pen_style(pen, ROLE_TEXT), " %s", assertion->actual);
    area_printf(&row, pen_style(pen, ROLE_ACCENT), " %s ", assertion->type);
    /* Patterns for stacks start alike, and differ at the leaf. */
    area_write_tail(
        &row, pen_style(pen, pen->is_match ? ROLE_MATCH : ROLE_TEXT),
        span_of(*assertion->pattern ? assertion->pattern : assertion_kind_name(assertion->kind)));
    area_printf(&row, pen_style(pen, ROLE_FAINT), "  %s", assertion->labels);
}

static void draw_checks_heading(struct session *session, void *state, struct area *area) {
    const struct checks *checks = state;
    if (!checks->check) {
        area_write_wrapped(area_part(*area, 1, 1, area->width - 2, area->height),
                           session_style(session, ROLE_ERROR), span_of(checks->failure.text));
        return;
    }
    struct area row = area_take_top(area, 1);
    if (checks->shows_stacks) {
        draw_assertion(&(struct pen){.session = session}, assertion_at(checks, checks->opened),
                       row);
        row = area_take_top(area, 1);
        area_printf(&row, session_style(session, ROLE_FAINT), " %s: %zu",
                    evidence_title(&checks->evidence), checks->evidence.count);
        return;
    }
    size_t failed = 0;
    for (size_t i = 0; i < checks->check->assertions.count; i++)
        failed += !assertion_at(checks, i)->passed;
    area_printf(&row, session_style(session, failed ? ROLE_ERROR : ROLE_TITLE),
                " %zu passed, %zu failed", checks->check->assertions.count - failed, failed);
    area_printf(&row, session_style(session, ROLE_FAINT),
                "  on the whole profile; filters do not apply");
}

static void checks_text_at(const struct session *session, const void *state, size_t line,
                           struct buffer *text) {
    (void)session;
    const struct checks *checks = state;
    if (!checks->shows_stacks)
        buffer_add_text(text, assertion_at(checks, line)->pattern);
    const string_vector *frames =
        checks->shows_stacks ? &checks->evidence.stacks.items[line].frames : &(string_vector){0};
    for (size_t i = 0; i < frames->count; i++)
        buffer_printf(text, "%s%s", i ? ";" : "", frames->items[i]);
}

static void draw_checks_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct checks *checks = state;
    if (!checks->shows_stacks) {
        draw_assertion(pen, assertion_at(checks, line), row);
        return;
    }
    struct buffer stack = {0};
    checks_text_at(pen->session, checks, line, &stack);
    area_write_column(&row, WEIGHT_WIDTH, pen_style(pen, ROLE_TEXT),
                      quantity_format(decimal_to_double(checks->evidence.stacks.items[line].weight),
                                      assertion_at(checks, checks->opened)->unit)
                          .text);
    area_take_left(&row, 2);
    area_write_tail(&row, pen_style(pen, pen->is_match ? ROLE_MATCH : ROLE_TEXT),
                    buffer_span(&stack));
    buffer_release(&stack);
}

/* A stack's leaf becomes the selection, so that the other views open on it. */
static void checks_moved(struct session *session, void *state) {
    const struct checks *checks = state;
    const string_vector *frames =
        checks->shows_stacks ? &checks->evidence.stacks.items[checks->list.cursor].frames : NULL;
    const uint32_t row =
        frames && frames->count
            ? rows_find(&session->answer->analysis->rows, ROW_FRAME, span_of(VECTOR_LAST(*frames)))
            : INTERN_NONE;
    if (row != INTERN_NONE)
        selection_set_row(&session->selection, session->answer, row);
}

static bool act_checks(struct session *session, void *state, enum action action) {
    struct checks *checks = state;
    if (action == ACTION_BACK && checks->shows_stacks) {
        show(checks, false);
        checks->list.cursor = checks->opened;
    } else if (action == ACTION_ENTER && checks->list.count && checks->shows_stacks) {
        checks_moved(session, checks);
        session_open_view(session, VIEW_FLAME);
    } else if (action == ACTION_ENTER && checks->list.count) {
        checks->opened = checks->list.cursor;
        checks->list.cursor = 0;
        show(checks, true);
    } else {
        return false;
    }
    return true;
}

static void describe_checks(struct session *session, void *state, struct detail *detail) {
    const struct checks *checks = state;
    if (!checks->list.count)
        return;
    const struct assertion *assertion =
        assertion_at(checks, checks->shows_stacks ? checks->opened : checks->list.cursor);
    checks_text_at(session, checks, checks->list.cursor, &detail->name);
    buffer_add_text(&detail->place, checks->shows_stacks
                                        ? checks->evidence.stacks.items[checks->list.cursor].labels
                                        : assertion->labels);
    buffer_printf(&detail->numbers, "expected %s   actual %s", assertion->expected,
                  assertion->actual);
}

const struct view view_checks = {
    .title = "Checks",
    .hints = {{"enter", "stacks"}, {"back", "back"}, {"search", "search"}},
    .works_when_empty = true,
    .state_size = sizeof(struct checks),
    .rebuild = rebuild_checks,
    .release = release_checks,
    .act = act_checks,
    .describe = describe_checks,
    .list = &(const struct list_ops){.draw_heading = draw_checks_heading,
                                     .draw_line = draw_checks_line,
                                     .text_at = checks_text_at,
                                     .moved = checks_moved},
};
