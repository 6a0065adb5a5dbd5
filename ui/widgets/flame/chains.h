/* A chain is a run of calls that each hand nearly all their cost to the next. It takes one row of a
 * flame graph, until the user opens it. */
#pragma once

#include "query/results/calltree.h"

/* From `head` down to `end`, which may be the same. */
struct chain {
    uint32_t head, end;
};

/* The chain that starts at a call, losing at most `most_lost` of its size. It ends at its last
 * function of the user's, and before the allocator or the kernel, so its colour tells the truth. */
struct chain chain_find(struct calltree *tree, uint32_t head, double most_lost);
/* The call that stands for it: the innermost of the user's, or else the first. */
uint32_t chain_face(const struct calltree *tree, struct chain chain);
bool chain_holds(const struct calltree *tree, struct chain chain, uint32_t call);

/* Those that the user has opened or closed. They go by names, and so outlast the tree. */
struct toggled_chains {
    struct intern_table keys;
    id_vector flags; /* by key */
};

bool chain_is_toggled(const struct toggled_chains *toggled, const struct calltree *tree,
                      struct chain chain);
void chain_toggle(struct toggled_chains *toggled, const struct calltree *tree, struct chain chain);
void toggled_chains_release(struct toggled_chains *toggled);
