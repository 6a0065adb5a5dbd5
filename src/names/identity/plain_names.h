/* Most names are plain: not mangled, with no place packed in them and no generated part. Finding
 * that out is the dearest step of naming, so a free thread shares it. */
#pragma once

#include "base/pool.h"
#include "model/profile.h"
#include "names/generated_names.h"

struct plain_names {
    const struct profile *profile;
    atomic_uchar *verdicts; /* by string */
    struct task task;
};

/* It stays where it is until it is stopped. */
void plain_names_start(struct plain_names *names, const struct profile *profile);
/* Judges it with the caller's `parts`, if that has not been done. */
bool plain_names_have(const struct plain_names *names, uint32_t name,
                      struct generated_parts *parts);
void plain_names_stop(struct plain_names *names);
