#include "workspace/live/feed.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "model/join.h"
#include "workspace/collection.h"
#include "workspace/live/folder.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/eventfd.h>

/* Copying what has arrived so far takes at most a tenth of the time. */
enum { LEAST_INTERVAL_MS = 200, INTERVAL_PER_COST = 10 };
/* A file that will take the longer time is glimpsed after the shorter, while a copy costs little.
 */
enum { GLIMPSE_AFTER_MS = 60, LONG_LOAD_MS = 200 };

struct feed {
    const struct workspace_request *request;
    struct feed_options options;
    int wake_fd;
    struct load_monitor monitor;
    struct task task;
    pthread_mutex_t lock;
    struct feed_news news;
    atomic_bool is_working;

    /* perf records only addresses, and loses samples if it is kept waiting, so a copy gets its
     * names while reading goes on. */
    struct task namer;
    struct builder *unnamed;
    atomic_bool is_naming;

    int64_t start_ns;
    bool has_glimpsed;
    _Atomic int64_t next_copy_ns;
    uint64_t shown_bytes;
    uint64_t copied_state; /* tells whether the growing profile has changed */
};

bool feed_check(const struct workspace_request *request, const struct feed_options *options,
                struct error *error) {
    const char *input = workspace_sole_input(request);
    if (options->follow && options->every_ns)
        return error_set(error, "--follow and --every exclude each other");
    if ((options->follow || options->every_ns) && !input)
        return error_set(error, "--%s takes exactly one input",
                         options->follow ? "follow" : "every");
    if ((options->follow || options->every_ns) && request->subtracted.count)
        return error_set(error, "--subtract is for finished inputs, not for --follow or --every");
    if (options->follow && load_is_remote(input))
        return error_set(error,
                         "--follow takes a text file or a folder; to poll a URL, use --every");
    if (options->every_ns && (strcmp(input, "-") == 0 || collection_is_folder(input)))
        return error_set(
            error, "--every takes a URL, or a file that is rewritten; for a folder, use --follow");
    return true;
}

/* Takes over the run set. Either it or the failure may be absent. */
static void announce(struct feed *feed, struct run_set run_set, const struct error *failure,
                     bool has_ended) {

    pthread_mutex_lock(&feed->lock);
    struct run_set stale = run_set.runs.count ? feed->news.run_set : (struct run_set){0};
    if (run_set.runs.count)
        feed->news.run_set = run_set;
    if (failure)
        feed->news.failure = *failure;
    feed->news.has_failed = failure != NULL;
    feed->news.has_ended = has_ended;
    pthread_mutex_unlock(&feed->lock);
    eventfd_write(feed->wake_fd, 1);
    run_set_release(&stale);
}

static void announce_profile(void *context, struct builder *builder, const struct error *failure) {
    struct feed *feed = context;
    struct run_set run_set = {0};
    if (builder)
        workspace_adopt(feed->request, builder, &run_set);
    announce(feed, run_set, failure, false);
}

static void set_working(void *context, bool is_working) {
    struct feed *feed = context;
    if (!atomic_exchange(&feed->is_working, is_working) && is_working)
        eventfd_write(feed->wake_fd, 1);
}

static uint64_t state_of(const struct profile *profile) {
    uint64_t state = profile->nodes.count - 1 + profile->meta.skipped_lines;
    for (size_t i = 0; i < profile->types.count; i++)
        state += (uint64_t)profile->types.items[i].total;
    return state;
}

static void name_copy(void *argument) {
    struct feed *feed = argument;
    const int64_t start_ns = monotonic_ns();
    struct error error;
    struct builder *named =
        load_names(feed->unnamed, feed->request->inputs.items[0], &feed->request->load, &error);
    feed->unnamed = NULL;
    if (named || !task_is_cancelled())
        announce_profile(feed, named, named ? NULL : &error);
    /* It holds no reading up, so it may take half of the time. */
    feed->next_copy_ns += 2 * (monotonic_ns() - start_ns);
    feed->is_naming = false;
}

/* Takes over the copy. */
static void announce_copy(struct feed *feed, struct builder *copy) {
    const struct load_options *options = &feed->request->load;
    char *name = load_input_name(feed->request->inputs.items[0]);
    struct error error;
    builder_metadata(copy)->name = builder_add_text(copy, name);
    if (builder_metadata(copy)->skipped_lines)
        builder_note(copy, NOTE_WARNING, "lines skipped so far: %" PRIu64,
                     builder_metadata(copy)->skipped_lines);
    const bool ok = load_declare_weights(copy, options, &error);
    if (ok && (builder_metadata(copy)->is_perf_recording || builder_metadata(copy)->is_glimpse)) {
        task_finish(&feed->namer);
        feed->unnamed = copy;
        feed->is_naming = true;
        task_start(&feed->namer);
    } else {
        announce_profile(feed, copy, ok ? NULL : &error);
    }
    free(name);
}

