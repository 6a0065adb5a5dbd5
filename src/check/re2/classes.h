/* The parts of RE2's syntax that stand for one character. Each function takes its part off `*rest`.
 */
#pragma once

#include "base/buffer.h"

/* A character as it is, or its escape. */
bool re2_take_character(struct span *rest, uint32_t *character);
/* Appends what may stand between PCRE2's brackets. */
void re2_add_range(struct buffer *out, uint32_t low, uint32_t high);

/* Whether [...], \d, \pL or their like comes next. */
bool re2_starts_class(struct span rest);
/* Appends it in brackets. With `folds`, PCRE2 must be told to ignore case as well. */
bool re2_take_class(struct span *rest, bool folds, struct buffer *out);
