/* Follows one copy of a stack from its leaf. */
#pragma once

#include "model/unwinder.h"
#include "symbols/unwind/regions.h"

enum walk_end {
    WALK_WHOLE,
    WALK_TOO_DEEP,   /* the copy ends before the stack does */
    WALK_NO_BINARY,  /* for the last address */
    WALK_NO_RULE,    /* nor a frame pointer */
    WALK_LOST,       /* the caller is on another stack, or the rules lead to no code */
    WALK_LOST_IN_GO, /* which has several stacks to a thread */

    /* The walk is to be repeated, after: */
    WALK_WANTS_REGION,      /* regions_add */
    WALK_WANTS_DEBUG_FRAME, /* rule_book_add_debug_frame */
};

struct walk_result {
    enum walk_end end;
    const struct mapping *mapping; /* of the last address; NULL if it has none */
};

typedef VECTOR(uint64_t) address_vector;

/* One thread's memory of regions and rules, which spares it the locks of the shared ones. */
struct walker;

/* Release it with free(). */
struct walker *walker_new(const struct regions *regions);
/* The batch must outlast the walks. */
void walker_begin_batch(struct walker *walker, const struct unwind_batch *batch);

/* Appends the addresses, leaf first. */
struct walk_result walker_walk(struct walker *walker, const struct machine *machine,
                               const struct stack_copy *copy, address_vector *addresses);
