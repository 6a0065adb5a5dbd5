/* What a command line asks to have loaded. */
#pragma once

#include "query/run_set.h"
#include "workspace/collection.h"
#include "workspace/service.h"

/* A comparison's side, if it was given by flags. */
struct side_request {
    string_vector inputs; /* files or folders of runs */
    struct query scope;
};

struct workspace_request {
    string_vector inputs;
    struct side_request sides[SIDE_COUNT];
    string_vector subtracted; /* from the inputs, as pprof does with its -base */
    struct service_choice service;
    char *service_url; /* its index, if the only input named a service */
    enum combination combination;
    /* Two inputs, or one with two value columns, are compared rather than added. */
    bool prefers_comparison;
    bool needs_comparison;  /* so --merge and --series apply to each of two inputs */
    const char *operations; /* as --ops gives them, or NULL */
    bool is_interactive;    /* what is loaded will be asked many questions */
    struct load_options load;
};

/* Whether, and how, a request asks for a comparison. */
enum comparing {
    COMPARING_NOTHING, /* though its one input may prove to be a pair of columns */
    COMPARING_RUNS,    /* given by side */
    COMPARING_TWO_INPUTS,
    COMPARING_SCOPES, /* of one profile */
};
enum comparing workspace_comparing(const struct workspace_request *request);

/* Takes over the builder. */
const struct indexed_profile *workspace_index(const struct workspace_request *request,
                                              struct builder *builder);

/* Turns the inputs that name services into URLs. Fails if the choice was of no use. */
bool workspace_resolve_services(struct workspace_request *request, struct error *error);

/* The only input, or NULL if there are several. */
const char *workspace_sole_input(const struct workspace_request *request);

/* Whether --since and --until were the source's to apply, and so are not the query's. */
bool workspace_filters_by_time(const struct workspace_request *request);

void workspace_request_release(struct workspace_request *request);