/* For an input that cannot be shown yet. A followed file never ends, so it may never be. */
static void announce_progress(struct feed *feed) {
    static const struct error advice = {"nothing to show yet; --follow is for lines of stacks, and "
                                        "--every for a file that is rewritten"};
    if (feed->monitor.follow && !feed->monitor.growing)
        announce_profile(feed, NULL, &advice);
    else
        eventfd_write(feed->wake_fd, 1);
}

/* The source sets the pace from here on, so the screen needs no timer. */
static int on_pause(struct load_monitor *monitor) {
    struct feed *feed = monitor->context;
    const struct profile *growing = monitor->growing;
    const bool has_grown =
        growing && growing->types.count && state_of(growing) != feed->copied_state;
    set_working(feed, false);
    if (!has_grown && (feed->copied_state || monitor->bytes_read == feed->shown_bytes))
        return -1;
    if (feed->is_naming)
        return LEAST_INTERVAL_MS;
    const int64_t start_ns = monotonic_ns();
    if (start_ns < feed->next_copy_ns)
        return (int)((feed->next_copy_ns - start_ns) / NANOSECONDS_PER_MILLISECOND) + 1;
    feed->shown_bytes = monitor->bytes_read;
    if (has_grown) {
        feed->copied_state = state_of(growing);
        announce_copy(feed, builder_copy(growing));
    } else {
        announce_progress(feed);
    }
    const int64_t end_ns = monotonic_ns();
    feed->next_copy_ns = end_ns + MAX((end_ns - start_ns) * INTERVAL_PER_COST,
                                      LEAST_INTERVAL_MS * NANOSECONDS_PER_MILLISECOND);
    pool_wait_for(-1, 0); /* with one place, this lets what was announced be shown */
    return -1;
}

static void on_progress(struct load_monitor *monitor) {
    struct feed *feed = monitor->context;
    if (feed->has_glimpsed) {
        pool_wait_for(-1, 0); /* with one place, this lets the glimpse be shown */
        return;
    }
    const double share = load_monitor_progress(monitor);
    const double spent_ms = (double)(monotonic_ns() - feed->start_ns) / NANOSECONDS_PER_MILLISECOND;
    if (spent_ms < GLIMPSE_AFTER_MS || spent_ms < LONG_LOAD_MS * share || share > 0.5 ||
        !monitor->growing->samples.count)
        return;
    struct builder *copy = builder_copy(monitor->growing);
    builder_metadata(copy)->is_glimpse = feed->has_glimpsed = true;
    builder_note(copy, NOTE_WARNING, "this is only the start of the file, not its totals");
    announce_copy(feed, copy);
}

static void run_feed(void *argument) {
    struct feed *feed = argument;
    const struct workspace_request *request = feed->request;
    const char *input = workspace_sole_input(request);
    const struct snapshot_source source = {
        input, &request->load, &feed->monitor, announce_profile, set_working, feed};
    const bool is_folder = input && collection_is_folder(input);
    struct run_set run_set = {0};
    struct error error;
    bool ok = true;
    if (feed->options.every_ns) {
        snapshots_poll(&source, feed->options.every_ns, feed->options.history);
    } else if (feed->options.follow && is_folder) {
        ok = folder_follow(&source, request->combination != COMBINE_MERGE, &error);
    } else {
        feed->monitor.follow = feed->options.follow;
        feed->monitor.on_pause = input && !is_folder ? on_pause : NULL;
        feed->monitor.on_progress =
            input && !is_folder && !request->subtracted.count ? on_progress : NULL;
        feed->monitor.context = feed;
        feed->next_copy_ns = monotonic_ns() + LEAST_INTERVAL_MS * NANOSECONDS_PER_MILLISECOND;
        ok = workspace_load(request, &feed->monitor, &run_set, &error);
        task_stop(&feed->namer);
        builder_free(feed->unnamed);
    }
    set_working(feed, false);
    announce(feed, run_set, ok ? NULL : &error, true);
}

struct feed *feed_start(const struct workspace_request *request, const struct feed_options *options,
                        int wake_fd) {
    struct feed *feed = allocate(1, sizeof *feed);
    *feed = (struct feed){.request = request,
                          .options = *options,
                          .wake_fd = wake_fd,
                          .task = {.run = run_feed, .context = feed, .kind = TASK_BACKGROUND},
                          .namer = {.run = name_copy, .context = feed, .kind = TASK_BACKGROUND},
                          .is_working = true,
                          .start_ns = monotonic_ns(),
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    task_start(&feed->task);
    return feed;
}

struct feed_news feed_take(struct feed *feed) {
    pthread_mutex_lock(&feed->lock);
    const struct feed_news news = feed->news;
    feed->news.run_set = (struct run_set){0};
    pthread_mutex_unlock(&feed->lock);
    return news;
}

const struct load_monitor *feed_monitor(const struct feed *feed) {
    return &feed->monitor;
}

bool feed_is_working(const struct feed *feed) {
    return feed->is_working;
}

void feed_free(struct feed *feed) {
    if (!feed)
        return;
    task_stop(&feed->task);
    run_set_release(&feed->news.run_set);
    free(feed);
}
