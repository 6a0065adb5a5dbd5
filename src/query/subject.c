#include "query/subject.h"

void subject_add(struct subject *subject, struct dataset *dataset, enum side side,
                 const struct query *scope) {
    VECTOR_PUSH(subject->runs, (struct run){dataset_retain(dataset), side,
                                            scope ? query_copy(scope) : (struct query){0}});
}

struct subject subject_copy(const struct subject *subject) {
    struct subject copy = {0};
    for (size_t i = 0; i < subject->runs.count; i++) {
        const struct run *run = &subject->runs.items[i];
        subject_add(&copy, run->dataset, run->side, &run->scope);
    }
    return copy;
}

void subject_release(struct subject *subject) {
    for (size_t i = 0; i < subject->runs.count; i++) {
        dataset_release(subject->runs.items[i].dataset);
        query_release(&subject->runs.items[i].scope);
    }
    VECTOR_RELEASE(subject->runs);
}

size_t subject_run_count(const struct subject *subject, enum side side) {
    size_t count = 0;
    for (size_t i = 0; i < subject->runs.count; i++)
        count += subject->runs.items[i].side == side;
    return count;
}

bool subject_is_comparison(const struct subject *subject) {
    return subject_run_count(subject, SIDE_NEW) > 0;
}

static void add_scope(const struct query *scope, struct buffer *out) {
    for (size_t i = 0; i < scope->filters.count; i++) {
        buffer_separate(out, " ");
        buffer_printf(out, "%s%s", scope->filters.items[i].kind == FILTER_WHERE_NOT ? "not " : "",
                      scope->filters.items[i].text);
    }
    if (scope->since || scope->until) {
        buffer_separate(out, " ");
        buffer_printf(out, "%s..%s", scope->since ? scope->since : "",
                      scope->until ? scope->until : "");
    }
    if (scope->type) {
        buffer_separate(out, " ");
        buffer_add_text(out, scope->type);
    }
}

void subject_add_side_name(const struct subject *subject, enum side side, struct buffer *out) {
    const size_t count = subject_run_count(subject, side);
    if (!count)
        return;
    const struct run *run = subject->runs.items;
    while (run->side != side)
        run++;
    const struct profile *profile = run->dataset->profile;
    struct buffer name = {0};
    const bool shares_profile = subject->runs.count == 2 &&
                                subject->runs.items[0].dataset == subject->runs.items[1].dataset;
    if (shares_profile)
        add_scope(&run->scope, &name);
    if (!name.length) {
        buffer_add(&name, profile_string(profile, profile->name));
        add_scope(&run->scope, &name);
    }
    if (count > 1)
        buffer_printf(&name, " and %zu more", count - 1);
    buffer_add(out, buffer_span(&name));
    buffer_release(&name);
}
