#include "workspace/live/folder.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "model/history/overview.h"
#include "model/join.h"
#include "workspace/collection.h"

#include <errno.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ARRIVALS = IN_CLOSE_WRITE | IN_MOVED_TO, DEPARTURES = IN_DELETE | IN_MOVED_FROM };
/* The tables keep what only removed files used, so the folder is read afresh once more have gone
 * than remain, and at least so many. */
enum { FEWEST_REMOVED_TO_RELOAD = 1000 };

struct following {
    const char *folder;
    struct collection collection;
    struct history history;
    size_t removed;
    /* Without a history, nothing can be taken out of the sum, and it means starting again. */
    struct intern_table offered; /* paths */
    bool is_stale;
};

static bool offer_all_files(struct following *following) {
    string_vector paths = {0};
    collection_clear(&following->collection);
    intern_release(&following->offered);
    following->offered = (struct intern_table){0};
    following->is_stale = false;
    following->removed = 0;
    const bool ok =
        collection_list_folder(following->folder, &paths, following->collection.error) &&
        collection_offer_files(&following->collection, &paths);
    for (size_t i = 0; i < paths.count; i++)
        intern(&following->offered, paths.items[i], strlen(paths.items[i]));
    string_vector_release(&paths);
    return ok;
}

/* Returns the time that its snapshot had, or NO_TIME. */
static int64_t withdraw(struct following *following, const char *path) {
    struct collection *collection = &following->collection;
    if (!collection->history) {
        following->is_stale |= intern_find(&following->offered, path, strlen(path)) != INTERN_NONE;
        return NO_TIME;
    }
    const struct history_page *page = history_find(collection->history, path);
    if (!page)
        return NO_TIME;
    const int64_t time_ns = page->time_ns;
    history_remove(collection->history, collection->sum, page);
    collection->added -= time_ns != NO_TIME;
    following->is_stale |= collection->added <= collection->misfits ||
                           ++following->removed > MAX(collection->added, FEWEST_REMOVED_TO_RELOAD);
    return time_ns;
}

static bool take_change(struct following *following, const char *path, bool has_arrived) {
    struct collection *collection = &following->collection;
    struct stat status;
    const int64_t earlier_ns = withdraw(following, path);
    if (following->is_stale || !has_arrived || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    intern(&following->offered, path, strlen(path));
    const size_t misfits = collection->misfits;
    const int64_t last_ns = collection->last_time_ns;
    /* A rewritten file without a time of its own keeps its place. */
    if (earlier_ns != NO_TIME)
        collection->last_time_ns = earlier_ns - NANOSECONDS_PER_SECOND;
    const bool ok = collection_offer_file(collection, path);
    if (earlier_ns != NO_TIME)
        collection->last_time_ns = last_ns;
    following->is_stale =
        following->history.is_spoilt || collection->misfits > MAX(misfits, collection->added);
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

/* Why the last file was skipped; NULL if none was. */
static const char *last_note(const struct collection *collection) {
    const struct profile *sum = builder_profile(collection->sum);
    if (sum->notes.count)
        return profile_text(sum, VECTOR_LAST(sum->notes).text);
    if (!collection->history || !collection->history->entries.count)
        return NULL;
    const struct history_page *page = VECTOR_LAST(collection->history->entries).page;
    return page->notes.count ? profile_text(sum, VECTOR_LAST(page->notes).text) : NULL;
}

static void announce_folder(const struct snapshot_source *source,
                            const struct collection *collection) {
    const struct profile *sum = builder_profile(collection->sum);
    struct builder *series = !collection->added    ? NULL
                             : collection->history ? overview_new(collection->history, sum)
                                                   : builder_copy(sum);
    const bool has_only_strays = !series && last_note(collection);
    struct error failure;
    if (series)
        builder_metadata(series)->name = builder_add_text(series, source->input);
    if (has_only_strays)
        error_format(&failure, "no file in the folder is a profile yet; %s", last_note(collection));
    source->set_working(source->context, false);
    source->announce(source->context, series, has_only_strays ? &failure : NULL);
}

bool folder_follow(const struct snapshot_source *source, bool is_series, struct error *error) {
    struct following following = {.folder = source->input,
                                  .collection = {.sum = builder_new(),
                                                 .is_series = is_series,
                                                 .options = source->options,
                                                 .monitor = source->monitor,
                                                 .error = error},
                                  .is_stale = true};
    following.collection.history = is_series ? &following.history : NULL;
    const int changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    bool ok =
        (changes >= 0 && inotify_add_watch(changes, source->input, ARRIVALS | DEPARTURES) >= 0) ||
        error_set(error, "%s: cannot watch: %s", source->input, strerror(errno));
    while (ok && !task_is_cancelled()) {
        if (pool_wait_for(changes, 0)) {
            ok = take_changes(&following, changes);
        } else if (following.history.is_spoilt) {
            history_release(&following.history);
            following.collection.history = NULL;
            following.is_stale = true;
        } else if (following.is_stale) {
            ok = offer_all_files(&following);
        } else {
            announce_folder(source, &following.collection);
            pool_wait_for(changes, -1);
        }
    }
    if (changes >= 0)
        close(changes);
    history_release(&following.history);
    intern_release(&following.offered);
    builder_free(following.collection.sum);
    return ok;
}
