#include "ui/state/solver.h"

#include "base/pool.h"

#include <sys/eventfd.h>

struct request {
    struct run_set loaded;
    struct question question;
    struct needs needs;
};

struct solver {
    int wake_fd;
    struct task task;
    bool is_running, has_next;
    struct request running, next;
    atomic_bool has_solution;
    struct solution solution;
};

static void request_release(struct request *request) {
    run_set_release(&request->loaded);
    question_release(&request->question);
}

static void solve(void *context) {
    struct solver *solver = context;
    const struct request *request = &solver->running;
    solver->solution.answer =
        answer_new(&request->loaded, &request->question, request->needs, &solver->solution.failure);
    solver->has_solution = true;
    eventfd_write(solver->wake_fd, 1);
}

static void start_next(struct solver *solver) {
    request_release(&solver->running);
    solver->running = solver->next;
    solver->next = (struct request){0};
    solver->is_running = true;
    solver->has_next = solver->has_solution = false;
    task_start(&solver->task);
}

struct solver *solver_new(int wake_fd) {
    struct solver *solver = allocate(1, sizeof *solver);
    *solver = (struct solver){wake_fd,
                              .task = {.run = solve, .context = solver, .kind = TASK_BACKGROUND}};
    return solver;
}

void solver_free(struct solver *solver) {
    task_stop(&solver->task);
    request_release(&solver->running);
    request_release(&solver->next);
    answer_free(solver->solution.answer);
    free(solver);
}

void solver_ask(struct solver *solver, const struct run_set *loaded,
                const struct question *question, struct needs needs) {
    request_release(&solver->next);
    solver->next = (struct request){run_set_copy(loaded), question_copy(question), needs};
    solver->has_next = true;
    if (solver->is_running)
        task_cancel(&solver->task);
    else
        start_next(solver);
}

bool solver_is_busy(const struct solver *solver) {
    return solver->is_running;
}

bool solver_take(struct solver *solver, struct solution *solution) {
    if (!solver->is_running || !solver->has_solution)
        return false;
    task_finish(&solver->task);
    *solution = solver->solution;
    solver->solution.answer = NULL;
    solver->is_running = false;
    if (!solver->has_next)
        return true;
    answer_free(solution->answer);
    start_next(solver);
    return false;
}
