/* The AVX-512 instructions that glibc's string functions spend their time in, and that Capstone 4
 * does not know: those that move, test and compute masks, and vpternlog. */
#pragma once

#include "base/buffer.h"

/* `bytes` are of one whole instruction. False, appending nothing, if it is none of these. */
bool x86_masks_add_text(struct span bytes, struct buffer *out);
