/* Answers questions on the pool, so that typing never waits. Only the latest counts. */
#pragma once

#include "ui/state/answer.h"

struct solution {
    const struct answer *answer; /* the taker's to free; NULL on failure */
    struct error failure;
};

/* Writes to `wake_fd`, an eventfd, when there is a solution. */
struct solver *solver_new(const struct source_folders *folders, int wake_fd);
void solver_free(struct solver *solver);

/* Copies what it is given, and cancels any earlier request. */
void solver_ask(struct solver *solver, const struct run_set *loaded,
                const struct question *question, struct head_start head_start);
/* From asking until the solution has been taken. */
bool solver_is_busy(const struct solver *solver);
/* One that a later request has outdated is discarded instead. */
bool solver_take(struct solver *solver, struct solution *solution, struct discards *discards);
