#include "workspace/collection.h"

#include "base/pool.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "model/join.h"
#include "model/series.h"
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

bool collection_list_folder(const char *folder, string_vector *paths, struct error *error) {
    DIR *directory = opendir(folder);
    if (!directory)
        return error_set(error, "%s: cannot open: %s", folder, strerror(errno));
    for (const struct dirent *entry = readdir(directory); entry; entry = readdir(directory)) {
        struct stat status;
        if (entry->d_name[0] != '.' && !sidecar_has_name(entry->d_name) &&
            fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            VECTOR_PUSH(*paths, collection_path(folder, entry->d_name));
    }
    closedir(directory);
    VECTOR_SORT(*paths, compare_paths);
    return true;
}

/* A snapshot without a recorded time follows the one before it, and no two share a time. */
static int64_t snapshot_time(const struct collection *collection, const struct profile *profile) {
    const int64_t last_ns = MIN(collection->last_time_ns, INT64_MAX / 2);
    int64_t time_ns = profile->meta.start_ns ? MIN(profile->meta.start_ns, INT64_MAX / 2)
                                             : last_ns + NANOSECONDS_PER_SECOND;
    for (size_t i = 0; i < builder_profile(collection->sum)->snapshots.count; i++)
        time_ns += builder_profile(collection->sum)->snapshots.items[i].time_ns == time_ns;
    return time_ns;
}

void collection_clear(struct collection *collection) {
    builder_free(collection->sum);
    collection->sum = builder_new();
    collection->added = collection->misfits = 0;
    collection->last_time_ns = 0;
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

static bool add_input(struct collection *collection, const char *input) {
    struct builder *builder =
        load_input(input, collection->options, collection->monitor, collection->error);
    /* A file may hold a series of its own, whose counts have nothing to do with the others'. */
    if (builder && !collection->is_series)
        series_difference(builder);
    const bool ok = builder && collection_add_profile(collection, builder_profile(builder));
    collection->misfits += builder && !ok;
    builder_free(builder);
    return ok;
}

bool collection_offer_file(struct collection *collection, const char *path) {
    /* An empty file says nothing of its kind, and must not decide the sample types. */
    struct stat status;
    if (stat(path, &status) == 0 && !status.st_size)
        error_format(collection->error, "%s: the file is empty", path);
    else if (add_input(collection, path))
        return true;
    if (collection->options->read.strict || task_is_cancelled())
        return false;
    builder_note(collection->sum, NOTE_WARNING, "skipped %s", collection->error->text);
    return true;
}

bool collection_offer_files(struct collection *collection, const string_vector *paths) {
    const bool may_start_again = !collection->added;
    size_t first = 0;
    for (;;) {
        size_t first_misfit = first;
        for (size_t i = first; i < first + paths->count; i++) {
            first_misfit = collection->misfits ? first_misfit : i;
            if (!collection_offer_file(collection, paths->items[i % paths->count]))
                return false;
        }
        /* The first file added decides the sample types, so try the next kind first. */
        if (!may_start_again || collection->misfits <= collection->added ||
            first_misfit >= MIN(paths->count, MOST_STRAY_FILES))
            return true;
        collection_clear(collection);
        first = first_misfit;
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
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = collection_is_folder(inputs[i]) ? add_folder(&collection, inputs[i])
                                             : add_input(&collection, inputs[i]);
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
