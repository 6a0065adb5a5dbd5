/* The heap dumps of jemalloc. Totals come first; then each stack has a row for all threads, and one
 * for each:
 *
 *     heap_v2/524288
 *       t*: 3: 192 [0: 0]
 *     @ 0x4011a7 0x401234
 *       t*: 3: 192 [0: 0]
 *       t0: 3: 192 [0: 0]
 */
#include "formats/common/legacy/heap.h"
#include "formats/common/legacy/memory_map.h"
#include "formats/common/scan.h"

struct dump {
    struct reader *reader;
    int64_t rate;
    struct heap heap; /* once the totals have been read */
    struct intern_table threads;
    id_vector thread_names; /* by id in `threads` */
    enum { IN_TOTALS, IN_STACK, IN_SKIPPED_STACK } place;
    id_vector frames;
    uint32_t node;
    struct heap_counts unclaimed; /* of this stack, by any thread so far */
};

static bool parse_header(struct span line, int64_t *rate) {
    struct error ignored;
    return span_take_prefix(&line, "heap_v2/") &&
           rows_take_number(&line, "rate", rate, &ignored) == ROW_READ && !line.length;
}

static bool is_header(struct span line) {
    int64_t rate = 0;
    return parse_header(line, &rate);
}

static uint32_t *thread_name(struct dump *dump, struct span thread) {
    return id_vector_slot(&dump->thread_names, intern(&dump->threads, thread.data, thread.length));
}

static bool add_row(struct dump *dump, const struct heap_counts *counts, struct span thread) {
    struct builder *builder = dump->reader->builder;
    struct row_values row = {0};
    if (!heap_estimate(&dump->heap, counts, &row))
        return reader_fail_at_line(dump->reader);
    if (!row.values[1] && !row.values[3])
        return true;
    struct label labels[3];
    size_t count = 0;
    const uint32_t name = *thread_name(dump, thread);
    if (thread.length)
        labels[count++] = builder_text_label(builder, "thread", thread);
    if (name)
        labels[count++] = builder_text_label(builder, "thread_name", builder_string(builder, name));
    if (row.object_bytes)
        labels[count++] = builder_number_label(builder, "bytes", row.object_bytes, "bytes");
    return builder_add_sample(builder, dump->node, builder_add_labels(builder, labels, count),
                              NO_TIME, row.values, dump->reader->error) ||
           reader_fail_at_line(dump->reader);
}

/* Threads that are not listed leave a remainder. Each row is rounded, so bytes without an object
 * are none. */
static bool end_stack(struct dump *dump) {
    struct heap_counts rest = dump->unclaimed;
    dump->unclaimed = (struct heap_counts){0};
    for (size_t i = 0; i < HEAP_NUMBERS; i += 2)
        if (!rest.numbers[i])
            rest.numbers[i + 1] = 0;
    return dump->place != IN_STACK || add_row(dump, &rest, SPAN(""));
}

static bool take_stack(struct dump *dump, struct span line) {
    if (!end_stack(dump))
        return false;
    dump->frames.count = 0;
    dump->place = rows_take_addresses(dump->reader->builder, span_from(line, 1), &dump->frames)
                      ? IN_STACK
                      : IN_SKIPPED_STACK;
    if (dump->place != IN_STACK)
        return scan_skip(dump->reader, line, "list of addresses");
    return scan_add_stack(dump->reader, &dump->frames, &dump->node) ||
           reader_fail_at_line(dump->reader);
}

static bool take_row(struct dump *dump, struct span line) {
    struct reader *reader = dump->reader;
    struct span rest = line;
    struct span thread = span_take_until(&rest, ':');
    struct heap_counts counts = {0};
    const enum row_status status = span_take_prefix(&thread, "t")
                                       ? heap_take_counts(&rest, &counts, reader->error)
                                       : ROW_UNKNOWN;
    if (status == ROW_FAILED)
        return reader_fail_at_line(reader);
    if (status == ROW_UNKNOWN || dump->place == IN_SKIPPED_STACK)
        return scan_skip(reader, line, "row of a stack");
    if (!dump->heap.reader)
        dump->heap = heap_begin(reader, &counts, dump->rate);
    if (span_is(thread, "*")) {
        dump->unclaimed = counts;
        return true;
    }
    if (dump->place == IN_TOTALS) {
        *thread_name(dump, thread) = builder_add_string(reader->builder, span_trim(rest));
        return true;
    }
    for (size_t i = 0; i < HEAP_NUMBERS; i++)
        dump->unclaimed.numbers[i] = MAX(dump->unclaimed.numbers[i] - counts.numbers[i], 0);
    return add_row(dump, &counts, thread);
}

static bool read_stacks(struct dump *dump) {
    struct reader *reader = dump->reader;
    for (struct span line; input_line(reader->input, &line);) {
        line = span_trim(line);
        if (memory_map_starts(line))
            return end_stack(dump);
        if (!reader_check_line_end(reader))
            return false;
        if (line.length && line.data[0] != '#' &&
            !(line.data[0] == '@' ? take_stack(dump, line) : take_row(dump, line)))
            return false;
    }
    return reader_cut_short(reader, NO_MEMORY_MAP) && end_stack(dump);
}

static bool is_in_jemalloc(const struct profile *profile, uint32_t node) {
    const struct frame *frame = profile_frame(profile, profile->nodes.items[node].frame);
    const uint32_t path = profile_mapping(profile, frame->mapping)->path;
    return span_starts_with(span_basename(profile_string(profile, path)), "libjemalloc");
}

/* Every stack ends in the profiler, and a stripped library has no names to drop it by. */
static uint32_t caller_of_jemalloc(void *builder, uint32_t node) {
    const struct profile *profile = builder_profile(builder);
    while (is_in_jemalloc(profile, node) && profile->nodes.items[node].parent)
        node = profile->nodes.items[node].parent;
    return node;
}

static bool read_jemalloc(struct reader *reader) {
    struct dump dump = {.reader = reader};
    struct span header;
    if (!scan_read_header(reader, is_header, "heap_v2/524288", &header))
        return false;
    parse_header(header, &dump.rate);
    const bool ok = read_stacks(&dump) &&
                    (dump.heap.reader ||
                     error_set(reader->error, "the jemalloc dump ends before its totals")) &&
                    memory_map_read(reader);
    if (ok)
        builder_move_samples(reader->builder, caller_of_jemalloc, reader->builder);
    intern_release(&dump.threads);
    VECTOR_RELEASE(dump.thread_names);
    VECTOR_RELEASE(dump.frames);
    return ok;
}

static enum confidence sniff_jemalloc(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

const struct format format_jemalloc = {
    .name = "jemalloc",
    .summary = "heap dumps of jemalloc (heap_v2)",
    .sniff = sniff_jemalloc,
    .read = read_jemalloc,
};
