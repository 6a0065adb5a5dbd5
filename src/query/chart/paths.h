/* The stacks of a filtered run, merged by row and laid out in preorder. */
#pragma once

#include "query/analysis.h"

/* Path 0 is the root, which is no call. */
struct chart_path {
    uint32_t row, parent;
    uint32_t end;   /* one past its last descendant */
    uint32_t depth; /* the number of its frames */
};

/* `filtered` is of `source`, whose rows are given the ids that they have in `rows`. Both results
 * are for the caller to free. */
struct chart_path *chart_paths_new(const struct analysis *source,
                                   const struct filtered_run *filtered, const struct rows *rows,
                                   uint32_t **path_of_entry);

/* Whether `inner` is `outer` or lies below it. */
static inline bool chart_path_holds(const struct chart_path *paths, uint32_t outer,
                                    uint32_t inner) {
    return inner >= outer && inner < paths[outer].end;
}

/* The longest path that both start with. */
static inline uint32_t chart_path_common(const struct chart_path *paths, uint32_t a, uint32_t b) {
    while (!chart_path_holds(paths, a, b))
        a = paths[a].parent;
    return a;
}

/* Its first `depth` frames. */
static inline uint32_t chart_path_head(const struct chart_path *paths, uint32_t path,
                                       uint32_t depth) {
    while (paths[path].depth > depth)
        path = paths[path].parent;
    return path;
}
