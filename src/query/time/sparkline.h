#pragma once

#include "base/buffer.h"

/* Appends at most `width` block characters, from zero to the largest value. Zero is a dot. */
void sparkline_add(struct buffer *out, const int64_t *values, size_t count, size_t width);
