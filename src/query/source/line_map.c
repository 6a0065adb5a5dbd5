#include "query/source/line_map.h"

int32_t line_map_find(const line_map *map, enum side from, int32_t number) {
    const enum side to = other_side(from);
    const struct line_pair *above = NULL;
    const struct line_pair *below = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const struct line_pair *pair = &map->items[i];
        if (pair->numbers[from] == number)
            return pair->numbers[to];
        if (pair->is_anchor && pair->numbers[from] < number)
            above = pair;
        else if (pair->is_anchor && !below)
            below = pair;
    }
    const struct line_pair *nearest = above ? above : below;
    const int64_t found =
        (int64_t)number + (nearest ? (int64_t)nearest->numbers[to] - nearest->numbers[from] : 0);
    if (found < 1 || found > INT32_MAX || (below && found >= below->numbers[to]))
        return 0;
    for (size_t i = 0; i < map->count; i++)
        if (map->items[i].numbers[to] == found)
            return 0;
    return (int32_t)found;
}

bool line_map_moves_lines(const line_map *map, int64_t distance) {
    for (size_t i = 0; i < map->count; i++)
        if (map->items[i].numbers[SIDE_BASE] + distance != map->items[i].numbers[SIDE_NEW])
            return true;
    return false;
}
