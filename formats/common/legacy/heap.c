#include "formats/common/legacy/heap.h"

#include "formats/common/legacy/memory_map.h"
#include "formats/common/scan.h"

#include <math.h>

/* These and what they call are left out, so that memory is charged to whoever asked for it. */
static const char allocators[] =
    "(__libc_|__|tc_|je_|_rjem_|do_|malloc_zone_)?(malloc|calloc|realloc|c?free|p?valloc|(posix_)?"
    "memalign|aligned_alloc)"
    "|(_rjem_)?(je_)?(mallocx|rallocx|malloc_default|prof_backtrace(_impl)?|prof_tctx_create)|"
    "imalloc(_body)"
    "?"
    "|tc_(new|delete)(array)?(_nothrow)?|tcmalloc::.*|operator new(\\[\\])?|allocate"
    "|(::)?do_malloc_pages|DoSampledAllocation|MallocHook::.*"
    "|runtime\\..*";
static const char not_allocators[] = "runtime\\.(panic|reflectcall|call[0-9]*)";

enum row_status heap_take_counts(struct span *rest, struct heap_counts *counts,
                                 struct error *error) {
    static const struct {
        const char *name, *follower;
    } fields[HEAP_NUMBERS] = {{"heap profile's count of objects in use", ":"},
                              {"heap profile's count of bytes in use", "["},
                              {"heap profile's count of objects allocated", ":"},
                              {"heap profile's count of bytes allocated", "]"}};
    for (size_t i = 0; i < HEAP_NUMBERS; i++) {
        const enum row_status status =
            rows_take_number(rest, fields[i].name, &counts->numbers[i], error);
        if (status != ROW_READ)
            return status;
        if (!scan_token(rest, fields[i].follower))
            return ROW_UNKNOWN;
    }
    return ROW_READ;
}

struct heap heap_begin(struct reader *reader, const struct heap_counts *totals, int64_t rate) {
    struct builder *builder = reader->builder;
    struct heap heap = {.reader = reader, .rate = rate};
    for (size_t i = HEAP_ALL_OBJECTS; i < HEAP_NUMBERS; i++)
        heap.has_allocations |=
            totals->numbers[i] && totals->numbers[i] != totals->numbers[i - HEAP_ALL_OBJECTS];
    if (heap.has_allocations) {
        builder_add_type(builder, "alloc_objects", "count");
        builder_add_type(builder, "alloc_space", "bytes");
    }
    builder_add_type(builder, heap.has_allocations ? "inuse_objects" : "objects", "count");
    builder_add_type(builder, heap.has_allocations ? "inuse_space" : "space", "bytes");
    builder_metadata(builder)->period = MAX(rate, 1);
    builder_metadata(builder)->period_type = builder_add_text(builder, "space");
    builder_metadata(builder)->period_unit = builder_add_text(builder, "bytes");
    builder_metadata(builder)->drop_frames = builder_add_text(builder, allocators);
    builder_metadata(builder)->keep_frames = builder_add_text(builder, not_allocators);
    if (rate > 1)
        builder_note(builder, NOTE_INFO, "values are estimates from one sample in every %jd bytes",
                     (intmax_t)rate);
    return heap;
}

/* An object of s bytes is sampled with probability 1 - exp(-s / rate). Both pairs are objects,
 * bytes. */
static bool estimate_pair(const struct heap *heap, const int64_t sampled[2], int64_t values[2]) {
    values[0] = heap->rate > 1 && !sampled[1] ? 0 : sampled[0];
    values[1] = sampled[1];
    if (heap->rate <= 1 || !values[0])
        return true;
    const double size = (double)sampled[1] / (double)sampled[0];
    const double scale = 1 / (1 - exp(-size / (double)heap->rate));
    for (int i = 0; i < 2; i++) {
        const double estimate = (double)sampled[i] * scale;
        if (estimate >= (double)INT64_MAX)
            return error_set(heap->reader->error, "overflow: the estimate does not fit 64 bits");
        values[i] = (int64_t)estimate;
    }
    return true;
}

bool heap_estimate(const struct heap *heap, const struct heap_counts *counts,
                   struct row_values *row) {
    const int64_t *live = &counts->numbers[HEAP_LIVE_OBJECTS];
    const int64_t *all = &counts->numbers[HEAP_ALL_OBJECTS];
    const int64_t *sized = live[0] || !heap->has_allocations ? live : all;
    row->object_bytes = sized[0] ? sized[1] / sized[0] : 0;
    if (!heap->has_allocations)
        return estimate_pair(heap, live, row->values);
    return estimate_pair(heap, all, row->values) && estimate_pair(heap, live, row->values + 2);
}

