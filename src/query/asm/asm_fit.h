/* Whether the source files that were found can be those that a binary was built from. */
#pragma once

#include "query/asm/asm_listing.h"

/* A file in which some instruction's line has no code is another version. Places lose it, so that
 * they show no wrong text, and the listing names it. */
void asm_fit_drop_misfits(struct asm_listing *listing);
