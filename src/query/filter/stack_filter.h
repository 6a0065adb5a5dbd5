/* The filters that look at frames, each as one pass down the tree. */
#pragma once

#include "model/preorder_tree.h"
#include "query/filter/filter.h"
#include "query/filter/frame_match.h"

enum node_state {
    NODE_HIDDEN = 1 << 0,   /* its frame is left out of every stack */
    NODE_REJECTED = 1 << 1, /* samples that end here are left out */
};

struct stack_filter_result {
    uint8_t *states;   /* by node; NULL if every node is plain */
    uint32_t *new_end; /* by node, where the stacks that ended there end now; NULL if none moved */
    bool *hidden_frames; /* by frame: whether `hide` or `show` removes it; NULL without them */
};

/* Applies the profile's drop_frames, then the filters and `no_inlines`, in pprof's order. */
bool stack_filter_apply(const struct preorder_tree *tree, struct named_frames frames,
                        const filter_vector *filters, bool no_inlines,
                        struct stack_filter_result *result, struct error *error);
