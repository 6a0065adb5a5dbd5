/* The Firefox Profiler's two formats: the processed one, which samply writes too, and the raw one
 * of Firefox itself. Which members a file has decides how it is read, and not its version. */
#include "formats/common/json/sniff.h"
#include "formats/firefox/events.h"

#include <inttypes.h>

enum { NEWEST_VERSION = 70 };

/* Less than certain, as another format's function may have one of these names. */
static enum confidence sniff_firefox(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {
        {"meta", "preprocessedProfileVersion"},
        {"meta", "stackwalk"},
        {"libs", "breakpadId"},
        {"threads", "frameTable"},
        {"threads", "stackTable"},
        {"profile", "breakpadId"},
        {"profile", "stackwalk"},
        {"profile", "preprocessedProfileVersion"},
    };
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

/* What the threads of one process have in common. */
struct sharing {
    index_vector source_names;
    struct stacks *stacks; /* NULL until a thread has none of its own */
};

static struct stacks *open_stacks(struct event_sink *sink, const struct process *process,
                                  const struct sharing *sharing, const struct code_tables *code) {
    const struct code_tables *shared = &process->shared;
    const struct frame_source source = {
        .document = sink->document,
        .meta = &process->meta,
        .builder = sink->reader->builder,
        .error = sink->reader->error,
        .strings = code->strings.count ? &code->strings : &shared->strings,
        .libraries = code->libraries.count ? &code->libraries : &shared->libraries,
        .source_names = &sharing->source_names};
    return stacks_new(sink->reader, &source, code);
}

static bool check_tables(const struct table *tables, size_t count, struct error *error) {
    for (size_t i = 0; i < count; i++)
        if (!table_check(&tables[i], error))
            return false;
    return true;
}

static bool add_thread(struct event_sink *sink, struct sharing *sharing,
                       const struct thread *thread) {
    const struct process *process = &sink->document->processes.items[thread->process];
    struct error *error = sink->reader->error;
    struct stacks *own = thread->code.tables[TABLE_STACKS].columns.count
                             ? open_stacks(sink, process, sharing, &thread->code)
                             : NULL;
    if (!own && !sharing->stacks)
        sharing->stacks = open_stacks(sink, process, sharing, &process->shared);
    const bool ok = events_add(sink, thread, own ? own : sharing->stacks);
    stacks_free(own);
    return check_tables(thread->events, EVENT_TABLE_COUNT, error) &&
           check_tables(thread->code.tables, CODE_TABLE_COUNT, error) &&
           check_tables(process->shared.tables, CODE_TABLE_COUNT, error) &&
           (ok || error_wrap(error, "threads[%zu], \"%.*s\"", thread->number,
                             SPAN_QUOTE(document_string(sink->document, thread->name))));
}

static bool add_threads(struct event_sink *sink, struct document *document) {
    const size_t count = document->processes.count;
    struct sharing *sharings = allocate_zeroed(count, sizeof *sharings);
    for (size_t i = 0; i < count; i++)
        sharings[i].source_names = table_take_indexes(
            &document->processes.items[i].shared.tables[TABLE_SOURCES], FIELD_SOURCE_NAME);
    bool ok = true;
    for (size_t i = 0; ok && i < document->threads.count; i++) {
        struct thread *thread = &document->threads.items[i];
        ok = add_thread(sink, &sharings[thread->process], thread);
        thread_release(thread);
    }
    for (size_t i = 0; i < count; i++) {
        stacks_free(sharings[i].stacks);
        VECTOR_RELEASE(sharings[i].source_names);
    }
    free(sharings);
    return ok;
}

/* Weights with fractions or signs come of comparing, and are no counts of what was sampled. */
static void mark_true_counts(const struct event_sink *sink) {
    static const enum measure counted[] = {MEASURE_SAMPLES, MEASURE_TIME};
    const uint32_t *types = sink->measures.types;
    if (sink->has_negative_weights || sink->measures.places[MEASURE_SAMPLES])
        return;
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        if (types[counted[i]] != NO_TYPE)
            builder_set_counter(sink->reader->builder, types[counted[i]], types[MEASURE_SAMPLES]);
}

static void describe(const struct event_sink *sink, const struct meta *meta) {
    const struct document *document = sink->document;
    struct builder *builder = sink->reader->builder;
    struct metadata *described = builder_metadata(builder);
    mark_true_counts(sink);
    if (sink->first_ns != NO_TIME) {
        described->start_ns = meta->start_ns > 0 ? sink->first_ns : 0;
        described->duration_ns = sink->end_ns - sink->first_ns;
    }
    if (meta->interval_ns > 0 && sink->measures.types[MEASURE_SAMPLES] != NO_TYPE) {
        described->period = meta->interval_ns;
        described->period_type = builder_add_text(builder, "time");
        described->period_unit = builder_add_text(builder, "nanoseconds");
    }
    if (meta->product)
        builder_note(builder, NOTE_COMMENT, "product: %s",
                     document_string(document, meta->product).data);
    if (document->markers)
        builder_note(builder, NOTE_INFO, "markers, which are not read: %" PRIu64,
                     document->markers);
    if (document->counters)
        builder_note(builder, NOTE_INFO, "counters, which are not read: %" PRIu64,
                     document->counters);
    if (meta->version > NEWEST_VERSION)
        builder_note(builder, NOTE_WARNING,
                     "this is version %" PRId64 " of the format, and the newest known is %d; "
                     "what has changed since may be missed",
                     meta->version, NEWEST_VERSION);
}

/* Of the outermost profile; NULL if there is none. */
static const struct meta *find_meta(const struct document *document) {
    for (size_t i = 0; i < document->processes.count; i++)
        if (document->processes.items[i].meta.is_read)
            return &document->processes.items[i].meta;
    return NULL;
}

static bool add_document(struct reader *reader, struct document *document) {
    const struct meta *meta = find_meta(document);
    if (!meta || !document->has_threads)
        return error_set(reader->error, "there is no member \"%s\"", meta ? "threads" : "meta");
    for (size_t i = 0; i < document->threads.count; i++)
        if (!document->processes.items[document->threads.items[i].process].meta.is_read)
            return error_set(reader->error, "a process has no member \"meta\"");
    struct event_sink sink = {reader, document, measures_declare(document, reader->builder),
                              .first_ns = NO_TIME, .end_ns = NO_TIME};
    if (!add_threads(&sink, document))
        return meta->version > NEWEST_VERSION &&
               error_wrap(reader->error, "version %" PRId64 " is newer than the known %d",
                          meta->version, NEWEST_VERSION);
    describe(&sink, meta);
    return true;
}

/* Whole threads are kept, if all that they refer to came before the cut. */
static bool add_cut_document(struct reader *reader, struct document *document) {
    const struct error cut = *reader->error;
    const size_t count = document->threads.count;
    if (count && add_document(reader, document))
        return reader_cut_short(reader, "the JSON does not end; whole threads with samples: %zu",
                                count);
    *reader->error = cut;
    return false;
}

static bool read_firefox(struct reader *reader) {
    struct json_reader *json = json_reader_new(reader->input, reader->error);
    struct document document = {0};
    const bool ok = document_read(&document, json)
                        ? add_document(reader, &document)
                        : json_was_cut_short(json) && add_cut_document(reader, &document);
    json_reader_free(json);
    document_release(&document);
    return ok;
}

const struct format format_firefox = {
    .name = "firefox",
    .summary = "the Firefox Profiler's JSON, processed or raw: samply, Firefox",
    .sniff = sniff_firefox,
    .read = read_firefox,
};
