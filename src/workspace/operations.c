#include "workspace/operations.h"

#include "workspace/collection.h"
#include "workspace/go_bench/go_benchmarks.h"

bool operations_are_in(const char *path) {
    go_result_vector results = {0};
    struct error ignored;
    go_results_read(path, &results, &ignored);
    const bool found = results.count;
    go_results_release(&results);
    return found;
}

static bool read_results(const char *path, go_result_vector *results, struct error *error) {
    if (!collection_is_folder(path))
        return go_results_read(path, results, error);
    string_vector paths = {0};
    bool ok = collection_list_folder(path, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = !operations_are_in(paths.items[i]) || go_results_read(paths.items[i], results, error);
    string_vector_release(&paths);
    return ok && (results->count ||
                  error_set(error, "%s: no file in it is the output of `go test -bench`", path));
}

static size_t count_named(const go_result_vector *results, size_t end, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += strcmp(results->items[i].name, name) == 0;
    return count;
}

/* A run has the results of one `go test`, or of as many as were added together to make it. Where
 * nothing marks those off, as after grep, each run has an equal number of a benchmark's lines. */
static bool deal_results(const go_result_vector *results, const struct run *runs, size_t count,
                         go_result_vector *hands, struct error *error) {
    const size_t invocations = VECTOR_LAST(*results).invocation + 1;
    const size_t profiles = count == 1 ? profile_input_count(runs->indexed->profile) : count;
    if (invocations > 1 && invocations != profiles)
        return error_set(error, "it has the output of %zu runs of `go test`, for %zu profile%s",
                         invocations, profiles, profiles == 1 ? "" : "s");
    for (size_t i = 0; i < results->count; i++) {
        struct go_result result = results->items[i];
        size_t run = count == 1 ? 0 : result.invocation;
        if (invocations == 1 && profiles > 1) {
            const size_t lines = count_named(results, results->count, result.name);
            if (lines % profiles)
                return error_set(error, "it has %zu result%s of %s, for %zu profiles", lines,
                                 lines == 1 ? "" : "s", result.name, profiles);
            run = count == 1 ? 0
                             : count_named(results, i, result.name) / MAX(lines / count, (size_t)1);
        }
        result.name = string_copy(result.name);
        VECTOR_PUSH(hands[run], result);
    }
    return true;
}

static void remark_on_count(struct run *run) {
    const struct profile *profile = run->indexed->profile;
    static const char *const of_rounds[] = {"testing.(*B).launch",
                                            "testing.(*B).RunParallel.func1"};
    bool has_rounds = false;
    for (size_t i = 0; i < COUNT_OF(of_rounds); i++)
        has_rounds |=
            intern_find(&profile->strings, of_rounds[i], strlen(of_rounds[i])) != INTERN_NONE;
    if (has_rounds)
        VECTOR_PUSH(
            run->remarks,
            string_copy("with b.N, a profile holds trial rounds that the printed count "
                        "leaves out; give --ops the output of `go test` to allow for them"));
}

static bool apply_item(struct span item, struct run *runs, size_t count, go_result_vector *hands,
                       struct error *error) {
    struct decimal number;
    if (!item.length)
        return error_set(error, "an item is empty");
    if (decimal_parse(item, &number) <= DECIMAL_ROUNDED) {
        for (size_t i = 0; i < count; i++) {
            runs[i].operations = decimal_to_double(number);
            remark_on_count(&runs[i]);
        }
        return number.digits > 0 ||
               error_set(error, "a count must be above 0, and %.*s is not", SPAN_QUOTE(item));
    }
    char *path = span_copy(item);
    go_result_vector results = {0};
    const bool ok =
        read_results(path, &results, error) &&
        (deal_results(&results, runs, count, hands, error) || error_wrap(error, "%s", path));
    go_results_release(&results);
    free(path);
    return ok;
}

bool operations_apply(struct run_set *run_set, const char *list, struct error *error) {
    if (!run_set_is_comparison(run_set))
        return error_set(error, "--ops is for a comparison");
    const size_t run_count = run_set->runs.count;
    size_t item_count = 1;
    for (const char *c = list; *c; c++)
        item_count += *c == ',';
    if (item_count != SIDE_COUNT && item_count != run_count)
        return error_set(error,
                         "--ops takes BASE,NEW, or one item for each run; each is a count or a "
                         "file of what `go test -bench` printed");
    go_result_vector *hands = allocate_zeroed(run_count, sizeof *hands);
    struct span rest = span_of(list);
    bool ok = true;
    for (size_t first = 0, count = 0; ok && first < run_count; first += count) {
        struct run *runs = &run_set->runs.items[first];
        count = item_count == run_count ? 1 : run_set_count(run_set, runs->side);
        ok = apply_item(span_trim(span_take_until(&rest, ',')), runs, count, &hands[first], error);
    }
    ok = ok && go_benchmarks_apply(run_set, hands, error);
    for (size_t i = 0; i < run_count; i++)
        go_results_release(&hands[i]);
    free(hands);
    return ok || error_wrap(error, "--ops");
}
