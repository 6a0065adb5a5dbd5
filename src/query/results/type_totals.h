/* The sample types that an analysis could have been of, each with its total before any filter. */
#pragma once

#include "query/analysis.h"

struct type_total {
    const char *name;        /* borrowed from the first profile */
    struct short_text index; /* chooses it where its name does not; else empty */
    struct short_text total; /* as people read it; empty in a comparison */
    bool is_current, is_empty;
};
typedef VECTOR(struct type_total) type_totals;

/* Those that every run has, in the first profile's order. None if the runs' scopes fix the type. */
type_totals type_totals_new(const struct analysis *analysis);

/* What --type takes for it. */
static inline const char *type_total_choice(const struct type_total *type) {
    return *type->index.text ? type->index.text : type->name;
}
