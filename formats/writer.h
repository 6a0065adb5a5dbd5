/* A way to save an analysis. formats/NAME/write.c defines `writer_NAME`, and the build lists it. */
#pragma once

#include "query/compare/scale.h"

#include <stdio.h>

/* What a graph of calls leaves out. */
struct graph_limits {
    size_t most_functions;
    double least_percent, least_call_percent; /* of what the filters keep */
};
#define USUAL_GRAPH_LIMITS ((struct graph_limits){80, 0.5, 0.1})

struct write_request {
    const struct analysis *analysis;
    bool is_inverted; /* this and the scale are for formats that are a picture */
    enum scale scale;
    FILE *out;
    bool is_terminal;
    struct error *error;
    const struct graph_limits *limits; /* NULL for the usual */
};

struct writer {
    const char *name;
    const char *summary;
    const char *extensions[4]; /* that choose it for a file */
    bool is_binary;
    bool writes_comparisons;
    bool is_picture, is_graph;
    bool keeps_frames;         /* whole, whatever the granularity */
    bool keeps_recorded_names; /* it writes rows, whose names would lose their packed lines */
    /* The caller finds out whether `out` failed. */
    bool (*write)(const struct write_request *request);
};

/* Ends with NULL. */
extern const struct writer *const all_writers[];
