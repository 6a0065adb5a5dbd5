#include "workspace/collection.h"

#include "base/text.h"
#include "base/timestamp.h"
#include "model/merge.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

struct collecting {
    struct profile *sum;
    bool is_series;
    size_t added;
    const struct load_options *options;
    struct watch *watch;
    struct error *error;
};

bool collection_is_folder(const char *input) {
    struct stat status;
    return stat(input, &status) == 0 && S_ISDIR(status.st_mode);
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
        if (entry->d_name[0] != '.' && fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 &&
            S_ISREG(status.st_mode))
            VECTOR_PUSH(*paths, string_format("%s%s%s", folder,
                                              span_ends_with(span_of(folder), "/") ? "" : "/",
                                              entry->d_name));
    }
    closedir(directory);
    VECTOR_SORT(*paths, compare_paths);
    return true;
}

/* Once added to others, a warning must say which file it is about. */
static void name_warnings(struct profile *profile) {
    for (size_t i = 0; i < profile->notes.count; i++) {
        struct note *note = &profile->notes.items[i];
        if (note->kind != NOTE_WARNING)
            continue;
        char *text = string_format("%s: %s", profile_text(profile, profile->name),
                                   profile_text(profile, note->text));
        note->text = profile_add_text(profile, text);
        free(text);
    }
}

static bool add_profile(struct collecting *collecting, struct profile *profile) {
    const char *name = profile_text(profile, profile->name);
    const struct merge_options options = {
        .label_key = collecting->is_series ? NULL : "file",
        .label_text = name,
        .as_snapshot = collecting->is_series,
        .snapshot_time_ns = profile->start_ns
                                ? profile->start_ns
                                : (int64_t)(collecting->added + 1) * NANOSECONDS_PER_SECOND,
    };
    name_warnings(profile);
    if (!profile_merge(collecting->sum, profile, &options, collecting->error))
        return error_wrap(collecting->error, "%s", name);
    collecting->added++;
    return true;
}

static bool add_input(struct collecting *collecting, const char *input, bool may_skip) {
    struct profile *profile =
        load_input(input, collecting->options, collecting->watch, collecting->error);
    const bool ok = profile && add_profile(collecting, profile);
    profile_free(profile);
    if (ok || !may_skip || collecting->options->read.strict || collecting->watch->cancelled)
        return ok;
    profile_note(collecting->sum, NOTE_WARNING, "skipped %s", collecting->error->text);
    return true;
}

static bool add_folder(struct collecting *collecting, const char *folder) {
    string_vector paths = {0};
    const size_t before = collecting->added;
    bool ok = collection_list_folder(folder, &paths, collecting->error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = add_input(collecting, paths.items[i], true);
    if (ok && collecting->added == before)
        ok = paths.count ? error_wrap(collecting->error, "%s: no file in it is a profile", folder)
                         : error_set(collecting->error, "%s: the folder has no files", folder);
    string_vector_release(&paths);
    return ok;
}

struct profile *collection_load(char *const *inputs, size_t count, enum combination combination,
                                const struct load_options *options, struct watch *watch,
                                struct error *error) {
    if (count == 1 && !collection_is_folder(inputs[0]))
        return load_input(inputs[0], options, watch, error);
    struct collecting collecting = {.sum = profile_new(),
                                    .is_series = combination == COMBINE_SERIES ||
                                                 (combination == COMBINE_AS_FITS && count == 1),
                                    .options = options,
                                    .watch = watch,
                                    .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = collection_is_folder(inputs[i]) ? add_folder(&collecting, inputs[i])
                                             : add_input(&collecting, inputs[i], false);
    struct profile *sum = collecting.sum;
    if (!ok) {
        profile_free(sum);
        return NULL;
    }
    char *name = count == 1 ? string_copy(inputs[0])
                            : string_format("%s and %zu more", profile_text(sum, sum->name),
                                            collecting.added - 1);
    sum->name = profile_add_text(sum, name);
    free(name);
    if (combination == COMBINE_AS_FITS && !collecting.is_series &&
        sum->types.items[profile_default_type(sum)].is_gauge)
        profile_note(sum, NOTE_WARNING,
                     "these files are added, as for a fleet at one moment; for snapshots in time, "
                     "use --series");
    return sum;
}
