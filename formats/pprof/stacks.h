/* Finds the nodes of a pprof's stacks. A stack is a path: its location ids with their bytes
 * reversed, so that the root comes first.
 *
 * Those of a small profile are held until it ends, and meanwhile their samples have their indexes
 * for nodes. Those of a large one go through a table as they come, and meanwhile a node's frame is
 * a dense key for a location id. */
#pragma once

#include "base/paths/table.h"
#include "formats/pprof/held_tree.h"
#include "formats/pprof/location_rows.h"

struct pprof_stacks {
    struct builder *builder;
    size_t longest_path; /* no stack has more locations */

    struct path_table table;
    struct intern_table large_ids;

    bool is_holding, has_foreseen_end;
    struct held_stacks held;
    struct held_tree tree;

    struct location_rows *rows;
    struct task ordering;
};

/* `expected_bytes` is the size of the file, or 0. It stays where it is from here on. */
void pprof_stacks_start(struct pprof_stacks *stacks, struct builder *builder,
                        uint64_t expected_bytes);
/* Makes room for as many as a small file of that size is likely to have. */
void pprof_stacks_reserve(struct pprof_stacks *stacks, uint64_t file_bytes);

/* Comes before so many are planned, the last of which ends so many bytes into the samples. */
void pprof_stacks_expect(struct pprof_stacks *stacks, size_t count, uint64_t sample_bytes);
/* It changes nothing but the plan. */
void pprof_stacks_plan(const struct pprof_stacks *stacks, const struct span *paths, size_t count,
                       struct path_plan *plan);
/* Gives the nodes of the paths that were planned. It may take over the bytes that they lie in. */
void pprof_stacks_follow(struct pprof_stacks *stacks, struct path_plan *plan, size_t count,
                         struct buffer *bytes, uint32_t *nodes);

/* Says that the last has probably come, so that sorting can begin. Only the first call counts. */
void pprof_stacks_foresee_end(struct pprof_stacks *stacks);
/* Once all have come, these two put them in order, and the rows must not change. Between them the
 * builder may be given frames and mappings, and until the second returns, labels and times.
 * `frames` are by slot. The second is false if inlined frames make a stack too deep. */
void pprof_stacks_end(struct pprof_stacks *stacks, struct location_rows *rows);
bool pprof_stacks_settle(struct pprof_stacks *stacks, const uint32_t *frames);

void pprof_stacks_release(struct pprof_stacks *stacks);
