#include "workspace/live/snapshots.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "model/join.h"
#include "workspace/collection.h"

#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ARRIVALS = IN_CLOSE_WRITE | IN_MOVED_TO, DEPARTURES = IN_DELETE | IN_MOVED_FROM };

typedef VECTOR(struct builder *) builder_vector;

/* Built afresh each time, so that what only forgotten snapshots used is freed. NULL on failure. */
static struct builder *series_of(const builder_vector *profiles, size_t history,
                                 struct error *error) {
    struct collection collection = {
        .sum = builder_new(), .is_series = true, .has_one_source = true, .error = error};
    for (size_t i = 0; i < profiles->count; i++)
        if (!collection_add_profile(&collection, builder_profile(profiles->items[i]))) {
            builder_free(collection.sum);
            return NULL;
        }
    builder_note(collection.sum, NOTE_INFO,
                 "polling keeps the last %zu snapshots; --history changes that", history);
    return collection.sum;
}

/* Takes over the builder. */
static struct builder *add_snapshot(builder_vector *profiles, struct builder *builder,
                                    size_t history, struct error *error) {
    /* A server may hand out one recording twice. */
    if (profiles->count &&
        builder_metadata(builder)->start_ns == builder_metadata(VECTOR_LAST(*profiles))->start_ns)
        builder_free(profiles->items[--profiles->count]);
    if (profiles->count && profiles->count == history) {
        builder_free(profiles->items[0]);
        memmove(profiles->items, profiles->items + 1, --profiles->count * sizeof(struct builder *));
    }
    VECTOR_PUSH(*profiles, builder);
    struct builder *series = series_of(profiles, history, error);
    if (!series)
        builder_free(profiles->items[--profiles->count]);
    return series;
}

static bool poll_once(const struct snapshot_source *source, builder_vector *profiles,
                      size_t history, int64_t time_ns) {
    const struct opener *opener = load_find_opener(source->input);
    struct error error;
    source->set_working(source->context, true);
    struct builder *builder = load_input(source->input, source->options, source->monitor, &error);
    if (builder && !(opener && opener->filters_by_time)) {
        builder_metadata(builder)->start_ns =
            builder_metadata(builder)->start_ns ? builder_metadata(builder)->start_ns : time_ns;
        builder = add_snapshot(profiles, builder, history, &error);
    }
    source->monitor->answer_due_ns = 0;
    source->set_working(source->context, false);
    const bool ok = builder != NULL;
    if (ok || !task_is_cancelled())
        source->announce(source->context, builder, ok ? NULL : &error);
    return ok;
}

/* 0 for what is not a regular file. */
static int64_t written_ns(const char *input) {
    struct stat status;
    if (stat(input, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return MIN(MAX(status.st_mtim.tv_sec, 0), UINT32_MAX) * NANOSECONDS_PER_SECOND +
           status.st_mtim.tv_nsec;
}

void snapshots_poll(const struct snapshot_source *source, int64_t every_ns, size_t history) {
    builder_vector profiles = {0};
    for (int64_t loaded_ns = 0; !task_is_cancelled();) {
        const int64_t start_ns = monotonic_ns();
        const int64_t file_ns = written_ns(source->input);
        if (!file_ns || file_ns != loaded_ns)
            loaded_ns = poll_once(source, &profiles, history, file_ns ? file_ns : timestamp_now())
                            ? file_ns
                            : 0;
        const int64_t left_ms =
            (every_ns - (monotonic_ns() - start_ns)) / NANOSECONDS_PER_MILLISECOND;
        pool_wait_for(-1, (int)MIN(MAX(left_ms, 1), INT_MAX));
    }
    for (size_t i = 0; i < profiles.count; i++)
        builder_free(profiles.items[i]);
    VECTOR_RELEASE(profiles);
}

struct following {
    const char *folder;
    struct collection collection;
    struct intern_table offered; /* paths */
    /* Nothing can be taken out of a sum, so a change to an offered file means starting again. */
    bool is_stale;
};

static bool offer_all_files(struct following *following) {
    string_vector paths = {0};
    collection_clear(&following->collection);
    intern_release(&following->offered);
    following->offered = (struct intern_table){0};
    following->is_stale = false;
    const bool ok =
        collection_list_folder(following->folder, &paths, following->collection.error) &&
        collection_offer_files(&following->collection, &paths);
    for (size_t i = 0; i < paths.count; i++)
        intern(&following->offered, paths.items[i], strlen(paths.items[i]));
    string_vector_release(&paths);
    return ok;
}

static bool take_change(struct following *following, const char *path, bool has_arrived) {
    struct stat status;
    following->is_stale |= intern_find(&following->offered, path, strlen(path)) != INTERN_NONE;
    if (following->is_stale || !has_arrived || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    intern(&following->offered, path, strlen(path));
    const size_t misfits = following->collection.misfits;
    const bool ok = collection_offer_file(&following->collection, path);
    following->is_stale = following->collection.misfits > MAX(misfits, following->collection.added);
    return ok;
}

static bool take_changes(struct following *following, int changes) {
    alignas(struct inotify_event) char events[4096];
    bool ok = true;
    const ssize_t length = read(changes, events, sizeof events);
    for (ssize_t at = 0; ok && at < length;) {
        const struct inotify_event *event = (const void *)(events + at);
        at += (ssize_t)(sizeof *event + event->len);
        following->is_stale |= (event->mask & IN_Q_OVERFLOW) != 0;
        if (!event->len || event->name[0] == '.')
            continue;
        char *path = collection_path(following->folder, event->name);
        ok = take_change(following, path, event->mask & ARRIVALS);
        free(path);
    }
    return ok;
}

bool snapshots_follow_folder(const struct snapshot_source *source, bool is_series,
                             struct error *error) {
    struct following following = {.folder = source->input,
                                  .collection = {.sum = builder_new(),
                                                 .is_series = is_series,
                                                 .options = source->options,
                                                 .monitor = source->monitor,
                                                 .error = error},
                                  .is_stale = true};
    const int changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    bool ok =
        (changes >= 0 && inotify_add_watch(changes, source->input, ARRIVALS | DEPARTURES) >= 0) ||
        error_set(error, "%s: cannot watch: %s", source->input, strerror(errno));
    while (ok && !task_is_cancelled()) {
        if (pool_wait_for(changes, 0)) {
            ok = take_changes(&following, changes);
        } else if (following.is_stale) {
            ok = offer_all_files(&following);
        } else {
            struct builder *series = following.collection.added
                                         ? builder_copy(builder_profile(following.collection.sum))
                                         : NULL;
            if (series)
                builder_metadata(series)->name = builder_add_text(series, source->input);
            source->set_working(source->context, false);
            source->announce(source->context, series, NULL);
            pool_wait_for(changes, -1);
        }
    }
    if (changes >= 0)
        close(changes);
    intern_release(&following.offered);
    builder_free(following.collection.sum);
    return ok;
}
