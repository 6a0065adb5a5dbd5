#include "formats/go/contention.h"

#include "base/timestamp.h"
#include "formats/common/legacy/rows.h"

struct contention {
    struct reader *reader;
    int64_t cycles_per_second;
    bool is_scaled; /* by its sampling period, as Go's is */
};

bool contention_starts(struct span first_line) {
    return span_is(first_line, "--- mutex:") || span_is(first_line, "--- contention:") ||
           span_starts_with(first_line, "--- contentionz ");
}

static enum row_status parse_setting(void *context, struct span line) {
    struct contention *contention = context;
    struct builder *builder = contention->reader->builder;
    const struct span key = span_trim(span_take_until(&line, '='));
    int64_t value = 0;
    const enum row_status status =
        rows_take_number(&line, "setting", &value, contention->reader->error);
    if (status != ROW_READ)
        return status;
    if (span_is(key, "cycles/second") && !builder_profile(builder)->samples.count) {
        contention->cycles_per_second = value;
        builder_name_type(builder, 1, "delay", value ? "nanoseconds" : "cycles");
    } else if (span_is(key, "sampling period")) {
        builder_metadata(builder)->period = value;
    } else if (span_is(key, "ms since reset") && value < INT64_MAX / NANOSECONDS_PER_MILLISECOND) {
        builder_metadata(builder)->duration_ns = value * NANOSECONDS_PER_MILLISECOND;
    } else if (!span_is(key, "discarded samples")) {
        return ROW_UNKNOWN;
    } else if (value) {
        builder_note(builder, NOTE_WARNING, "the profiler discarded %jd samples", (intmax_t)value);
    }
    return ROW_READ;
}

static enum row_status parse_row(void *context, struct span numbers, struct row_values *row) {
    const struct contention *contention = context;
    struct error *error = contention->reader->error;
    int64_t cycles = 0;
    int64_t count = 0;
    enum row_status status = rows_take_number(&numbers, "delay", &cycles, error);
    if (status == ROW_READ)
        status = rows_take_number(&numbers, "count of contentions", &count, error);
    if (status != ROW_READ || numbers.length)
        return status == ROW_FAILED ? ROW_FAILED : ROW_UNKNOWN;
    const int64_t period =
        contention->is_scaled ? 1 : MAX(builder_metadata(contention->reader->builder)->period, 1);
    const double gigahertz =
        contention->cycles_per_second ? (double)contention->cycles_per_second / 1e9 : 1;
    const double delay = (double)cycles * (double)period / gigahertz;
    if (delay >= (double)INT64_MAX || __builtin_mul_overflow(count, period, &row->values[0])) {
        error_format(error, "overflow: the scaled values do not fit 64 bits");
        return ROW_FAILED;
    }
    row->values[1] = (int64_t)delay;
    return ROW_READ;
}

bool contention_read(struct reader *reader, struct span first_line) {
    struct builder *builder = reader->builder;
    struct contention contention = {.reader = reader, .is_scaled = span_ends_with(first_line, ":")};
    builder_add_type(builder, "contentions", "count");
    builder_add_type(builder, "delay", "cycles");
    builder_metadata(builder)->period = 1;
    builder_metadata(builder)->period_type = builder_type(builder, 0)->name;
    builder_metadata(builder)->period_unit = builder_type(builder, 0)->unit;
    return rows_read(reader, &(struct row_syntax){.parse = parse_row,
                                                  .parse_setting = parse_setting,
                                                  .context = &contention});
}
