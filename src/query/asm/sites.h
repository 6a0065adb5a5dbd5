/* The addresses at which some rows were sampled. They are found first, then given their
 * instructions, and only then charged: two addresses may be of one instruction, which a stack must
 * count for once. */
#pragma once

#include "query/asm/asm_listing.h"

enum site_role {
    SITE_ENDS_STACK,
    SITE_CALLS,
    SITE_ENTERS_KERNEL, /* by a system call, a fault or an interrupt */
    SITE_ROLE_COUNT
};

struct site {
    const struct filtered_run *filtered;
    const struct frame *frame;
    enum site_role role;
    uint32_t listing;
    uint32_t depth; /* how many frames it is inlined into */

    /* For the caller to set, as indexes of the listing. */
    bool is_placed;
    uint32_t part, instruction, unplaced;
};

struct sites {
    VECTOR(struct site) all;

    const struct analysis *analysis, *unfolded;
    uint32_t group;
    uint32_t *listing_plus_one;       /* by row */
    VECTOR(uint32_t *) site_plus_one; /* by run, then by frame and role */
};

/* `group` may be ALL_GROUPS. */
struct sites sites_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                        size_t count);
/* There is one listing for each of the rows. */
void sites_charge(struct sites *sites, struct asm_listing *listings);
void sites_release(struct sites *sites);
