/* Targets that drive the viewer. The first byte chooses what it shows. Nothing is saved, and
 * whatever is to be opened is one of the fixtures. */
#pragma once

#include "base/span.h"

/* Bytes below 128 are keys. The others are special keys, or with two more the mouse or a new size.
 */
void fuzz_keys(struct span bytes);
/* Each line is typed at the prompt, with its control characters as keys, and then entered. */
void fuzz_prompt(struct span bytes);
