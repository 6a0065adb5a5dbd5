#include "workspace/side_runs.h"

#include "base/pool.h"
#include "model/type_kind.h"
#include "workspace/load_queue.h"
#include "workspace/operations.h"

#include <sys/stat.h>

/* Once snapshots lead by this many, the rest of a folder need not be read to know what it is. */
enum { DECIDING_LEAD = 3 };

struct side_loading {
    const struct workspace_request *request;
    enum side side;
    struct load_monitor *monitor;
    struct run_set *run_set;
    struct error *error;
};

struct folder_file {
    const char *path;
    struct builder *builder; /* NULL if it is no run */
    char *fault;             /* why not, if that is worth a warning */
    bool is_empty;
};
typedef VECTOR(struct folder_file) folder_file_vector;

/* Takes over the builder. */
static void add_run(const struct side_loading *loading, struct builder *builder) {
    const struct indexed_profile *indexed = workspace_index(loading->request, builder);
    run_set_add(loading->run_set, indexed, loading->side,
                &loading->request->sides[loading->side].scope);
    indexed_profile_release(indexed);
}

static bool add_as_one_run(const struct side_loading *loading, char *const *inputs, size_t count) {
    struct builder *builder =
        collection_load(inputs, count, loading->request->combination, &loading->request->load,
                        loading->monitor, loading->error);
    if (builder)
        add_run(loading, builder);
    return builder != NULL;
}

/* Gives by how many snapshots outnumber the other profiles. */
static int read_files(const struct side_loading *loading, const string_vector *paths,
                      folder_file_vector *files) {
    const struct workspace_request *request = loading->request;
    struct load_queue *queue =
        load_queue_new(paths->items, paths->count, &request->load, loading->monitor);
    int lead = 0;
    for (size_t i = 0; i < paths->count && lead < DECIDING_LEAD && !task_is_cancelled(); i++) {
        struct stat status;
        struct error fault;
        struct folder_file file = {.path = paths->items[i]};
        file.is_empty = stat(file.path, &status) == 0 && !status.st_size;
        file.builder = load_queue_take(queue, i, &fault);
        if (!file.builder && !operations_are_in(file.path))
            file.fault = string_copy(fault.text);
        if (file.builder && !file.is_empty)
            lead +=
                !request->operations && profile_is_reading(builder_profile(file.builder)) ? 1 : -1;
        VECTOR_PUSH(*files, file);
    }
    load_queue_free(queue);
    return lead;
}

static bool share_a_type(const struct folder_file *a, const struct folder_file *b) {
    if (!a->builder || !b->builder || a->is_empty || b->is_empty)
        return false;
    const struct profile *profile = builder_profile(a->builder);
    const uint32_t type = profile_default_type(profile);
    return type != NO_TYPE &&
           profile_find_type(builder_profile(b->builder),
                             profile_text(profile, profile->types.items[type].name)) != NO_TYPE;
}

/* The first of the commonest kind; NULL if none is a profile. */
static const struct folder_file *find_typical(const folder_file_vector *files) {
    const struct folder_file *typical = NULL;
    size_t most = 0;
    for (size_t i = 0; i < files->count && most * 2 <= files->count; i++) {
        size_t count = 0;
        for (size_t j = 0; j < files->count; j++)
            count += share_a_type(&files->items[i], &files->items[j]);
        typical = count > most ? &files->items[i] : typical;
        most = MAX(most, count);
    }
    return typical;
}

static struct span extension_of(const char *path) {
    const struct span name = span_basename(span_of(path));
    return span_from(name, span_find_last(name, '.'));
}

/* An empty file that is named like the runs is a recording that failed, which a gate must see. */
static void refuse_strays(folder_file_vector *files, const struct folder_file *typical) {
    for (size_t i = 0; i < files->count; i++) {
        struct folder_file *file = &files->items[i];
        if (!file->builder || share_a_type(typical, file) ||
            (file->is_empty && span_equals(extension_of(file->path), extension_of(typical->path))))
            continue;
        file->fault = file->is_empty ? string_format("%s: the file is empty", file->path)
                                     : string_format("%s: it has other sample types than %s",
                                                     file->path, typical->path);
        builder_free(file->builder);
        file->builder = NULL;
    }
}

static bool add_files(const struct side_loading *loading, folder_file_vector *files,
                      const struct folder_file *typical) {
    refuse_strays(files, typical);
    for (size_t i = 0; i < files->count; i++) {
        const char *fault = files->items[i].fault;
        if (fault && loading->request->load.read.strict)
            return error_set(loading->error, "%s", fault);
        if (fault)
            builder_note(typical->builder, NOTE_WARNING, "skipped %s", fault);
    }
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].builder)
            add_run(loading, files->items[i].builder);
        files->items[i].builder = NULL;
    }
    return true;
}

static bool add_folder(const struct side_loading *loading, char *const *folder) {
    string_vector paths = {0};
    folder_file_vector files = {0};
    bool ok = collection_list_folder(*folder, &paths, loading->error);
    const bool is_series = read_files(loading, &paths, &files) > 0;
    const struct folder_file *typical = is_series ? NULL : find_typical(&files);
    /* Without a profile, loading it as a whole gives the error. */
    ok = ok && task_check(loading->error) &&
         (typical ? add_files(loading, &files, typical) : add_as_one_run(loading, folder, 1));
    for (size_t i = 0; i < files.count; i++) {
        builder_free(files.items[i].builder);
        free(files.items[i].fault);
    }
    VECTOR_RELEASE(files);
    string_vector_release(&paths);
    return ok;
}

bool side_runs_load(const struct workspace_request *request, const string_vector *inputs,
                    enum side side, struct load_monitor *monitor, struct run_set *run_set,
                    struct error *error) {
    const struct side_loading loading = {request, side, monitor, run_set, error};
    const bool is_combined = request->combination != COMBINE_AS_FITS;
    for (size_t i = 0; is_combined && i < inputs->count; i++)
        if (!collection_is_folder(inputs->items[i]))
            return add_as_one_run(&loading, inputs->items, inputs->count);
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = !is_combined && collection_is_folder(inputs->items[i])
                 ? add_folder(&loading, &inputs->items[i])
                 : add_as_one_run(&loading, &inputs->items[i], 1);
    return ok;
}
