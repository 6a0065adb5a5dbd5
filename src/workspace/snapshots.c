#include "workspace/snapshots.h"

#include "base/timestamp.h"
#include "model/merge.h"
#include "workspace/collection.h"

#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

typedef VECTOR(struct profile *) profile_vector;

/* Built afresh each time, so that what only forgotten snapshots used is freed. NULL on failure. */
static struct profile *series_of(const profile_vector *profiles, size_t history,
                                 struct error *error) {
    struct collection collection = {.sum = profile_new(), .is_series = true, .error = error};
    for (size_t i = 0; i < profiles->count; i++)
        if (!collection_add_profile(&collection, profiles->items[i])) {
            profile_free(collection.sum);
            return NULL;
        }
    profile_note(collection.sum, NOTE_INFO,
                 "polling keeps the last %zu snapshots; --history changes that", history);
    return collection.sum;
}

static struct profile *poll_once(const struct snapshot_source *source, profile_vector *profiles,
                                 size_t history, struct error *error) {
    const int64_t asked_ns = timestamp_now();
    struct profile *profile = load_input(source->input, source->options, source->watch, error);
    if (!profile)
        return NULL;
    /* A file that has not been rewritten is no new snapshot. */
    const bool is_repeat = profiles->count && profile->start_ns == VECTOR_LAST(*profiles)->start_ns;
    if (!profile->start_ns)
        profile->start_ns = asked_ns;
    if (is_repeat)
        profile_free(profiles->items[--profiles->count]);
    if (profiles->count == history) {
        profile_free(profiles->items[0]);
        memmove(profiles->items, profiles->items + 1, --profiles->count * sizeof(struct profile *));
    }
    VECTOR_PUSH(*profiles, profile);
    struct profile *series = series_of(profiles, history, error);
    if (!series)
        profile_free(profiles->items[--profiles->count]);
    return series;
}

void snapshots_poll(const struct snapshot_source *source, int64_t every_ns, size_t history) {
    profile_vector profiles = {0};
    while (!source->watch->cancelled) {
        const int64_t start_ns = monotonic_ns();
        struct error error;
        struct profile *series = poll_once(source, &profiles, history, &error);
        source->watch->answer_due_ns = 0;
        if (series || !source->watch->cancelled)
            source->announce(source->context, series, series ? NULL : &error);
        const int64_t left_ms =
            (every_ns - (monotonic_ns() - start_ns)) / NANOSECONDS_PER_MILLISECOND;
        watch_wait(source->watch, -1, (int)MIN(MAX(left_ms, 0), INT_MAX));
    }
    for (size_t i = 0; i < profiles.count; i++)
        profile_free(profiles.items[i]);
    VECTOR_RELEASE(profiles);
}

struct following {
    const struct snapshot_source *source;
    struct collection collection;
    struct intern_table added; /* paths */
};

/* A file that could not be read, as one half written, is tried again when it is next closed. */
static bool offer(struct following *following, const char *path) {
    struct stat status;
    const size_t before = following->collection.added;
    if (intern_find(&following->added, path, strlen(path)) != INTERN_NONE ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    if (!collection_offer_file(&following->collection, path))
        return false;
    if (following->collection.added > before)
        intern(&following->added, path, strlen(path));
    return true;
}

static bool offer_new_files(struct following *following, int changes) {
    const char *folder = following->source->input;
    alignas(struct inotify_event) char events[4096];
    bool ok = true;
    const ssize_t length = read(changes, events, sizeof events);
    for (ssize_t at = 0; ok && at < length;) {
        const struct inotify_event *event = (const void *)(events + at);
        at += (ssize_t)(sizeof *event + event->len);
        if (!event->len || event->name[0] == '.')
            continue;
        char *path = collection_path(folder, event->name);
        ok = offer(following, path);
        free(path);
    }
    return ok;
}

bool snapshots_follow_folder(const struct snapshot_source *source, bool is_series,
                             struct error *error) {
    struct following following = {source,
                                  {.sum = profile_new(),
                                   .is_series = is_series,
                                   .options = source->options,
                                   .watch = source->watch,
                                   .error = error},
                                  {.slot_count = 0}};
    string_vector paths = {0};
    const int changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    bool ok = (changes >= 0 &&
               inotify_add_watch(changes, source->input, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0) ||
              error_set(error, "%s: cannot watch: %s", source->input, strerror(errno));
    ok = ok && collection_list_folder(source->input, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = offer(&following, paths.items[i]);
    while (ok && !source->watch->cancelled) {
        if (following.collection.added && !watch_wait(source->watch, changes, 0)) {
            struct profile *series = profile_copy(following.collection.sum);
            series->name = profile_add_text(series, source->input);
            source->announce(source->context, series, NULL);
        }
        if (watch_wait(source->watch, changes, -1))
            ok = offer_new_files(&following, changes);
    }
    if (changes >= 0)
        close(changes);
    string_vector_release(&paths);
    intern_release(&following.added);
    profile_free(following.collection.sum);
    return ok;
}
