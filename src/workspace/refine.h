/* What is done to a profile between reading and showing it. */
#pragma once

#include "workspace/load.h"

/* Takes over the profile, and returns it or its replacement; NULL on failure. */
struct profile *refine_profile(struct profile *profile, const struct load_options *options,
                               struct watch *watch, struct error *error);
