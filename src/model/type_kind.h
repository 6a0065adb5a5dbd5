/* What a sample type's values mean over time. */
#pragma once

#include "model/profile.h"

enum type_kind {
    TYPE_DELTA,      /* what happened while it was recorded, such as CPU time: added over time */
    TYPE_LEVEL,      /* what is there at one moment, such as live heap: the latest counts */
    TYPE_CUMULATIVE, /* all that happened since a process began: differenced between snapshots */
};
extern const char *const type_kind_names[];

enum type_kind type_kind_of(const struct profile *profile, uint32_t type);
/* By type, for the caller to free. */
enum type_kind *type_kinds_new(const struct profile *profile);
bool profile_has_cumulative_type(const struct profile *profile);

/* Whether it is a reading of a process that goes on, and not the record of a whole run: its
 * default type is a level or cumulative. What `go test` writes as it ends is a run. */
bool profile_is_reading(const struct profile *profile);
