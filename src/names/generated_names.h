/* The parts of a name that a compiler or a virtual machine makes up anew for each build or run. */
#pragma once

#include "base/buffer.h"

/* Appends the name without them. False if it has none. */
bool name_without_generated_parts(struct span name, struct buffer *out);
