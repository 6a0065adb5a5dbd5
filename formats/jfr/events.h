/* Turns the events of a recording into samples. */
#pragma once

#include "formats/jfr/measures.h"
#include "formats/jfr/settings.h"

/* What lasts from chunk to chunk. Start with {.reader}. */
struct jfr_recording {
    struct reader *reader;
    struct jfr_measures measures;
    struct jfr_settings jdk_settings, agent_settings; /* one file may hold chunks of both */
    uint64_t missing_stacks, undeclared_events;
    struct intern_table unread; /* names of events with stacks that no measure takes */
};

bool jfr_add_events(struct jfr_recording *recording, const struct jfr_chunk *chunk);
/* Completes the profile, and releases the recording. */
void jfr_recording_finish(struct jfr_recording *recording);
