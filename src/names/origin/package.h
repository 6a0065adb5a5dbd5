/* The unit of code that a function belongs to, in its language's own terms. */
#pragma once

#include "base/buffer.h"
#include "names/origin/code.h"

/* Appends a package, crate, namespace or gem; else a folder, or a binary between brackets. It
 * appends nothing if nothing is known. */
void package_add(struct buffer *out, const struct code *code);
