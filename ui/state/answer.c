#include "ui/state/answer.h"

#include "base/pages.h"
#include "base/pool.h"

/* Smaller flaws are left to the Info view. */
#define LEAST_SHARE_OF_CONCERN 0.001

static bool add_comparison(struct answer *answer, const struct source_folders *folders,
                           struct error *error) {
    if (!scale_check(answer->question.scale, answer->analysis, error))
        return false;
    answer->verdict = verdict_new(answer->analysis, answer->question.scale);
    answer->comparison = answer->verdict->comparison;
    answer->culprits = answer->verdict->culprits;
    if (!task_check(error))
        return false;
    answer->culprit_lines = sources_culprit_lines(folders, answer->question.is_swapped,
                                                  answer->comparison, &answer->culprits);
    answer->concerns = comparison_warnings(answer->comparison);
    return true;
}

void answer_memory_release(struct answer_memory *memory) {
    row_names_release(memory->names);
    short_names_release(memory->short_names);
    endings_release(&memory->endings);
    health_memory_release(&memory->health);
}

static void keep_what_holds(struct answer_memory *memory, const struct row_names *names) {
    if (memory->names != names)
        endings_release(&memory->endings);
    if (memory->names && memory->names->functions != names->functions)
        health_memory_release(&memory->health);
    row_names_release(memory->names);
    memory->names = row_names_retain(names);
}

static void add_flaws(struct answer *answer, struct answer_memory *memory) {
    string_vector flaws =
        health_concerns_again(answer->analysis, LEAST_SHARE_OF_CONCERN, &memory->health);
    VECTOR_TAKE_OVER(answer->concerns, flaws);
}

static void add_short_names(struct answer *answer, struct answer_memory *memory) {
    if (!answer->question.query.raw_names)
        answer->short_names = rows_shorten(&answer->analysis->rows, memory->short_names);
    short_names_release(memory->short_names);
    memory->short_names = short_names_retain(answer->short_names);
}

struct parts {
    struct answer *answer;
    struct answer_memory *memory;
    struct head_start head_start;
};

static void add_part(void *context, size_t index) {
    const struct parts *parts = context;
    struct answer *answer = parts->answer;
    if (index) {
        answer->hot_spots = hot_spots_find(answer->analysis, &parts->memory->endings);
        return;
    }
    add_short_names(answer, parts->memory);
    answer->tree = calltree_new(answer->analysis, answer->question.is_inverted);
    calltree_open(answer->tree, CALL_ROOT);
    if (parts->head_start.open_calls)
        parts->head_start.open_calls(answer->tree, parts->head_start.width,
                                     parts->head_start.height);
    answer->types = type_totals_new(answer->analysis);
    add_flaws(answer, parts->memory);
}

const struct answer *answer_new(const struct run_set *loaded, const struct question *question,
                                const struct source_folders *folders, struct head_start head_start,
                                struct answer_memory *memory, struct error *error) {
    struct run_set run_set = question_run_set(question, loaded);
    const struct analysis *analysis =
        analysis_new_reusing(&run_set, &question->query, memory->names, error);
    run_set_release(&run_set);
    struct answer *answer = allocate(1, sizeof *answer);
    *answer = (struct answer){.question = question_copy(question), .analysis = analysis};
    if (!analysis || (analysis->is_comparison && !add_comparison(answer, folders, error))) {
        answer_free(answer);
        return NULL;
    }
    if (!analysis_is_of_glimpse(analysis))
        pages_favour_reuse();
    keep_what_holds(memory, analysis->names);
    pool_for_each(2, add_part, &(struct parts){answer, memory, head_start});
    return answer;
}

void answer_free(const struct answer *made) {
    struct answer *answer = (struct answer *)made;
    if (!answer)
        return;
    culprit_lines_release(&answer->culprit_lines);
    verdict_free(answer->verdict);
    string_vector_release(&answer->concerns);
    hot_spots_release(&answer->hot_spots);
    VECTOR_RELEASE(answer->types);
    short_names_release(answer->short_names);
    calltree_free(answer->tree);
    analysis_free(answer->analysis);
    question_release(&answer->question);
    free(answer);
}

static void free_discarded(void *answer) {
    answer_free(answer);
}

void answer_discard(const struct answer *answer, struct discards *discards) {
    discards_add(discards, free_discarded, (void *)answer);
}

uint32_t answer_first_function(const struct answer *answer) {
    return answer->culprits.count        ? answer->culprits.items[0].row
           : answer->hot_spots.all.count ? answer->hot_spots.all.items[0].row
                                         : ROW_ALL;
}
