#include "workspace/live/snapshots.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "workspace/collection.h"

#include <limits.h>
#include <sys/stat.h>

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
