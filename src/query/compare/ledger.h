/* The sets of stacks that a change can be charged to, and what each still holds. A stack belongs to
 * its owner: its innermost frame of the user's own code, or its innermost frame if it has none. */
#pragma once

#include "base/key_table.h"
#include "query/compare/comparison.h"

enum part_kind {
    PART_COLLECTOR,  /* garbage collection, wherever it runs; it is in no other part */
    PART_TOTAL,      /* the stacks that have `row` */
    PART_OWNED,      /* those that it owns */
    PART_DIRECT,     /* of those, the ones that go on to `callee`; its self if that is `row` */
    PART_CALL,       /* those in which `callee` is the next owner after it */
    PART_ALLOCATION, /* those that it owns and that end in an allocator */
};

struct part {
    enum part_kind kind;
    uint32_t row, callee;
    uint32_t depth; /* at which it was first met */
    int64_t raw[SIDE_COUNT];
    uint32_t open_calls; /* while stacks are walked */
};

/* Entries of each filtered run, in their order. */
typedef VECTOR(id_vector) entry_lists;
void entry_lists_release(entry_lists *lists);

struct ledger {
    const struct comparison *comparison;
    VECTOR(struct part) parts; /* the collector, three for each row, then those of two rows */
    struct key_table pairs;
    uint8_t *roles;          /* by row */
    VECTOR(bool *) is_taken; /* by filtered run and entry */
};

enum { COLLECTOR_PART = 0 };

/* `is_transparent`, by row or NULL, marks functions whose cost is to count as their callers'. */
void ledger_open(struct ledger *ledger, const struct comparison *comparison,
                 const bool *is_transparent);
void ledger_close(struct ledger *ledger);

/* For the kinds that are of one row. In a large profile, the total of a function that hardly
 * changed is left empty. */
const struct part *ledger_part(const struct ledger *ledger, enum part_kind kind, uint32_t row);
/* The entries that a part still holds. */
entry_lists ledger_entries(struct ledger *ledger, uint32_t part);
/* Takes them out of every part. */
void ledger_take(struct ledger *ledger, const entry_lists *entries);

static inline enum cost part_cost(const struct part *part) {
    return part->kind == PART_TOTAL || part->kind == PART_CALL ? COST_TOTAL : COST_SELF;
}

bool ledger_is_transparent(const struct ledger *ledger, uint32_t row);
bool ledger_is_collector(const struct ledger *ledger, uint32_t row);
