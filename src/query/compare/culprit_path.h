/* Where in the call tree a culprit's change lies. */
#pragma once

#include "query/compare/ledger.h"

struct culprit_path {
    id_vector rows; /* of the call that changed most, from the outermost down to the culprit */
    uint32_t
        callee; /* that has most of the change; the culprit for its self; ROW_ALL if none has */
};

/* `row` is ROW_ALL for the collector. `amount` is the change of the entries. */
struct culprit_path culprit_path_find(const struct ledger *ledger, uint32_t row,
                                      const entry_lists *entries, double amount);
