/* Finds the nodes of a pprof's stacks. A stack is a path: its location ids with their bytes
 * reversed, so that the root comes first. A node's frame is a location's key.
 *
 * The stacks of a small profile are held until it ends, and then sorted. Until then, their samples
 * have their indexes for nodes. Those of a large one go through a table as they come. */
#pragma once

#include "base/buffer.h"
#include "base/paths/table.h"
#include "base/pool.h"
#include "model/builder.h"

struct held_stack {
    uint64_t offset; /* of its sample */
    size_t end;      /* in the held bytes */
};

struct pprof_stacks {
    struct builder *builder;
    struct intern_table large_ids;
    size_t longest_path; /* no stack has more locations */
    bool has_bad_id;
    uint64_t bad_offset; /* of the sample with that */

    struct path_table table;

    bool is_holding, has_foreseen_end;
    struct buffer held_bytes;
    VECTOR(struct held_stack) held;
    struct span *held_paths; /* NULL until sorting begins */
    struct keyed_id *order;
    struct task sorting, ordering;
};

/* `expected_bytes` is the size of the file, or 0. It stays where it is from here on. */
void pprof_stacks_start(struct pprof_stacks *stacks, struct builder *builder,
                        uint64_t expected_bytes);

/* It changes nothing but the plan, which has no routes while stacks are held. */
void pprof_stacks_plan(const struct pprof_stacks *stacks, const struct span *paths, size_t count,
                       struct path_plan *plan);
/* The node of the plan's next path, which is that of the sample at `offset`. */
uint32_t pprof_stacks_follow(struct pprof_stacks *stacks, struct path_plan *plan, uint64_t offset);

/* Says that the last has probably come, so that sorting can begin. Only the first call counts. */
void pprof_stacks_foresee_end(struct pprof_stacks *stacks);
/* Once all have come, they are put in order between these two. Meanwhile the builder may be given
 * frames, mappings, labels and times. */
void pprof_stacks_end(struct pprof_stacks *stacks);
void pprof_stacks_settle(struct pprof_stacks *stacks);

/* A key is a dense stand-in for a location id. Ask only once the stacks have settled. */
uint64_t pprof_location_id(const struct pprof_stacks *stacks, uint32_t key);

void pprof_stacks_release(struct pprof_stacks *stacks);
