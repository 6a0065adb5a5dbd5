#include "formats/trace/report.h"

#include <inttypes.h>

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void note_omissions(const struct trace *trace) {
    static const struct {
        const char *noun, *rest;
    } kinds[OMISSIONS] = {
        [OMITTED_END] = {"end", " with no span open"},
        [OMITTED_UNFINISHED] = {"span", " without a duration"},
        [OMITTED_ASYNCHRONOUS] = {"event", " of asynchronous spans, which belong to no stack"},
        [OMITTED_SUMMARY] = {"total", " of clang's, which would count its spans again"},
        [OMITTED_TIMELESS] = {"event", " of no length, such as instants and counters"},
        [OMITTED_UNKNOWN] = {"event", " of a kind that is not read"},
    };
    for (size_t i = 0; i < OMISSIONS; i++)
        if (trace->omitted[i])
            builder_note(trace->reader->builder, NOTE_INFO, "left out %" PRIu64 " %s%s%s",
                         trace->omitted[i], kinds[i].noun, plural(trace->omitted[i]),
                         kinds[i].rest);
}

static bool report_losses(const struct trace *trace) {
    struct reader *reader = trace->reader;
    if (trace->malformed &&
        !reader_damaged(
            reader,
            "left out %" PRIu64 " malformed event%s, the first on line %" PRIu64
            ": an event needs \"ph\", a span \"ts\" too, and a sample \"ts\" and \"sf\"",
            trace->malformed, plural(trace->malformed), trace->first_malformed_line))
        return false;
    if (trace->lost_samples &&
        !reader_damaged(reader, "left out %" PRIu64 " sample%s whose stack is not in the file",
                        trace->lost_samples, plural(trace->lost_samples)))
        return false;
    if (trace->untimed_samples &&
        !reader_damaged(reader,
                        "timeDeltas has no entry for %" PRIu64
                        " sample%s, so sampled_time is too small",
                        trace->untimed_samples, plural(trace->untimed_samples)))
        return false;
    return !trace->has_overflowed ||
           reader_damaged(reader, "the tracer's buffer overflowed, so events are missing; record "
                                  "less, or enlarge it (VizTracer: --tracer_entries)");
}

bool trace_report(const struct trace *trace) {
    struct builder *builder = trace->reader->builder;
    note_omissions(trace);
    if (trace->overlapping)
        builder_note(builder, NOTE_INFO,
                     "%" PRIu64 " span%s outlived a caller; where spans overlap, the time "
                     "is the later one's",
                     trace->overlapping, plural(trace->overlapping));
    if (trace->overstayed)
        builder_note(builder, NOTE_WARNING,
                     "too many spans overlap on one thread to be stacks: self times are right, but "
                     "the total is too large for %" PRIu64 " span%s",
                     trace->overstayed, plural(trace->overstayed));
    if (trace->unclosed)
        builder_note(builder, NOTE_WARNING,
                     "%" PRIu64
                     " span%s never ended; such a span lasts until its thread's last event",
                     trace->unclosed, plural(trace->unclosed));
    return report_losses(trace);
}
