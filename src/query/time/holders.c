#include "query/time/holders.h"

struct judging {
    const struct rows *rows;
    uint64_t *families; /* by row; 0 until first needed */
};

static uint64_t family_of(const struct judging *judging, uint32_t row) {
    if (!judging->families[row])
        judging->families[row] = row_family(rows_get(judging->rows, row));
    return judging->families[row];
}

/* Whether a function takes the place of the holder that it runs below. */
static bool takes_over(const struct judging *judging, uint32_t row, uint32_t holder) {
    const struct row *inner = rows_get(judging->rows, row);
    const struct row *outer = rows_get(judging->rows, holder);
    if (outer->role != ROW_FRAME || inner->origin == ORIGIN_OWN)
        return true;
    if (outer->origin == ORIGIN_OWN)
        return false;
    if (outer->origin == ORIGIN_LIBRARY)
        return inner->origin == ORIGIN_LIBRARY &&
               family_of(judging, row) == family_of(judging, holder);
    return !span_starts_with(inner->function, "runtime.gopark");
}

struct holder *holders_new(const struct filtered_run *filtered, const struct rows *rows) {
    const struct judging judging = {rows, allocate_zeroed(rows_count(rows), sizeof(uint64_t))};
    struct holder *holders = allocate_zeroed(filtered->tree.count, sizeof *holders);
    for (uint32_t node = 1; node < filtered->tree.count; node++) {
        const struct holder above = holders[filtered->tree.nodes[node].parent];
        const uint32_t row = filtered_run_row(filtered, node);
        if (!row)
            holders[node] = above;
        else if (takes_over(&judging, row, above.row))
            holders[node] = (struct holder){row, ROW_ALL, row};
        else
            holders[node] = (struct holder){above.row, above.through ? above.through : row, row};
    }
    free(judging.families);
    return holders;
}
