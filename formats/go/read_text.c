/* The profiles that Go writes with debug=1. */
#include "formats/common/legacy/heap.h"
#include "formats/common/scan.h"
#include "formats/go/contention.h"

#define TOTALS_DIFFER "the first line gives a total of %ju, but the rows add up to %ju"

/* "goroutine profile: total 9" */
static bool parse_count_header(struct span line, struct span *name, uint64_t *total) {
    *name = span_head(line, span_find_text(line, " profile: total "));
    line = span_from(line, name->length);
    return name->length && span_take_prefix(&line, " profile: total ") &&
           span_take_unsigned(&line, 10, total) && !line.length;
}

static enum row_status parse_count(void *context, struct span numbers, struct row_values *row) {
    const struct reader *reader = context;
    const enum row_status status =
        rows_take_number(&numbers, "count", &row->values[0], reader->error);
    return status == ROW_READ && numbers.length ? ROW_UNKNOWN : status;
}

static bool read_counts(struct reader *reader, struct span name, uint64_t total) {
    struct builder *builder = reader->builder;
    builder_add_type(builder, builder_text(builder, builder_add_string(builder, name)), "count");
    builder_set_gauge(builder, 0, true); /* whatever it counts is there at one moment */
    if (!rows_read(reader, &(struct row_syntax){.parse = parse_count, .context = reader}))
        return false;
    const uint64_t found = (uint64_t)builder_type(builder, 0)->total;
    if (found < total)
        return reader_cut_short(reader, TOTALS_DIFFER, (uintmax_t)total, (uintmax_t)found);
    if (found > total)
        builder_note(builder, NOTE_WARNING, TOTALS_DIFFER, (uintmax_t)total, (uintmax_t)found);
    return true;
}

static bool is_header(struct span line) {
    struct span name;
    uint64_t total = 0;
    return parse_count_header(line, &name, &total) || contention_starts(line) ||
           span_starts_with(heap_kind(line), "heap/");
}

static bool read_go_text(struct reader *reader) {
    struct span header;
    struct span name;
    uint64_t total = 0;
    if (!scan_read_header(reader, is_header, "goroutine profile: total 9", &header))
        return false;
    if (parse_count_header(header, &name, &total))
        return read_counts(reader, name, total);
    return contention_starts(header) ? contention_read(reader, header) : heap_read(reader, header);
}

static enum confidence sniff_go_text(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

const struct format format_go_text = {
    .name = "go-text",
    .summary = "Go's debug=1 text: heap, goroutine, mutex, block",
    .sniff = sniff_go_text,
    .read = read_go_text,
};
