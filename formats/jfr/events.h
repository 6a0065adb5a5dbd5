/* Turns the events of a recording into samples. */
#pragma once

#include "formats/jfr/head_starts.h"
#include "formats/jfr/losses.h"
#include "formats/jfr/measures.h"
#include "formats/jfr/settings.h"

/* What lasts from chunk to chunk. Start with {.reader}. */
struct jfr_recording {
    struct reader *reader;
    struct jfr_measures measures;
    struct jfr_settings jdk_settings, agent_settings; /* one file may hold chunks of both */
    int64_t jdk_end_ns;                               /* of the JDK's last chunk */
    struct jfr_head_starts head_starts;
    VECTOR(struct jfr_sample) old_objects; /* not yet added */
    struct jfr_losses losses;
};

bool jfr_add_events(struct jfr_recording *recording, const struct jfr_chunk *chunk);
/* Completes the profile if all `is_read`, and releases the recording in any case. */
bool jfr_recording_finish(struct jfr_recording *recording, bool is_read);
