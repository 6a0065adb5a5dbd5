/* The part of finding paths' nodes that changes nothing. base/paths/table.h has the whole. */
#pragma once

#include "base/key_table.h"
#include "base/paths/trail.h"

#define PATH_STEP_UNKNOWN KEY_TABLE_NEW

struct path_syntax {
    /* Where the last step of a non-empty path starts. Less than its length. */
    size_t (*last_step)(struct span path);
    /* Gives steps their numbers, or PATH_STEP_UNKNOWN. It must change nothing. */
    void (*recognise)(const void *context, const struct span *steps, size_t count,
                      uint32_t *numbers);
    /* The number of a step that was unknown. */
    uint32_t (*learn)(void *context, struct span step);
    /* The node for a step below `parent`. The root is node 0. */
    uint32_t (*extend)(void *context, uint32_t parent, uint32_t number);
    /* Whether a step starts this non-empty end of a path. NULL where paths never come in order. */
    bool (*begins_step)(struct span rest);
};

/* The steps of a path that may be new. */
struct path_route {
    uint32_t start; /* in its bytes */
    uint32_t step_count;
    uint32_t known_node; /* from which they go on, if the table had one */
};

struct fingerprint {
    uint64_t low, high;
};

/* The ways to some paths, which must last until they are followed. A zeroed plan is empty. */
struct path_plan {
    const struct span *paths;
    VECTOR(struct path_route) routes;
    VECTOR(struct path_step) steps;
    VECTOR(struct key_entry) prefixes; /* that those end */
    bool is_for_trail; /* it has no prefixes, and each route goes on from the path before */
    size_t routes_followed, steps_followed;

    /* While planning. */
    VECTOR(struct fingerprint) chunks;
    VECTOR(struct absent_prefix) absent;
    VECTOR(struct span) texts;
};

/* Replaces the plan. Without a table of prefixes, it is for a trail. */
void path_plan_make(struct path_plan *plan, const struct key_table *prefixes,
                    const struct path_syntax *syntax, const void *context, const struct span *paths,
                    size_t count);
void path_plan_release(struct path_plan *plan);

/* Replaces only the plan's prefixes, with those that end with these steps. */
void path_plan_key_prefixes(struct path_plan *plan, struct span path, const struct path_step *steps,
                            size_t count);
