#include "ui/state/solver.h"

#include "ui/state/job.h"

struct request {
    struct run_set loaded;
    struct question question;
    struct head_start head_start;
};

struct solver {
    struct job job;
    const struct source_folders *folders;
    bool has_next;
    struct request running, next;

    struct solution solution;
    struct answer_memory memory;
};

static void request_release(struct request *request) {
    run_set_release(&request->loaded);
    question_release(&request->question);
}

static void solve(void *context) {
    struct solver *solver = context;
    const struct request *request = &solver->running;
    solver->solution.answer =
        answer_new(&request->loaded, &request->question, solver->folders, request->head_start,
                   &solver->memory, &solver->solution.failure);
}

static void start_next(struct solver *solver) {
    request_release(&solver->running);
    solver->running = solver->next;
    solver->next = (struct request){0};
    solver->has_next = false;
    job_start(&solver->job);
}

struct solver *solver_new(const struct source_folders *folders, int wake_fd) {
    struct solver *solver = allocate(1, sizeof *solver);
    *solver = (struct solver){.job = {solve, solver, .wake_fd = wake_fd}, .folders = folders};
    return solver;
}

void solver_free(struct solver *solver) {
    job_stop(&solver->job);
    request_release(&solver->running);
    request_release(&solver->next);
    answer_free(solver->solution.answer);
    answer_memory_release(&solver->memory);
    free(solver);
}

void solver_ask(struct solver *solver, const struct run_set *loaded,
                const struct question *question, struct head_start head_start) {
    request_release(&solver->next);
    solver->next = (struct request){run_set_copy(loaded), question_copy(question), head_start};
    solver->has_next = true;
    if (solver->job.is_out)
        job_cancel(&solver->job);
    else
        start_next(solver);
}

bool solver_is_busy(const struct solver *solver) {
    return solver->job.is_out;
}

bool solver_take(struct solver *solver, struct solution *solution, struct discards *discards) {
    if (!job_take(&solver->job))
        return false;
    *solution = solver->solution;
    solver->solution.answer = NULL;

    if (!solver->has_next)
        return true;
    answer_discard(solution->answer, discards);
    start_next(solver);
    return false;
}
