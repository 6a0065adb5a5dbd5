/* What a command line says, as typed fields. The rows of option tables name the field that each
 * option fills, so an option is a field here and a row there. */
#pragma once

#include "query/compare/noise.h"
#include "query/results/totals.h"
#include "report/report.h"
#include "ui/state/view.h"
#include "workspace/live/feed.h"
#include "workspace/source/sources.h"

struct given_option {
    const struct option *option;
    const char *value; /* "" for a switch */
};

/* Borrows from argv. A field is zero unless its option was given. */
struct arguments {
    const struct subcommand *subcommand;
    VECTOR(const char *) operands;
    VECTOR(struct given_option) given; /* in order, the query's aside */
    struct query query;

    /* For every subcommand. inputs_request completes the request. */
    struct workspace_request request;
    struct run_set loaded; /* for a report, by inputs_load */
    bool merge, series, help, version;
    int64_t max_memory;
    size_t threads;

    /* For reports. */
    enum report_format format;
    size_t rows;
    bool relative, invert, diff, capture;
    enum total_order top_order;
    enum cost diff_order;
    enum scale scale;
    double min_percent, min_call_percent, fail_above;
    const char *report_path;
    FILE *out; /* set before the subcommand runs */
    struct source_folders source_folders;

    /* For convert. */
    const char *to, *output;
    bool force;

    /* For the viewer. */
    const struct view *view;
    enum table_order table_order;
    const char *search, *select, *zoom, *theme, *print_theme, *expect;
    bool upward, full_names, swap, overlay, open_chains, no_panes;
    unsigned colouring;
    struct feed_options feed;
};
