/* Lines up two versions of a function by their text. */
#pragma once

#include "query/source/line_map.h"

/* Both parts have text, and lines in order. False, adding nothing, if they are too long. */
bool match_by_text(struct listing_part *const sides[SIDE_COUNT], line_map *map);
