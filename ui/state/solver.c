#include "ui/state/solver.h"

#include "base/thread.h"

#include <sys/eventfd.h>

struct request {
    struct run_set loaded;
    struct question question;
    struct needs needs;
};

struct solver {
    int wake_fd;
    bool is_busy; /* only the asking thread's */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t asked;
    bool has_request, has_solution, is_stopping;
    struct request request;
    struct solution solution;
};

static void request_release(struct request *request) {
    run_set_release(&request->loaded);
    question_release(&request->question);
}

static void *solve_requests(void *argument) {
    struct solver *solver = argument;
    pthread_mutex_lock(&solver->lock);
    while (!solver->is_stopping) {
        if (!solver->has_request) {
            pthread_cond_wait(&solver->asked, &solver->lock);
            continue;
        }
        struct request request = solver->request;
        struct solution solution = {0};
        solver->has_request = false;
        pthread_mutex_unlock(&solver->lock);
        solution.answer =
            answer_new(&request.loaded, &request.question, request.needs, &solution.failure);
        request_release(&request);
        pthread_mutex_lock(&solver->lock);
        struct answer *stale = solver->solution.answer;
        solver->solution = solution;
        solver->has_solution = !solver->has_request;
        eventfd_write(solver->wake_fd, 1);
        pthread_mutex_unlock(&solver->lock);
        answer_free(stale);
        pthread_mutex_lock(&solver->lock);
    }
    pthread_mutex_unlock(&solver->lock);
    return NULL;
}

struct solver *solver_new(int wake_fd) {
    struct solver *solver = allocate(1, sizeof *solver);
    *solver = (struct solver){
        .wake_fd = wake_fd, .lock = PTHREAD_MUTEX_INITIALIZER, .asked = PTHREAD_COND_INITIALIZER};
    solver->thread = thread_start(solve_requests, solver);
    return solver;
}

void solver_free(struct solver *solver) {
    pthread_mutex_lock(&solver->lock);
    solver->is_stopping = true;
    pthread_cond_signal(&solver->asked);
    pthread_mutex_unlock(&solver->lock);
    pthread_join(solver->thread, NULL);
    if (solver->has_request)
        request_release(&solver->request);
    answer_free(solver->solution.answer);
    free(solver);
}

void solver_ask(struct solver *solver, const struct run_set *loaded,
                const struct question *question, struct needs needs) {
    pthread_mutex_lock(&solver->lock);
    if (solver->has_request)
        request_release(&solver->request);
    solver->request = (struct request){run_set_copy(loaded), question_copy(question), needs};
    solver->has_request = solver->is_busy = true;
    solver->has_solution = false;
    pthread_cond_signal(&solver->asked);
    pthread_mutex_unlock(&solver->lock);
}

bool solver_is_busy(const struct solver *solver) {
    return solver->is_busy;
}

bool solver_take(struct solver *solver, struct solution *solution) {
    pthread_mutex_lock(&solver->lock);
    const bool has_solution = solver->has_solution;
    if (has_solution) {
        *solution = solver->solution;
        solver->solution.answer = NULL;
        solver->has_solution = solver->is_busy = false;
    }
    pthread_mutex_unlock(&solver->lock);
    return has_solution;
}
