/* The encodings of a string in a flight recording. */
#pragma once

#include "base/buffer.h"
#include "formats/jfr/cursor.h"

/* Takes a string and appends it as UTF-8, unless `out` is NULL. If it is instead a reference to
 * the pool of strings, sets `*key` and is false. */
bool jfr_take_string(struct jfr_cursor *cursor, struct buffer *out, uint64_t *key);
