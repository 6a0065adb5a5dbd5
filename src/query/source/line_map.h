/* Which line of one version of a function is which line of the other. */
#pragma once

#include "query/source/listing.h"

struct line_pair {
    int32_t numbers[SIDE_COUNT]; /* 0 on the side that lacks the line */
    bool is_anchor;              /* the lines below it, up to the next anchor, moved as it did */
};

/* Its anchors are in order on both sides. In an empty one, no line moved. */
typedef VECTOR(struct line_pair) line_map;

/* The number on the other side of a line of `from`; 0 if it has none. */
int32_t line_map_find(const line_map *map, enum side from, int32_t number);
/* Whether any line moved by another distance than this one. */
bool line_map_moves_lines(const line_map *map, int64_t distance);