/* The reading of a profile that starts with "heap profile:". */
struct heap_rows {
    struct heap heap;
    bool is_from_go;
    int64_t live_bytes;        /* as sampled, by the first line; 0 if unknown */
    int64_t unaccounted_bytes; /* of those, in no row so far */
};

static enum row_status parse_row(void *context, struct span numbers, struct row_values *row) {
    struct heap_rows *rows = context;
    const struct heap *heap = &rows->heap;
    struct heap_counts counts = {0};
    const enum row_status status = heap_take_counts(&numbers, &counts, heap->reader->error);
    if (status != ROW_READ || numbers.length)
        return status == ROW_FAILED ? ROW_FAILED : ROW_UNKNOWN;
    for (size_t i = 0; i < HEAP_NUMBERS; i += 2) {
        if (!counts.numbers[i] && counts.numbers[i + 1]) {
            error_format(heap->reader->error, "the heap profile has %jd bytes in no objects",
                         (intmax_t)counts.numbers[i + 1]);
            return ROW_FAILED;
        }
    }
    rows->unaccounted_bytes = MAX(rows->unaccounted_bytes - counts.numbers[HEAP_LIVE_BYTES], 0);
    return heap_estimate(heap, &counts, row) ? ROW_READ : ROW_FAILED;
}

/* Only live bytes are held to the first line: tools that strip a profile drop the other rows. */
static bool check_end(void *context, const struct row_ending *ending) {
    const struct heap_rows *rows = context;
    struct reader *reader = rows->heap.reader;
    if (rows->unaccounted_bytes)
        return reader_cut_short(
            reader, "the first line has %jd bytes in use, but the rows add up to %jd",
            (intmax_t)rows->live_bytes, (intmax_t)(rows->live_bytes - rows->unaccounted_bytes));
    if (rows->is_from_go)
        return !ending->has_names || ending->has_statistics ||
               reader_cut_short(reader, "it has no runtime.MemStats at its end");
    return ending->has_map || reader_cut_short(reader, NO_MEMORY_MAP);
}

struct span heap_kind(struct span first_line) {
    if (!span_starts_with(first_line, "heap profile:"))
        return SPAN("");
    span_take_until(&first_line, '@');
    return span_trim(first_line);
}

static bool find_rate(struct span kind, int64_t *rate, struct error *error) {
    struct span digits = kind;
    const struct span name = span_take_until(&digits, '/');
    *rate = 0;
    if (span_is(name, "heapprofile") || span_starts_with(name, "growth") ||
        span_starts_with(name, "fragmentation"))
        return true;
    if ((!span_is(name, "heap") && !span_is(name, "heap_v2") && !span_is(name, "heapz_v2")) ||
        (digits.length && rows_take_number(&digits, "sampling rate", rate, error) != ROW_READ))
        return error_set(error, "\"%.*s\" is no known kind of heap profile", SPAN_QUOTE(kind));
    if (span_is(name, "heap"))
        *rate /= 2; /* Go prints twice its rate */
    return true;
}

bool heap_read(struct reader *reader, struct span first_line) {
    struct span rest = first_line;
    struct heap_counts totals = {0};
    const enum row_status status = span_take_prefix(&rest, "heap profile:")
                                       ? heap_take_counts(&rest, &totals, reader->error)
                                       : ROW_UNKNOWN;
    if (status == ROW_UNKNOWN) {
        error_format(reader->error, "\"%.*s\" is not like \"%s\"", SPAN_QUOTE(first_line),
                     HEAP_HEADER_EXAMPLE);
        return reader_fail_at_line(reader);
    }
    /* A total wraps long before any row does, and the rows are summed afresh. */
    if (status == ROW_FAILED) {
        builder_note(reader->builder, NOTE_WARNING,
                     "in the first line, %s; the totals shown are those of the rows",
                     reader->error->text);
        totals.numbers[HEAP_ALL_OBJECTS] = -1;
    }
    int64_t rate = 0;
    if (!find_rate(heap_kind(first_line), &rate, reader->error))
        return reader_fail_at_line(reader);
    const int64_t live_bytes = MAX(totals.numbers[HEAP_LIVE_BYTES], 0);
    struct heap_rows rows = {.heap = heap_begin(reader, &totals, rate),
                             .is_from_go = span_starts_with(heap_kind(first_line), "heap/"),
                             .live_bytes = live_bytes,
                             .unaccounted_bytes = live_bytes};
    return rows_read(
        reader, &(struct row_syntax){.parse = parse_row, .context = &rows, .check_end = check_end});
}
