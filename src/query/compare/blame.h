/* Which parts of a ledger best explain a change. The part that stands out most against the rest
 * does: a caller dilutes it with what did not change, and a callee has only some of it. */
#pragma once

#include "query/compare/ledger.h"

/* Functions that one side has inlined into their callers, by row, for the caller to free. NULL if
 * there are none. */
bool *blame_find_inlined(const struct ledger *ledger);

/* Keeps what it has worked out for each part until that changes, as few do between two searches. */
struct blame {
    const struct ledger *ledger;
    struct weighing *weighings; /* by part */
};

/* The ledger may lose entries meanwhile. */
struct blame blame_new(const struct ledger *ledger);
void blame_release(struct blame *blame);

/* Up to `most` parts that may have changed by more than noise, and by at least `least` of their
 * direction (0 for a fall, 1 for growth), the most telling first. Their spread between runs is not
 * tested. */
id_vector blame_suspects(const struct blame *blame, const double least[2], size_t most);
