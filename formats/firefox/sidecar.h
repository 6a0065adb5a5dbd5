/* The file of names that `samply record --unstable-presymbolicate` writes beside a profile. */
#pragma once

#include "formats/io/input.h"
#include "model/builder.h"

/* Names the frames that still lack a name, and says how many. A failure changes nothing. */
bool samply_sidecar_apply(struct input *input, struct builder *builder, size_t *named,
                          struct error *error);
