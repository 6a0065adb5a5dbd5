#include "query/run_set.h"

void run_set_add(struct run_set *run_set, const struct indexed_profile *indexed, enum side side,
                 const struct query *scope) {
    VECTOR_PUSH(run_set->runs,
                (struct run){indexed_profile_retain(indexed), side,
                             .scope = scope ? query_copy(scope) : (struct query){0}});
}

void run_set_add_copy(struct run_set *run_set, const struct run *run, enum side side) {
    run_set_add(run_set, run->indexed, side, &run->scope);
    struct run *copy = &VECTOR_LAST(run_set->runs);
    copy->operations = run->operations;
    copy->allocates_nothing = run->allocates_nothing;
    for (size_t i = 0; i < run->remarks.count; i++)
        VECTOR_PUSH(copy->remarks, string_copy(run->remarks.items[i]));
}

struct run_set run_set_copy(const struct run_set *run_set) {
    struct run_set copy = {0};
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct run *run = &run_set->runs.items[i];
        run_set_add_copy(&copy, run, run->side);
    }
    return copy;
}

void run_set_release(struct run_set *run_set) {
    for (size_t i = 0; i < run_set->runs.count; i++) {
        indexed_profile_release(run_set->runs.items[i].indexed);
        query_release(&run_set->runs.items[i].scope);
        string_vector_release(&run_set->runs.items[i].remarks);
    }
    VECTOR_RELEASE(run_set->runs);
}

size_t run_set_count(const struct run_set *run_set, enum side side) {
    size_t count = 0;
    for (size_t i = 0; i < run_set->runs.count; i++)
        count += run_set->runs.items[i].side == side;
    return count;
}

bool run_set_is_comparison(const struct run_set *run_set) {
    /* Each side's runs lie together, so this spares counting thousands of them. */
    const size_t count = run_set->runs.count;
    return count && (run_set->runs.items[0].side == SIDE_NEW ||
                     run_set->runs.items[count - 1].side == SIDE_NEW ||
                     run_set_count(run_set, SIDE_NEW) > 0);
}

static void add_scope(const struct query *scope, struct buffer *out) {
    for (size_t i = 0; i < scope->filters.count; i++) {
        buffer_separate(out, " ");
        buffer_printf(out, "%s%s", scope->filters.items[i].kind == FILTER_WHERE_NOT ? "not " : "",
                      scope->filters.items[i].text);
    }
    if (scope->since || scope->until) {
        buffer_separate(out, " ");
        buffer_printf(out, "%s%s..%s", scope->excludes_times ? "not " : "",
                      scope->since ? scope->since : "", scope->until ? scope->until : "");
    }
    if (scope->type) {
        buffer_separate(out, " ");
        buffer_add_text(out, scope->type);
    }
}

void run_set_add_side_name(const struct run_set *run_set, enum side side, struct buffer *out) {
    const size_t count = run_set_count(run_set, side);
    if (!count)
        return;
    const struct run *run = run_set->runs.items;
    while (run->side != side)
        run++;
    const struct profile *profile = run->indexed->profile;
    struct buffer name = {0};
    const bool shares_profile = run_set->runs.count == 2 &&
                                run_set->runs.items[0].indexed == run_set->runs.items[1].indexed;
    if (shares_profile)
        add_scope(&run->scope, &name);
    if (!name.length) {
        buffer_add(&name, profile_string(profile, profile->meta.name));
        add_scope(&run->scope, &name);
    }
    if (count > 1)
        buffer_printf(&name, " and %zu more", count - 1);
    buffer_add(out, buffer_span(&name));
    buffer_release(&name);
}
