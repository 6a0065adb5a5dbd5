/* The assertions of an expectations file, and the stacks behind one. */
#include "base/units.h"
#include "check/evidence.h"
#include "ui/widgets/list.h"

enum { MOST_STACKS = 500, RESULT_WIDTH = 22, WEIGHT_WIDTH = 12 };

/* The query does not apply to assertions, so the view keeps what it has until the data changes. */
struct prepared_checks {
    const struct check *known; /* the view's */
    bool wants_stacks, knows_stacks;
    size_t opened;

    bool has_check, has_evidence; /* new ones, which the view takes over */
    const struct check *check;
    struct error failure;
    struct evidence evidence;
};

struct checks {
    struct list list;
    const struct check *check; /* NULL, with `failure`, if the profile cannot be checked */
    struct error failure;
    bool wants_stacks, shows_stacks;
    size_t opened; /* the assertion whose stacks are shown */
    struct evidence evidence;
};

static void release_checks(void *state) {
    struct checks *checks = state;
    evidence_release(&checks->evidence);
    check_free(checks->check);
}

static const struct assertion *assertion_at(const struct checks *checks, size_t index) {
    return &checks->check->assertions.items[index];
}

static void count_lines(struct checks *checks) {
    list_set_count(&checks->list, checks->shows_stacks ? checks->evidence.stacks.count
                                  : checks->check      ? checks->check->assertions.count
                                                       : 0);
}

static void plan_checks(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)session, (void)is_entering;
    const struct checks *checks = state;
    *(struct prepared_checks *)prepared =
        (struct prepared_checks){.known = checks->check,
                                 .wants_stacks = checks->wants_stacks,
                                 .knows_stacks = checks->shows_stacks,
                                 .opened = checks->opened};
}

static void prepare_checks(const struct view_input *input, void *prepared) {
    struct prepared_checks *made = prepared;
    const struct indexed_profile *indexed =
        VECTOR_LAST(input->answer->analysis->run_set.runs).indexed;
    made->has_check = !made->known || made->known->indexed != indexed;
    if (made->has_check)
        made->check = check_new(input->options->expectations, indexed, NULL, &made->failure);
    const struct check *check = made->has_check ? made->check : made->known;
    made->has_evidence = made->wants_stacks && (made->has_check || !made->knows_stacks) && check &&
                         made->opened < check->assertions.count;
    if (made->has_evidence)
        made->evidence = check_evidence(check, &check->assertions.items[made->opened], MOST_STACKS);
}

static bool show_checks(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)session, (void)is_entering;
    struct checks *checks = state;
    struct prepared_checks *made = prepared;
    if (made->has_check) {
        check_free(checks->check);
        checks->check = made->check;
        checks->failure = made->failure;
        made->check = NULL;
    }
    if (made->has_check || made->has_evidence) {
        evidence_release(&checks->evidence);
        checks->evidence = made->evidence;
        made->evidence = (struct evidence){0};
        if (made->has_evidence && !checks->shows_stacks)
            checks->list.cursor = 0;
        checks->shows_stacks = checks->wants_stacks = made->has_evidence;
    }
    count_lines(checks);
    return true;
}

static void release_prepared_checks(void *prepared) {
    struct prepared_checks *made = prepared;
    evidence_release(&made->evidence);
    check_free(made->check);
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
    const uint32_t row = frames && frames->count
                             ? selection_find_row(session->answer, VECTOR_LAST(*frames))
                             : INTERN_NONE;
    if (row != INTERN_NONE)
        selection_set_row(&session->selection, session->answer, row);
}

static bool act_checks(struct session *session, void *state, enum action action) {
    struct checks *checks = state;
    if (action == ACTION_BACK && checks->shows_stacks) {
        checks->shows_stacks = checks->wants_stacks = false;
        count_lines(checks);
        session_refresh_view(session); /* so that no earlier plan brings them back */
        checks->list.cursor = checks->opened;
    } else if (action == ACTION_ENTER && checks->list.count && checks->shows_stacks) {
        checks_moved(session, checks);
        session_open_view(session, &view_flame);
    } else if (action == ACTION_ENTER && checks->list.count) {
        checks->opened = checks->list.cursor;
        checks->wants_stacks = true;
        session_refresh_view(session);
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
    .name = "checks",
    .title = "Checks",
    .key = '9',
    .hints = {{"enter", "stacks"}, {"back", "back"}, {"search", "search"}},
    .works_when_empty = true,
    .needs_expectations = true,
    .basis = BASIS_STACKS,
    .state_size = sizeof(struct checks),
    .prepared_size = sizeof(struct prepared_checks),
    .plan = plan_checks,
    .prepare = prepare_checks,
    .show = show_checks,
    .release_prepared = release_prepared_checks,
    .release = release_checks,
    .act = act_checks,
    .describe = describe_checks,
    .list = &(const struct list_ops){.draw_heading = draw_checks_heading,
                                     .draw_line = draw_checks_line,
                                     .text_at = checks_text_at,
                                     .moved = checks_moved},
};
