#include "ui/state/answer.h"

#include "base/pool.h"
#include "query/results/health.h"

/* Smaller flaws are left to the Info view. */
#define LEAST_SHARE_OF_CONCERN 0.001

static void open_visible_calls(struct calltree *tree, struct needs needs) {
    const struct call root = calltree_get(tree, CALL_ROOT);
    const int64_t least = call_size(&root) / MAX(needs.width, 1);
    for (uint32_t id = CALL_ROOT; id != NO_CALL;) {
        const struct call call = calltree_get(tree, id);
        id = call_size(&call) >= least && (int)call.depth < needs.height ? calltree_next(tree, id)
                                                                         : calltree_skip(tree, id);
    }
}

static void add_comparison(struct answer *answer) {
    answer->comparison = comparison_new(answer->analysis, answer->question.scale);
    answer->culprits = culprits_find(answer->comparison);
    string_vector warnings = comparison_warnings(answer->comparison);
    for (size_t i = 0; i < answer->concerns.count; i++)
        VECTOR_PUSH(warnings, answer->concerns.items[i]);
    VECTOR_RELEASE(answer->concerns);
    answer->concerns = warnings;
}

static void fill_table(void *answer, size_t place) {
    answer_table(answer, place);
}

struct answer *answer_new(const struct run_set *loaded, const struct question *question,
                          struct needs needs, struct error *error) {
    struct run_set run_set = question_run_set(question, loaded);
    struct analysis *analysis = analysis_new(&run_set, &question->query, error);
    run_set_release(&run_set);
    if (analysis && analysis->is_comparison && !scale_check(question->scale, analysis, error)) {
        analysis_free(analysis);
        return NULL;
    }
    if (!analysis)
        return NULL;
    struct answer *answer = allocate_zeroed(1, sizeof *answer);
    answer->question = question_copy(question);
    answer->analysis = analysis;
    answer->tree = calltree_new(analysis, question->is_inverted);
    answer->concerns = health_concerns(analysis, LEAST_SHARE_OF_CONCERN);
    if (analysis->is_comparison)
        add_comparison(answer);
    if (needs.parts & NEED_CALLS)
        open_visible_calls(answer->tree, needs);
    if (needs.parts & NEED_TABLES) {
        while (answer->tables.count < MIN(answer_groups(answer)->count, GROUPS_OPEN_AT_FIRST))
            VECTOR_PUSH(answer->tables, NULL);
        pool_for_each(answer->tables.count, fill_table, answer);
    }
    if (needs.parts & NEED_LABELS)
        answer_labels(answer);
    if (needs.parts & NEED_TIMELINE)
        answer_timeline(answer, needs.width);
    return answer;
}

void answer_free(struct answer *answer) {
    if (!answer)
        return;
    for (size_t i = 0; i < answer->tables.count; i++) {
        struct table *table = answer->tables.items[i];
        if (!table)
            continue;
        totals_release(&table->totals);
        if (table->comparison && table->comparison != answer->comparison)
            comparison_free(table->comparison);
        free(table);
    }
    if (answer->labels)
        label_totals_release(answer->labels);
    if (answer->comparison)
        comparison_free(answer->comparison);
    free(answer->labels);
    timeline_free(answer->timeline);
    VECTOR_RELEASE(answer->tables);
    VECTOR_RELEASE(answer->groups);
    culprits_release(&answer->culprits);
    string_vector_release(&answer->concerns);
    calltree_free(answer->tree);
    analysis_free(answer->analysis);
    question_release(&answer->question);
    free(answer);
}

const group_totals *answer_groups(struct answer *answer) {
    if (!answer->groups.items)
        answer->groups = group_totals_new(answer->analysis);
    return &answer->groups;
}

struct table *answer_table(struct answer *answer, size_t place) {
    while (answer->tables.count <= place)
        VECTOR_PUSH(answer->tables, NULL);
    if (answer->tables.items[place])
        return answer->tables.items[place];
    const uint32_t group = answer_groups(answer)->items[place].group;
    struct table *table = answer->tables.items[place] = allocate_zeroed(1, sizeof *table);
    table->totals.analysis = answer->analysis;
    if (!answer->comparison)
        totals_fill(&table->totals, group);
    else
        table->comparison = answer->analysis->query.group_by
                                ? comparison_of_group(answer->comparison, group)
                                : answer->comparison;
    return table;
}

const struct label_totals *answer_labels(struct answer *answer) {
    if (!answer->labels) {
        answer->labels = allocate(1, sizeof *answer->labels);
        *answer->labels = label_totals_new(answer->analysis);
    }
    return answer->labels;
}

struct timeline *answer_timeline(struct answer *answer, int width) {
    if (answer->timeline_width != width) {
        timeline_free(answer->timeline);
        answer->timeline_width = width;
        answer->timeline = timeline_new(&answer->analysis->run_set, &answer->analysis->query,
                                        (size_t)MAX(width - TIMELINE_AXIS_WIDTH - 1, 1),
                                        &answer->timeline_failure);
    }
    return answer->timeline;
}
