#include "workspace/go_bench/go_setup.h"

#include "base/buffer.h"

#include <math.h>

enum {
    /* Set-up costs the same in each round, and there are fewer rounds than this. */
    MOST_ROUNDS = 12,
    /* With fewer operations, one of them can be as large a share as that. */
    LEAST_OPERATIONS = 4 * MOST_ROUNDS,
};
/* A benchmark that would keep less than this of its printed cost was misjudged. */
#define LEAST_SHARE_KEPT 0.25
/* A smaller excess over the printed cost may be chance. */
#define LEAST_EXCESS 0.05
/* How closely the leading lines must match the excess. */
#define EXCESS_TOLERANCE 0.25

/* What names a site in every run. */
static char *site_key(const struct go_run *run, uint32_t id) {
    const struct go_site *site = go_run_site(run, id);
    struct buffer key = {0};
    buffer_printf(&key, "%s %s", profile_text(run->profile, site->function),
                  profile_text(run->profile, site->callee));
    for (size_t i = 0; i < GO_SITE_DEPTH; i++)
        buffer_printf(&key, " %d", site->lines[i]);
    return buffer_detach(&key);
}

/* In the gauging type; negative if unknown. */
static double printed_amount(const struct go_run *run, const struct go_part *part) {
    return run->metric == GO_METRIC_COUNT ? -1 : part->printed[run->metric];
}

/* With b.N, the first round has one operation, so what it shows is set-up. */
static void keep_first_round(const struct go_run *run, const struct go_part *part,
                             id_vector *sites) {
    size_t kept = 0;
    double rest = part->amount;
    for (size_t i = 0; i < sites->count; i++) {
        const struct go_site_use *use = &run->uses[sites->items[i]];
        if (use->amounts[GO_FIRST_ROUND] * MOST_ROUNDS < go_site_amount(use))
            continue;
        sites->items[kept++] = sites->items[i];
        rest -= go_site_amount(use);
    }
    const double printed = printed_amount(run, part);
    const bool is_sure = part->count >= LEAST_OPERATIONS * part->results &&
                         rest >= LEAST_SHARE_KEPT * (printed < 0 ? part->amount : printed);
    sites->count = is_sure ? kept : 0;
}

static int compare_lines(const void *left, const void *right, void *run) {
    const int32_t *a = go_run_site(run, *(const uint32_t *)left)->lines;
    const int32_t *b = go_run_site(run, *(const uint32_t *)right)->lines;
    size_t depth = 0;
    while (depth + 1 < GO_SITE_DEPTH && a[depth] == b[depth])
        depth++;
    return COMPARE(a[depth], b[depth]);
}

/* With b.Loop, set-up is the leading lines that cost what the printed result does not explain. */
static void keep_leading_lines(struct go_run *run, const struct go_part *part, id_vector *sites) {
    const double printed = printed_amount(run, part);
    const double excess = part->amounts[GO_FIRST_ROUND] - printed;
    qsort_r(sites->items, sites->count, sizeof *sites->items, compare_lines, run);
    double miss = excess * EXCESS_TOLERANCE;
    double sum = 0;
    size_t kept = 0;
    for (size_t i = 0; printed >= 0 && excess > printed * LEAST_EXCESS && i < sites->count; i++) {
        sum += run->uses[sites->items[i]].amounts[GO_FIRST_ROUND];
        const bool ends_line =
            i + 1 == sites->count || compare_lines(&sites->items[i], &sites->items[i + 1], run);
        if (ends_line && fabs(sum - excess) < miss &&
            part->amount - sum >= LEAST_SHARE_KEPT * printed) {
            miss = fabs(sum - excess);
            kept = i + 1;
        }
    }
    sites->count = kept;
}

static void find_setup(struct go_run *run, uint32_t id, struct intern_table *keys) {
    const struct go_part part = go_run_part(run, id);
    id_vector sites = {0};
    for (uint32_t site = GO_FIRST_BENCHMARK_SITE; site < go_run_site_count(run); site++)
        if (run->uses[site].part == id && run->uses[site].amounts[GO_FIRST_ROUND] > 0)
            VECTOR_PUSH(sites, site);
    if (go_part_has_rounds(&part))
        keep_first_round(run, &part, &sites);
    else if (sites.count)
        keep_leading_lines(run, &part, &sites);
    for (size_t i = 0; i < sites.count; i++) {
        char *key = site_key(run, sites.items[i]);
        intern(keys, key, strlen(key));
        free(key);
    }
    VECTOR_RELEASE(sites);
}

static void mark_setup(struct go_run *run, const struct intern_table *keys) {
    for (uint32_t id = GO_FIRST_BENCHMARK_SITE; id < go_run_site_count(run); id++) {
        struct go_site_use *use = &run->uses[id];
        char *key = site_key(run, id);
        if (!use->is_untimed && intern_find(keys, key, strlen(key)) != INTERN_NONE) {
            const struct go_site *site = go_run_site(run, id);
            const struct span function =
                span_basename(profile_string(run->profile, site->function));
            const struct span callee = span_basename(profile_string(run->profile, site->callee));
            use->is_untimed = true;
            VECTOR_PUSH(run->remarks,
                        string_format("%.*s%s%.*s is left out as set-up", SPAN_QUOTE(callee),
                                      callee.length ? " in " : "a line of ", SPAN_QUOTE(function)));
        }
        free(key);
    }
}

void go_setup_leave_out(struct go_run *runs, size_t count) {
    struct intern_table keys = {0};
    for (size_t i = 0; i < count; i++)
        for (uint32_t part = 0; part < runs[i].part_count; part++)
            find_setup(&runs[i], part, &keys);
    for (size_t i = 0; i < count; i++)
        mark_setup(&runs[i], &keys);
    intern_release(&keys);
}
