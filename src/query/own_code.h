/* Which functions a query takes for the user's own, and stacks of those alone. */
#pragma once

#include "query/filtered_run.h"

/* enum origin by function, for the caller to free; NULL on failure. What `pattern` matches is the
 * user's own, and nothing else; if it is NULL, the rules decide. */
uint8_t *origins_new(const struct functions *functions, const char *pattern, struct error *error);

/* Hides every frame that is not the user's. A sample that has none moves to a new root, whose frame
 * is past the profile's and stands for the origin of its innermost frame. */
void own_code_keep(struct filtered_run *filtered, struct named_frames frames,
                   const uint8_t *origins);
