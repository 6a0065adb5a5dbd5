/* Turns the inputs of a command line into the subject of queries. */
#pragma once

#include "query/subject.h"
#include "workspace/load.h"

enum combination {
    COMBINE_AS_FITS, /* named files are added, and a folder is a series */
    COMBINE_MERGE,
    COMBINE_SERIES,
};

/* A comparison's side, if it was given by flags. */
struct side_request {
    string_vector inputs; /* one run each */
    struct query scope;
};

struct workspace_request {
    string_vector inputs;
    struct side_request sides[SIDE_COUNT];
    enum combination combination;
    /* Two inputs, or one with two value columns, are compared rather than added. */
    bool prefers_comparison;
    struct load_options load;
};

/* Fills an empty subject. */
bool workspace_load(const struct workspace_request *request, struct watch *watch,
                    struct subject *subject, struct error *error);

/* The same from a profile that is loaded already, which it takes over. */
void workspace_adopt(const struct workspace_request *request, struct profile *profile,
                     struct subject *subject);

/* The only input, or NULL if there are several. */
const char *workspace_sole_input(const struct workspace_request *request);

/* Whether --since and --until were the source's to apply, and so are not the query's. */
bool workspace_filters_by_time(const struct workspace_request *request);

void workspace_request_release(struct workspace_request *request);
