/* Follows a folder in the viewer while files are moved out of it and back, one at a time, and times
 * each until its frame is drawn: bench_follow --follow FOLDER [OPTION]... */
#include "base/pages.h"
#include "base/timestamp.h"
#include "cli/viewing.h"
#include "workspace/collection.h"

#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>

enum { WIDTH = 200, HEIGHT = 50, CHANGES = 24 };

/* Returns the milliseconds since `start_ns`. */
static double wait_for_snapshots(struct app *app, size_t count, int64_t start_ns) {
    const struct session *session = &app->session;
    struct canvas canvas = {0};
    while (!app->has_failed &&
           (!app_is_settled(app) ||
            session->answer->analysis->filtered_runs.items[0].profile->snapshots.count != count)) {
        poll(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1, -1);
        app_update(app);
    }
    app_draw(app, &canvas, WIDTH, HEIGHT);
    canvas_release(&canvas);
    return (double)(monotonic_ns() - start_ns) / NANOSECONDS_PER_MILLISECOND;
}

static int compare_times(const void *left, const void *right) {
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* Fills `times`, the shortest first. A file whose name starts with a dot is not part of the series.
 */
static void time_changes(struct app *app, const char *folder, const string_vector *paths,
                         double times[CHANGES]) {
    char *hidden = collection_path(folder, ".away");
    for (size_t i = 0; i < CHANGES; i += 2) {
        const char *path = i % 4 ? paths->items[0] : VECTOR_LAST(*paths);
        rename(path, hidden);
        times[i] = wait_for_snapshots(app, paths->count - 1, monotonic_ns());
        rename(hidden, path);
        times[i + 1] = wait_for_snapshots(app, paths->count, monotonic_ns());
    }
    qsort(times, CHANGES, sizeof *times, compare_times);
    free(hidden);
}

static void measure(struct viewing *viewing, const char *folder, const string_vector *paths) {
    const int64_t start_ns = monotonic_ns();
    struct app *app =
        app_new(&viewing->options, &viewing->config, viewing->request, &viewing->feed);
    struct rusage usage;
    app_resize(app, WIDTH, HEIGHT);
    const double opening_ms = wait_for_snapshots(app, paths->count, start_ns);
    double times[CHANGES];
    time_changes(app, folder, paths, times);
    getrusage(RUSAGE_SELF, &usage);
    printf("%zu snapshots: %.0f ms to open, %.1f ms for one that comes or goes (worst %.1f), %ld "
           "MiB\n",
           paths->count, opening_ms, times[CHANGES / 2], times[CHANGES - 1],
           usage.ru_maxrss / 1024);
    app_free(app);
}

int main(int argc, char **argv) {
    pages_start();
    struct arguments arguments = {0};
    struct viewing viewing = {0};
    string_vector paths = {0};
    struct error error = {"give --follow and a folder of two or more snapshots"};
    const bool ok = argc > 2 && collection_list_folder(argv[2], &paths, &error) &&
                    paths.count > 1 && arguments_parse(&arguments, argc, argv, &error) &&
                    viewing_prepare(&viewing, &arguments, &error);
    if (ok)
        measure(&viewing, argv[2], &paths);
    else
        fprintf(stderr, "bench_follow: %s\n", error.text);
    string_vector_release(&paths);
    viewing_release(&viewing);
    arguments_release(&arguments);
    return !ok;
}
