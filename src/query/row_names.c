#include "query/row_names.h"

#include "query/frame_rows.h"
#include "query/own_code.h"

static const struct functions *find_functions(const struct run_set *run_set,
                                              const struct query *query,
                                              const struct functions *earlier) {
    const size_t count = run_set->runs.count;
    struct named_run *runs = allocate(count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = (struct named_run){run_set->runs.items[i].indexed, run_set->runs.items[i].side};
    const enum naming naming = query->raw_names     ? NAMING_RAW
                               : query->exact_names ? NAMING_EXACT
                                                    : NAMING_USUAL;
    const struct functions *functions = functions_new(runs, count, naming, earlier);
    free(runs);
    return functions;
}

static bool name_alike(const struct query *a, const struct query *b) {
    return a->granularity == b->granularity && a->own_only == b->own_only &&
           a->no_inlines == b->no_inlines && a->keeps_recorded_names == b->keeps_recorded_names &&
           (a->own && b->own ? strcmp(a->own, b->own) == 0 : a->own == b->own);
}

static struct run_names name_run(struct row_names *names, size_t run) {
    const struct named_frames frames = {names->functions, run,
                                        names->query.granularity == BY_PACKAGE};
    const struct profile *profile = named_frames_profile(frames);
    const uint32_t count = profile->frames.count;
    bool *is_inlined = allocate_zeroed((size_t)count + ORIGIN_COUNT, sizeof *is_inlined);
    for (uint32_t i = 0; !names->query.no_inlines && i < count; i++)
        is_inlined[i] = profile_frame(profile, i)->inlined;
    return (struct run_names){frame_rows_new(&names->rows, frames, names->origins, &names->query),
                              is_inlined};
}

const struct row_names *row_names_new(const struct run_set *run_set, const struct query *query,
                                      const struct row_names *earlier, struct error *error) {
    const struct functions *functions =
        find_functions(run_set, query, earlier ? earlier->functions : NULL);
    if (earlier && earlier->functions == functions && name_alike(&earlier->query, query)) {
        functions_release(functions);
        return row_names_retain(earlier);
    }
    uint8_t *origins = origins_new(functions, query->own, error);
    if (!origins) {
        functions_release(functions);
        return NULL;
    }
    struct row_names *names = allocate(1, sizeof *names);
    *names = (struct row_names){functions, origins,
                                .runs = allocate(run_set->runs.count, sizeof *names->runs),
                                .query = query_copy(query), .references = 1};
    rows_init(&names->rows);
    for (size_t i = 0; i < run_set->runs.count; i++)
        names->runs[i] = name_run(names, i);
    return names;
}

const uint32_t *row_names_ranks(const struct row_names *names) {
    uint32_t *known = names->ranks;
    if (known)
        return known;
    uint32_t *ranks = rows_rank(&names->rows);
    if (atomic_compare_exchange_strong(&((struct row_names *)names)->ranks, &known, ranks))
        return ranks;
    free(ranks); /* another thread was first */
    return known;
}

const struct row_names *row_names_retain(const struct row_names *names) {
    ((struct row_names *)names)->references++;
    return names;
}

void row_names_release(const struct row_names *made) {
    struct row_names *names = (struct row_names *)made;
    if (!names || --names->references)
        return;
    for (size_t i = 0; i < names->functions->runs.count; i++) {
        free(names->runs[i].rows);
        free(names->runs[i].is_inlined);
    }
    free(names->ranks);
    free(names->runs);
    rows_release(&names->rows);
    free(names->origins);
    query_release(&names->query);
    functions_release(names->functions);
    free(names);
}
