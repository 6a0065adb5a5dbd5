#include "workspace/collection.h"

#include "base/pool.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "model/join.h"
#include "model/series.h"
#include "workspace/load_queue.h"
#include "workspace/sidecar.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { MOST_STRAY_FILES = 16 };

bool collection_is_folder(const char *input) {
    struct stat status;
    return stat(input, &status) == 0 && S_ISDIR(status.st_mode) && !load_find_opener(input);
}

char *collection_path(const char *folder, const char *name) {
    return string_format("%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/", name);
}

static int compare_paths(const void *left, const void *right) {
    return text_compare_naturally(*(char *const *)left, *(char *const *)right);
}

static bool is_file(DIR *directory, const struct dirent *entry) {
    struct stat status;
    return entry->d_type == DT_REG ||
           (fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode));
}

bool collection_list_folder(const char *folder, string_vector *paths, struct error *error) {
    DIR *directory = opendir(folder);
    if (!directory)
        return error_set(error, "%s: cannot open: %s", folder, strerror(errno));
    for (const struct dirent *entry = readdir(directory); entry; entry = readdir(directory))
        if (entry->d_name[0] != '.' && !sidecar_has_name(entry->d_name) &&
            is_file(directory, entry))
            VECTOR_PUSH(*paths, collection_path(folder, entry->d_name));
    closedir(directory);
    VECTOR_SORT(*paths, compare_paths);
    return true;
}

/* A snapshot without a recorded time follows the one before it, and no two share a time. */
static int64_t snapshot_time(const struct collection *collection, const struct profile *profile) {
    const int64_t last_ns = MIN(collection->last_time_ns, INT64_MAX / 2);
    const int64_t time_ns = profile->meta.start_ns ? MIN(profile->meta.start_ns, INT64_MAX / 2)
                                                   : last_ns + NANOSECONDS_PER_SECOND;
    return profile_unused_snapshot_time(builder_profile(collection->sum), time_ns);
}

void collection_clear(struct collection *collection) {
    builder_free(collection->sum);
    collection->sum = builder_new();
    collection->added = collection->misfits = 0;
    collection->last_time_ns = 0;
    if (collection->history)
        history_release(collection->history);
}

bool collection_add_profile(struct collection *collection, const struct profile *profile) {
    const char *name = profile_text(profile, profile->meta.name);
    const struct join_options options = {
        .label_key = collection->is_series ? NULL : "file",
        .label_text = name,
        .names_warnings = !collection->has_one_source,
        .as_snapshot = collection->is_series,
        .snapshot_time_ns = snapshot_time(collection, profile),
    };
    if (!builder_join(collection->sum, profile, &options, collection->error))
        return error_wrap(collection->error, "%s", name);
    collection->last_time_ns = options.snapshot_time_ns;
    collection->added++;
    return true;
}

static struct load_queue *queue_inputs(const struct collection *collection, char *const *inputs,
                                       size_t count) {
    return load_queue_new(inputs, count, collection->options, collection->monitor);
}

/* The builder is NULL if loading failed. */
static bool add_loaded(struct collection *collection, struct builder *builder) {
    /* A file may hold a series of its own, whose counts have nothing to do with the others'. */
    if (builder && !collection->is_series)
        series_difference(builder);
    const bool ok = builder && collection_add_profile(collection, builder_profile(builder));
    collection->misfits += builder && !ok;
    return ok;
}

static bool add_queued(struct collection *collection, struct load_queue *queue, size_t index) {
    struct builder *builder = load_queue_take(queue, index, collection->error);
    const bool ok = add_loaded(collection, builder);
    load_queue_discard(queue, builder);
    return ok;
}

static bool add_file(struct collection *collection, const char *path) {
    struct builder *builder =
        load_input(path, collection->options, collection->monitor, collection->error);
    const bool ok = add_loaded(collection, builder);
    builder_free(builder);
    return ok;
}

