#include "formats/jfr/losses.h"

#include "base/units.h"

#include <inttypes.h>

bool jfr_tells_of_loss(const struct jfr_type *type) {
    return span_is(type->name, "jdk.CPUTimeSamplesLost") || span_is(type->name, "jdk.DataLoss");
}

static void add(uint64_t *sum, int64_t amount) {
    *sum += MIN((uint64_t)MAX(amount, 0), INT64_MAX - *sum);
}

void jfr_losses_add(struct jfr_losses *losses, const struct jfr_values *values,
                    struct jfr_value event) {
    add(&losses->lost_samples, jfr_integer(values, jfr_get(values, event, "lostSamples")));
    add(&losses->lost_bytes, jfr_integer(values, jfr_get(values, event, "amount")));
}

static void note_unread(const struct jfr_losses *losses, struct builder *builder) {
    struct buffer names = {0};
    for (uint32_t i = 0; i < intern_count(&losses->unread); i++) {
        buffer_separate(&names, ", ");
        buffer_add(&names, intern_span(&losses->unread, i));
    }
    if (names.length)
        builder_note(builder, NOTE_INFO, "other events with stacks, which are not read: %s",
                     buffer_text(&names));
    buffer_release(&names);
}

void jfr_losses_finish(struct jfr_losses *losses, int64_t cpu_time_samples,
                       struct builder *builder) {
    note_unread(losses, builder);
    const uint64_t attempts = losses->lost_samples + (uint64_t)cpu_time_samples;
    if (losses->lost_samples)
        builder_note(builder, NOTE_WARNING,
                     "the JVM lost %" PRIu64 " of %" PRIu64 " CPU time samples (%s), so cpu_time "
                     "is too low and its shares may be skewed",
                     losses->lost_samples, attempts,
                     percent_format((double)losses->lost_samples, (double)attempts).text);
    if (losses->lost_bytes)
        builder_note(builder, NOTE_WARNING,
                     "the JVM lost %s of events when its buffers were full; raise "
                     "-XX:FlightRecorderOptions:memorysize",
                     quantity_format((double)losses->lost_bytes, "bytes").text);
    if (losses->repeated_errors)
        builder_note(
            builder, NOTE_INFO,
            "errors that the JDK recorded twice as exceptions, and that count once: %" PRIu64,
            losses->repeated_errors);
    if (losses->missing_stacks)
        builder_note(builder, NOTE_WARNING,
                     "events whose stack is missing from their chunk: %" PRIu64,
                     losses->missing_stacks);
    if (losses->undeclared_events)
        builder_note(builder, NOTE_WARNING,
                     "skipped events whose type their chunk does not declare: %" PRIu64,
                     losses->undeclared_events);
    intern_release(&losses->unread);
}
