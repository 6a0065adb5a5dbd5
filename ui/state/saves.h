/* Files being written in the background, one at a time and in the order asked for. */
#pragma once

#include "query/analysis.h"
#include "ui/state/job.h"

struct save_request;

/* Start with {.job.wake_fd}. */
struct saves {
    struct job job;
    VECTOR(struct pending_save *) pending; /* the first is the job's */
};

struct save_outcome {
    char *path; /* the taker's */
    bool is_saved, was_cancelled;
    struct error error;
};

/* Keeps nothing of the analysis or the request, so that the viewer can move on. */
void saves_add(struct saves *saves, const struct analysis *analysis,
               const struct save_request *request);
/* True, once, for each save that has ended. Never waits. */
bool saves_take(struct saves *saves, struct save_outcome *outcome);
/* NULL if nothing is being saved. */
const char *saves_current_path(const struct saves *saves);
/* Of them all, only the current one is still to be taken. */
void saves_cancel(struct saves *saves);
void saves_release(struct saves *saves);