/* An empty file says nothing of its kind, and must not decide the sample types. */
static bool check_not_empty(const char *path, struct error *error) {
    struct stat status;
    return stat(path, &status) != 0 || status.st_size ||
           error_set(error, "%s: the file is empty", path);
}

static bool end_offer(const struct collection *collection, const char *path, bool is_added) {
    if (!is_added && (collection->options->read.strict || task_is_cancelled()))
        return false;
    if (!is_added)
        builder_note(collection->sum, NOTE_WARNING, "skipped %s", collection->error->text);
    if (collection->history)
        history_take(collection->history, collection->sum, path, collection->last_time_ns);
    return true;
}

bool collection_offer_file(struct collection *collection, const char *path) {
    return end_offer(collection, path,
                     check_not_empty(path, collection->error) && add_file(collection, path));
}

/* Offers those from `first` to `end`, and counts them up to the first misfit. */
static bool offer_range(struct collection *collection, const string_vector *paths, size_t first,
                        size_t end, size_t *to_misfit) {
    struct load_queue *queue = queue_inputs(collection, paths->items, end);
    bool ok = true;
    for (size_t i = first; ok && i < end; i++) {
        *to_misfit += !collection->misfits;
        const bool has_bytes =
            load_queue_has_begun(queue, i) || check_not_empty(paths->items[i], collection->error);
        ok = end_offer(collection, paths->items[i], has_bytes && add_queued(collection, queue, i));
    }
    load_queue_free(queue);
    return ok;
}

bool collection_offer_files(struct collection *collection, const string_vector *paths) {
    const bool may_start_again = !collection->added;
    for (size_t first = 0;;) {
        size_t to_misfit = 0;
        if (!offer_range(collection, paths, first, paths->count, &to_misfit) ||
            !offer_range(collection, paths, 0, first, &to_misfit))
            return false;
        /* The first file added decides the sample types, so try the next kind first. */
        first += MAX(to_misfit, 1) - 1;
        if (!may_start_again || collection->misfits <= collection->added ||
            first >= MIN(paths->count, MOST_STRAY_FILES))
            return true;
        collection_clear(collection);
    }
}

static bool add_folder(struct collection *collection, const char *folder) {
    string_vector paths = {0};
    const size_t before = collection->added;
    bool ok = collection_list_folder(folder, &paths, collection->error) &&
              collection_offer_files(collection, &paths);
    if (ok && collection->added == before)
        ok = paths.count ? error_wrap(collection->error, "%s: no file in it is a profile", folder)
                         : error_set(collection->error, "%s: the folder has no files", folder);
    string_vector_release(&paths);
    return ok;
}

struct builder *collection_load(char *const *inputs, size_t count, enum combination combination,
                                const struct load_options *options, struct load_monitor *monitor,
                                struct error *error) {
    if (count == 1 && !collection_is_folder(inputs[0]))
        return load_input(inputs[0], options, monitor, error);
    struct collection collection = {.sum = builder_new(),
                                    .is_series = combination == COMBINE_SERIES ||
                                                 (combination == COMBINE_AS_FITS && count == 1),
                                    .options = options,
                                    .monitor = monitor,
                                    .error = error};
    struct load_queue *queue = queue_inputs(&collection, inputs, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = collection_is_folder(inputs[i]) ? add_folder(&collection, inputs[i])
                                             : add_queued(&collection, queue, i);
    load_queue_free(queue);
    struct builder *sum = collection.sum;
    if (!ok) {
        builder_free(sum);
        return NULL;
    }
    char *name = count == 1 ? string_copy(inputs[0])
                            : string_format("%s and %zu more",
                                            builder_text(sum, builder_metadata(sum)->name),
                                            collection.added - 1);
    builder_metadata(sum)->name = builder_add_text(sum, name);
    free(name);
    if (combination == COMBINE_AS_FITS && !collection.is_series &&
        builder_type(sum, profile_default_type(builder_profile(sum)))->is_gauge)
        builder_note(sum, NOTE_WARNING,
                     "these files are added, as for a fleet at one moment; for snapshots in time, "
                     "use --series");
    return sum;
}
