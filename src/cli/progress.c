#include "cli/progress.h"

#include "base/memory.h"
#include "workspace/status.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 500, REFRESH_MS = 200 };

struct progress {
    const struct load_monitor *monitor;
    struct load_monitor stop; /* cancelled to end the thread */
    pthread_t thread;
};

static void *show_progress(void *argument) {
    const struct progress *progress = argument;
    bool is_shown = false;
    monitor_wait(&progress->stop, -1, FIRST_DELAY_MS);
    for (; !progress->stop.cancelled; monitor_wait(&progress->stop, -1, REFRESH_MS)) {
        fprintf(stderr, "\rprofview: %s\033[K", status_of_load(progress->monitor).text);
        is_shown = true;
    }
    if (is_shown)
        fputs("\r\033[K", stderr);
    return NULL;
}

struct progress *progress_start(const struct load_monitor *monitor) {
    if (!isatty(STDERR_FILENO))
        return NULL;
    struct progress *progress = allocate(1, sizeof *progress);
    progress->monitor = monitor;
    monitor_init(&progress->stop);
    if (pthread_create(&progress->thread, NULL, show_progress, progress) == 0)
        return progress;
    monitor_release(&progress->stop);
    free(progress);
    return NULL;
}

void progress_stop(struct progress *progress) {
    if (!progress)
        return;
    monitor_cancel(&progress->stop);
    pthread_join(progress->thread, NULL);
    monitor_release(&progress->stop);
    free(progress);
}
