#include "workspace/workspace.h"

#include "model/join.h"
#include "workspace/operations.h"
#include "workspace/parallel_load.h"

/* One indexed profile is compared with itself if the sides have scopes, or if it is a pair of
 * columns. */
void workspace_adopt(const struct workspace_request *request, struct builder *builder,
                     struct run_set *run_set) {
    const struct indexed_profile *indexed = workspace_index(request, builder);
    const struct profile *profile = indexed->profile;
    const bool is_scoped = workspace_comparing(request) == COMPARING_SCOPES;
    const bool is_pair =
        profile->meta.is_pair && profile->types.count >= SIDE_COUNT && request->prefers_comparison;
    for (enum side side = SIDE_BASE; side < (is_scoped || is_pair ? SIDE_COUNT : 1); side++) {
        struct query scope = query_copy(&request->sides[side].scope);
        if (is_pair && !scope.type)
            string_replace(&scope.type, profile_text(profile, profile->types.items[side].name));
        run_set_add(run_set, indexed, side, &scope);
        query_release(&scope);
    }
    indexed_profile_release(indexed);
}

static void negate(void *context, int64_t *values) {
    for (size_t i = 0; i < *(const size_t *)context; i++)
        values[i] = -values[i];
}

/* The base's samples get the label by which pprof knows them. */
static bool subtract(struct builder *builder, const struct workspace_request *request,
                     struct load_monitor *monitor, struct error *error) {
    struct builder *base = collection_load(request->subtracted.items, request->subtracted.count,
                                           COMBINE_MERGE, &request->load, monitor, error);
    if (!base)
        return false;
    const struct profile *profile = builder_profile(base);
    size_t count = profile->samples.count;
    for (uint32_t type = 0; type < profile->types.count; type++)
        builder_lower_values(base, type, negate, &count);
    builder_clear_calls(base);
    builder_metadata(base)->duration_ns = 0;
    const bool ok =
        builder_join(builder, profile,
                     &(struct join_options){.label_key = BASE_LABEL, .label_text = "true"},
                     error) ||
        error_wrap(error, "%s", profile_text(profile, profile->meta.name));
    builder_free(base);
    return ok;
}

static bool load_run_set(const struct workspace_request *request, struct load_monitor *monitor,
                         struct run_set *run_set, struct error *error) {
    const string_vector *inputs = &request->inputs;
    const string_vector *base = &request->sides[SIDE_BASE].inputs;
    const string_vector *new = &request->sides[SIDE_NEW].inputs;
    const enum comparing comparing = workspace_comparing(request);
    if (request->subtracted.count && comparing != COMPARING_NOTHING)
        return error_set(error,
                         "--subtract makes one profile, so it cannot be part of a comparison");
    if (comparing == COMPARING_RUNS) {
        /* As with pprof's -base, inputs without a flag are the other side. */
        if (base->count && new->count && inputs->count)
            return error_set(error, "%s is on neither side; put --base or --new before it",
                             inputs->items[0]);
        base = base->count ? base : inputs;
        new = new->count ? new : inputs;
        if (!base->count || !new->count)
            return error_set(error, "a comparison needs both --base and --new");
        return parallel_load_sides(request, (string_vector[]){*base, *new}, monitor, run_set,
                                   error);
    }
    if (comparing == COMPARING_TWO_INPUTS)
        return parallel_load_sides(
            request, (string_vector[]){{inputs->items, 1, 1}, {inputs->items + 1, 1, 1}}, monitor,
            run_set, error);
    struct builder *builder = collection_load(inputs->items, inputs->count, request->combination,
                                              &request->load, monitor, error);
    if (builder && request->subtracted.count && !subtract(builder, request, monitor, error)) {
        builder_free(builder);
        return false;
    }
    if (builder)
        workspace_adopt(request, builder, run_set);
    return builder != NULL;
}

bool workspace_load(const struct workspace_request *request, struct load_monitor *monitor,
                    struct run_set *run_set, struct error *error) {
    struct option_uses uses = {0};
    struct workspace_request watched = *request;
    watched.load.uses = &uses;
    if (load_run_set(&watched, monitor, run_set, error) && option_uses_check(&uses, error) &&
        (!request->operations || operations_apply(run_set, request->operations, error)))
        return true;
    run_set_release(run_set);
    return false;
}
