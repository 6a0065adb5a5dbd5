/* Most names are plain: not mangled, with no place packed in them and no generated part. Finding
 * that out is the dearest step of naming, so a free thread runs ahead and does it. */
#pragma once

#include "base/pool.h"
#include "model/profile.h"

struct plain_names {
    const struct profile *profile;
    atomic_uchar *verdicts; /* by string */
    struct task task;
};

/* It stays where it is until it is stopped. */
void plain_names_start(struct plain_names *names, const struct profile *profile);
/* False also if that is not known yet, so only speed may depend on it. */
bool plain_names_have(const struct plain_names *names, uint32_t string);
void plain_names_stop(struct plain_names *names);
