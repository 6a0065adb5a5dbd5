/* What a lane, or the whole plot, holds at the cursor or in the marked range. */
#pragma once

#include "ui/widgets/timeline/lanes.h"

struct reading {
    struct lane lane;
    struct time_range range;
    bool is_pending; /* `works` would take too long for the key thread */
    struct works works;
};

/* Only a lone plot of continuous time has works. */
struct reading reading_take(const struct window *window, struct lane lane);
bool reading_is_of(const struct reading *reading, struct lane lane, struct time_range range);

void reading_describe(const struct reading *reading, const struct scene *scene,
                      const struct lanes *lanes, struct detail *detail);
