/* What there is to say about a profile itself, for the Info view and report. */
#pragma once

#include "query/analysis.h"

struct fact {
    const char *topic; /* consecutive facts may share one */
    char *text;
};
typedef VECTOR(struct fact) fact_vector;

/* Of every profile of the analysis, each starting with the topic "File". */
fact_vector facts_new(const struct analysis *analysis);
void facts_release(fact_vector *facts);

/* Appends "cpu 2.04s" of a lone profile; with negative values, their net too. */
void facts_add_total(const struct analysis *analysis, struct buffer *out);
/* Appends "602 samples over 3.1s" or "snapshot 20 of 20", as far as those are known. */
void facts_add_extent(const struct filtered_run *filtered, struct buffer *out);
