/* How a recording was sampled, from its jdk.ActiveSetting events. async-profiler writes them only
 * in its first chunk, so they hold until changed. */
#pragma once

#include "formats/jfr/chunk.h"
#include "model/builder.h"

/* Start with {0}. Periods are 0 if unknown. */
struct jfr_settings {
    int64_t execution_ns, native_ns, wall_ns;
    bool executions_are_wall; /* async-profiler's event=wall */
    bool counts_other_event;  /* its event=cache-misses and the like, whose interval is no time */
    struct intern_table limited;      /* names of events */
    VECTOR(struct jfr_limits) limits; /* by the same index */
};

/* Notes in the profile what a reader of the numbers should know. */
void jfr_settings_update(struct jfr_settings *settings, const struct jfr_chunk *chunk,
                         struct builder *builder);
/* Notes a threshold or a throttle that keeps some events of that name out of the recording. */
void jfr_settings_note_limits(const struct jfr_settings *settings, struct span event,
                              struct builder *builder);
void jfr_settings_release(struct jfr_settings *settings);
