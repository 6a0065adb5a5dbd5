/* Finds the tree node for a path without looking at each of its steps.
 *
 * A path is bytes, root first, in any syntax. Every known prefix is filed under a 96-bit
 * fingerprint, so a lookup hashes the bytes once and steps back from the leaf to the longest
 * known prefix; only the new steps are parsed. For as long as paths come in order, a trail serves
 * instead, and nothing is hashed. If a long order then breaks, its nodes may be made once more.
 *
 * Most of the work is planning, which changes nothing, so threads can each plan some paths. One
 * thread then follows the plans. Nodes depend only on the order in which paths are followed.
 *
 * A zeroed table is empty. One table serves one syntax. */
#pragma once

#include "base/paths/plan.h"

struct path_table {
    struct key_table prefixes;
    struct path_trail trail;
    const struct path_route *last_route; /* that the trail has followed */
    size_t ordered_paths;
    bool is_out_of_order;
    struct path_plan plan;     /* for path_table_resolve */
    struct path_plan new_plan; /* for a path whose route no longer holds */
    struct path_plan keys;     /* of the steps of a trail that are being filed */
};

/* Replaces the plan. Paths given together overlap their cache misses. */
void path_table_plan(const struct path_table *table, const struct path_syntax *syntax,
                     const void *context, const struct span *paths, size_t count,
                     struct path_plan *plan);
/* The node of the plan's next path. */
uint32_t path_table_follow(struct path_table *table, const struct path_syntax *syntax,
                           void *context, struct path_plan *plan);

/* Both at once. Fills `nodes`. */
void path_table_resolve(struct path_table *table, const struct path_syntax *syntax, void *context,
                        const struct span *paths, size_t count, uint32_t *nodes);

void path_table_release(struct path_table *table);
