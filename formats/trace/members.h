/* The values of members. Tracers are many and loose, so a value of an unexpected kind is skipped,
 * and counts as absent. Each function takes one value. */
#pragma once

#include "formats/common/json/reader.h"

/* Of a string or a number; else empty. */
struct span member_text(struct json_reader *json);
/* From microseconds, which may be in quotes; else NO_TIME. The reader fails if they are too many.
 */
int64_t member_time_ns(struct json_reader *json);
/* Takes the start of an array or object of this kind, or else skips the value and is false. */
bool member_enter(struct json_reader *json, enum json_kind kind);
