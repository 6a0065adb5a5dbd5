#include "ui/state/question.h"

#include "base/text.h"

struct question question_copy(const struct question *question) {
    struct question copy = *question;
    copy.query = query_copy(&question->query);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        copy.sides[side] = query_copy(&question->sides[side]);
    return copy;
}

void question_release(struct question *question) {
    query_release(&question->query);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        query_release(&question->sides[side]);
}

bool question_equals(const struct question *a, const struct question *b) {
    struct buffer flags[2] = {0};
    question_add_flags(a, &flags[0]);
    question_add_flags(b, &flags[1]);
    const bool equal = span_equals(buffer_span(&flags[0]), buffer_span(&flags[1]));
    buffer_release(&flags[0]);
    buffer_release(&flags[1]);
    return equal;
}

struct run_set question_run_set(const struct question *question, const struct run_set *loaded) {
    struct run_set run_set = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        const enum side from = question->is_swapped ? SIDE_NEW - side : side;
        if (question->is_split)
            run_set_add(&run_set, loaded->runs.items[0].indexed, side, &question->sides[from]);
        for (size_t i = 0; !question->is_split && i < loaded->runs.count; i++) {
            const struct run *run = &loaded->runs.items[i];
            if (run->side == (run_set_is_comparison(loaded) ? from : side))
                run_set_add_copy(&run_set, run, side);
        }
    }
    return run_set;
}

static void add_scope_flags(const struct query *scope, const char *side, struct buffer *out) {
    for (size_t i = 0; i < scope->filters.count; i++) {
        buffer_printf(out, " --%s-%s ", side, filter_names[scope->filters.items[i].kind]);
        text_add_shell_word(out, span_of(scope->filters.items[i].text));
    }
    if (scope->since || scope->until)
        buffer_printf(out, " --%s-time%s %s..%s", side, scope->excludes_times ? "-not" : "",
                      scope->since ? scope->since : "", scope->until ? scope->until : "");
}

void question_add_flags(const struct question *question, struct buffer *out) {
    query_add_flags(&question->query, out);
    if (question->is_split) {
        add_scope_flags(&question->sides[SIDE_BASE], "base", out);
        add_scope_flags(&question->sides[SIDE_NEW], "new", out);
    }
    if (question->is_inverted)
        buffer_add_text(out, " --invert");
    if (question->is_swapped)
        buffer_add_text(out, " --swap");
    if (question->scale != SCALE_ABSOLUTE && question->scale != SCALE_OPERATION) /* --ops says so */
        buffer_printf(out, " --scale %s", scale_names[question->scale]);
}
