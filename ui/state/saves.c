#include "ui/state/saves.h"

#include "workspace/save.h"

struct pending_save {
    struct run_set run_set;
    struct query query;
    struct save_request request;
    struct save_outcome outcome;
};

static void write_file(void *context) {
    struct pending_save *save = context;
    struct save_outcome *outcome = &save->outcome;
    const struct analysis *analysis = analysis_new(&save->run_set, &save->query, &outcome->error);
    outcome->is_saved = analysis && save_analysis(analysis, &save->request, &outcome->error);
    outcome->was_cancelled = task_is_cancelled();
    analysis_free(analysis);
}

static void start_first(struct saves *saves) {
    saves->job.run = write_file;
    saves->job.context = saves->pending.items[0];
    job_start(&saves->job);
}

static void pending_free(struct pending_save *save) {
    run_set_release(&save->run_set);
    query_release(&save->query);
    free(save->outcome.path);
    free(save);
}

void saves_add(struct saves *saves, const struct analysis *analysis,
               const struct save_request *request) {
    struct pending_save *save = allocate(1, sizeof *save);
    /* One that is cancelled before it begins never runs. */
    *save = (struct pending_save){run_set_copy(&analysis->run_set),
                                  query_copy(&analysis->query),
                                  *request,
                                  {.path = string_copy(request->path), .was_cancelled = true}};
    save->request.path = save->outcome.path;
    VECTOR_PUSH(saves->pending, save);
    if (saves->pending.count == 1)
        start_first(saves);
}

bool saves_take(struct saves *saves, struct save_outcome *outcome) {
    if (!job_take(&saves->job))
        return false;
    struct pending_save *ended = saves->pending.items[0];
    *outcome = ended->outcome;
    ended->outcome.path = NULL;
    pending_free(ended);
    memmove(saves->pending.items, saves->pending.items + 1,
            --saves->pending.count * sizeof(struct pending_save *));
    if (saves->pending.count)
        start_first(saves);
    return true;
}

const char *saves_current_path(const struct saves *saves) {
    return saves->pending.count ? saves->pending.items[0]->request.path : NULL;
}

void saves_cancel(struct saves *saves) {
    while (saves->pending.count > 1)
        pending_free(saves->pending.items[--saves->pending.count]);
    if (saves->pending.count)
        job_cancel(&saves->job);
}

void saves_release(struct saves *saves) {
    job_stop(&saves->job);
    while (saves->pending.count)
        pending_free(saves->pending.items[--saves->pending.count]);
    VECTOR_RELEASE(saves->pending);
}
