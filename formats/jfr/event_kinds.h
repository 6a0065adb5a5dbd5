/* The events that become samples, and which of their fields say what. */
#pragma once

#include "formats/jfr/measures.h"

/* The names are of fields, and NULL where the event has none. */
struct jfr_event_kind {
    const char *event;
    enum jfr_measure measure;
    const char *duration, *bytes; /* with neither, a sample stands for one period */
    const char *class, *count;
    const char *peer;  /* a field that is a label of the same name */
    const char *state; /* not a field, but what the event implies */
};

/* NULL if no measure takes the event. */
const struct jfr_event_kind *jfr_event_kind(struct span event);
