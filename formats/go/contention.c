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
    struct profile *profile = contention->reader->profile;
    const struct span key = span_trim(span_take_until(&line, '='));
    int64_t value = 0;
    const enum row_status status =
        rows_take_number(&line, "setting", &value, contention->reader->error);
    if (status != ROW_READ)
        return status;
    if (span_is(key, "cycles/second") && !profile->samples.count) {
        contention->cycles_per_second = value;
        profile_name_type(profile, 1, "delay", value ? "nanoseconds" : "cycles");
    } else if (span_is(key, "sampling period")) {
        profile->period = value;
    } else if (span_is(key, "ms since reset") && value < INT64_MAX / NANOSECONDS_PER_MILLISECOND) {
        profile->duration_ns = value * NANOSECONDS_PER_MILLISECOND;
    } else if (!span_is(key, "discarded samples")) {
        return ROW_UNKNOWN;
    } else if (value) {
        profile_note(profile, NOTE_WARNING, "the profiler discarded %jd samples", (intmax_t)value);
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
    const int64_t period = contention->is_scaled ? 1 : MAX(contention->reader->profile->period, 1);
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
    struct profile *profile = reader->profile;
    struct contention contention = {.reader = reader, .is_scaled = span_ends_with(first_line, ":")};
    profile_add_type(profile, "contentions", "count");
    profile_add_type(profile, "delay", "cycles");
    profile->period = 1;
    profile->period_type = profile->types.items[0].name;
    profile->period_unit = profile->types.items[0].unit;
    return rows_read(reader, &(struct row_syntax){parse_row, parse_setting, &contention});
}
