/* A thread's samples and allocations, added to the profile. */
#pragma once

#include "formats/firefox/measures.h"
#include "formats/firefox/stacks.h"

/* What lasts from one thread to the next. Start with the first three, and NO_TIME in the times. */
struct event_sink {
    struct reader *reader;
    const struct document *document;
    struct measures measures;
    int64_t first_ns, end_ns; /* of all events so far */
    bool has_negative_weights;
};

bool events_add(struct event_sink *sink, const struct thread *thread, struct stacks *stacks);
