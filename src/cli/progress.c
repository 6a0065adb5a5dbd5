#include "cli/progress.h"

#include "base/memory.h"
#include "base/pool.h"
#include "workspace/status.h"

#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 500, REFRESH_MS = 200 };

struct progress {
    const struct load_monitor *monitor;
    struct task task;
};

static void show_progress(void *context) {
    const struct progress *progress = context;
    bool is_shown = false;
    for (pool_wait_for(-1, FIRST_DELAY_MS); !task_is_cancelled(); pool_wait_for(-1, REFRESH_MS)) {
        fprintf(stderr, "\rprofview: %s\033[K", status_of_load(progress->monitor).text);
        is_shown = true;
    }
    if (is_shown)
        fputs("\r\033[K", stderr);
}

struct progress *progress_start(const struct load_monitor *monitor) {
    if (!isatty(STDERR_FILENO))
        return NULL;
    struct progress *progress = allocate(1, sizeof *progress);
    *progress =
        (struct progress){monitor, {.run = show_progress, .context = progress, .kind = TASK_TIMER}};
    task_start(&progress->task);
    return progress;
}

void progress_stop(struct progress *progress) {
    if (progress)
        task_stop(&progress->task);
    free(progress);
}
