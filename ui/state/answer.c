#include "ui/state/answer.h"

#include "base/pool.h"
#include "query/results/health.h"

/* Smaller flaws are left to the Info view. */
#define LEAST_SHARE_OF_CONCERN 0.001

static bool add_comparison(struct answer *answer, struct error *error) {
    if (!scale_check(answer->question.scale, answer->analysis, error))
        return false;
    answer->comparison = comparison_new(answer->analysis, answer->question.scale);
    if (!task_check(error))
        return false;
    answer->culprits = culprits_find(answer->comparison);
    answer->concerns = comparison_warnings(answer->comparison);
    return true;
}

const struct answer *answer_new(const struct run_set *loaded, const struct question *question,
                                struct error *error) {
    struct run_set run_set = question_run_set(question, loaded);
    const struct analysis *analysis = analysis_new(&run_set, &question->query, error);
    run_set_release(&run_set);
    struct answer *answer = allocate(1, sizeof *answer);
    *answer = (struct answer){.question = question_copy(question), .analysis = analysis};
    if (!analysis || (analysis->is_comparison && !add_comparison(answer, error))) {
        answer_free(answer);
        return NULL;
    }
    answer->tree = calltree_new(analysis, question->is_inverted);
    string_vector flaws = health_concerns(analysis, LEAST_SHARE_OF_CONCERN);
    for (size_t i = 0; i < flaws.count; i++)
        VECTOR_PUSH(answer->concerns, flaws.items[i]);
    VECTOR_RELEASE(flaws);
    return answer;
}

void answer_free(const struct answer *made) {
    struct answer *answer = (struct answer *)made;
    if (!answer)
        return;
    culprits_release(&answer->culprits);
    comparison_free(answer->comparison);
    string_vector_release(&answer->concerns);
    calltree_free(answer->tree);
    analysis_free(answer->analysis);
    question_release(&answer->question);
    free(answer);
}
