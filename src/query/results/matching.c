#include "query/results/matching.h"

#include "base/regex.h"
#include "query/results/totals.h"

bool matching_functions(const struct analysis *analysis, const char *pattern, id_vector *rows,
                        struct error *error) {
    struct regex *regex = regex_new(span_of(pattern), REGEX_ANYWHERE, error);
    if (!regex)
        return false;
    struct totals totals = {.analysis = analysis};
    totals_fill(&totals, ALL_GROUPS);
    id_vector order = totals_order(&totals, ORDER_TOTAL, SIZE_MAX);
    bool *matches = rows_match(&analysis->rows, regex);
    for (size_t i = 0; i < order.count; i++) {
        const uint32_t row = totals.rows.items[order.items[i]].row;
        if (matches[row])
            VECTOR_PUSH(*rows, row);
    }
    free(matches);
    VECTOR_RELEASE(order);
    const bool ok = regex_check(regex, error) &&
                    (rows->count || error_set(error, "no function matches \"%s\"%s", pattern,
                                              strpbrk(pattern, "([+") && !strchr(pattern, '\\')
                                                  ? "; \\Q before a name takes it as it is"
                                                  : ""));
    totals_release(&totals);
    regex_free(regex);
    return ok;
}
