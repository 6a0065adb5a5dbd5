#include "workspace/request.h"

static bool has_scope(const struct query *scope) {
    return query_is_filtered(scope) || scope->type;
}

enum comparing workspace_comparing(const struct workspace_request *request) {
    const struct side_request *sides = request->sides;
    if (sides[SIDE_BASE].inputs.count || sides[SIDE_NEW].inputs.count)
        return COMPARING_RUNS;
    const bool is_scoped = has_scope(&sides[SIDE_BASE].scope) || has_scope(&sides[SIDE_NEW].scope);
    const bool needs_two = (request->needs_comparison || request->operations) && !is_scoped;
    if (request->prefers_comparison && request->inputs.count == 2 && !request->subtracted.count &&
        (request->combination == COMBINE_AS_FITS || needs_two))
        return COMPARING_TWO_INPUTS;
    return is_scoped ? COMPARING_SCOPES : COMPARING_NOTHING;
}

const char *workspace_sole_input(const struct workspace_request *request) {
    return request->inputs.count == 1 && workspace_comparing(request) != COMPARING_RUNS
               ? request->inputs.items[0]
               : NULL;
}

bool workspace_resolve_services(struct workspace_request *request, struct error *error) {
    const string_vector *const lists[] = {&request->inputs, &request->sides[SIDE_BASE].inputs,
                                          &request->sides[SIDE_NEW].inputs, &request->subtracted};
    const struct service_choice *choice = &request->service;
    const char *sole = workspace_sole_input(request);
    struct service_choice used = {0};
    free(request->service_url);
    request->service_url =
        sole && workspace_comparing(request) == COMPARING_NOTHING && !request->subtracted.count
            ? service_index_url(sole, choice)
            : NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++) {
            char *input = lists[i]->items[j];
            lists[i]->items[j] = service_resolve(input, choice, &used);
            free(input);
        }
    if (choice->profile && !used.profile)
        return error_set(error,
                         "--profile is for a service, given as HOST:PORT, and no input is one");
    return !choice->seconds || used.seconds ||
           error_set(error, "--seconds is for a service or a URL, and no input is one");
}

bool workspace_filters_by_time(const struct workspace_request *request) {
    const string_vector *const lists[] = {&request->inputs, &request->sides[SIDE_BASE].inputs,
                                          &request->sides[SIDE_NEW].inputs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++) {
            const struct opener *opener = load_find_opener(lists[i]->items[j]);
            if (!opener || !opener->filters_by_time)
                return false;
        }
    return true;
}

void workspace_request_release(struct workspace_request *request) {
    string_vector_release(&request->inputs);
    string_vector_release(&request->subtracted);
    free(request->service_url);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        string_vector_release(&request->sides[side].inputs);
        query_release(&request->sides[side].scope);
    }
    string_vector_release(&request->load.read.symbol_folders);
    string_vector_release(&request->load.binaries);
    string_vector_release(&request->load.headers);
}

const struct indexed_profile *workspace_index(const struct workspace_request *request,
                                              struct builder *builder) {
    return request->is_interactive ? indexed_profile_new_ordered(builder)
                                   : indexed_profile_new(builder);
}
