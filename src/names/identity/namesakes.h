/* Decides which sightings of one name are one function. */
#pragma once

#include "names/identity/sightings.h"

/* What tells a function from its namesakes, in the order in which it is looked at. */
enum distinction {
    TOLD_BY_BINARY,
    TOLD_BY_FILE,
    TOLD_BY_SIGNATURE,
    TOLD_BY_ORDINAL,
    TOLD_BY_START,
    DISTINCTION_COUNT
};

static inline bool is_told_by(const struct sighting *seen, enum distinction distinction) {
    return seen->told_by & 1U << distinction;
}

/* Numbers the functions from 0, in order of their first sightings, and returns their count. */
uint32_t namesakes_tell_apart(struct sightings *sightings, enum naming naming);
