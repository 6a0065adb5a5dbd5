/* Lines up two versions of a function without their text, by what the lines call and cost. */
#pragma once

#include "query/source/line_map.h"

/* The parts have lines in order. `factors` make the sides' values comparable. */
void match_by_costs(const struct analysis *analysis, const double factors[SIDE_COUNT],
                    struct listing_part *const sides[SIDE_COUNT], line_map *map);
