#include "workspace/go_bench/go_sites.h"

struct go_function go_function_parse(struct span name) {
    const size_t start = span_find_text(name = span_basename(name), ".Benchmark");
    if (start == SPAN_NOT_FOUND || start != span_find(name, '.'))
        return (struct go_function){SPAN(""), 0};
    struct span rest = span_from(name, start + 1);
    struct go_function function = {span_take_until(&rest, '.'), 0};
    if (rest.length &&
        !(span_take_prefix(&rest, "func") && span_take_unsigned(&rest, 10, &function.closure)))
        function.closure = UINT64_MAX; /* of a helper that was inlined */
    return function;
}

/* What the frames from the root down to a node have shown. */
struct descent {
    struct go_place place;
    uint32_t file;   /* of the benchmark */
    uint8_t depth;   /* lines of the site so far */
    bool is_settled; /* no frame below changes the site */
};

static bool is_collector(struct span name) {
    return span_is(name, "runtime.gcBgMarkWorker") || span_is(name, "runtime.bgsweep") ||
           span_is(name, "runtime.bgscavenge") || span_is(name, "runtime._GC");
}

/* Tests, TestMain, the setting up of packages and the profiler itself. */
static bool is_untimed(struct span name) {
    return span_is(name, "testing.tRunner") || span_is(name, "runtime.main") ||
           span_is(name, "testing.(*M).Run") || span_starts_with(name, "runtime/pprof.");
}

static void descend_outside(struct descent *descent, struct span name) {
    struct go_place *place = &descent->place;
    if (span_starts_with(name, "testing.(*B).run1"))
        place->phase = GO_FIRST_ROUND;
    else if (span_is(name, "testing.(*B).launch"))
        place->phase = GO_LATER_ROUNDS;
    else if (span_starts_with(name, "testing.(*B).RunParallel.func"))
        place->phase = GO_PARALLEL;
    if (place->phase != GO_ELSEWHERE) {
        /* The harness collects garbage and reads its clocks between rounds. */
        place->site = GO_SITE_UNTIMED;
        descent->is_settled = span_starts_with(name, "runtime.");
    } else if (is_collector(name) || is_untimed(name)) {
        place->site = is_collector(name) ? GO_SITE_COLLECTOR : GO_SITE_UNTIMED;
        descent->is_settled = true;
    }
}

static void descend(struct descent *descent, const struct profile *profile,
                    const struct frame *frame, struct intern_table *sites) {
    const struct span name = profile_string(profile, frame->name);
    descent->place.allocates |= span_is(name, "runtime.mallocgc");
    if (descent->is_settled)
        return;
    struct go_site site = {.function = frame->name};
    if (descent->depth) {
        site = *(const struct go_site *)intern_get(sites, descent->place.site);
    } else if (descent->place.phase == GO_ELSEWHERE
                   ? !go_function_parse(name).benchmark.length
                   : span_starts_with(name, "testing.") || span_starts_with(name, "runtime.")) {
        descend_outside(descent, name);
        return;
    } else {
        descent->file = frame->file;
    }
    /* What the runtime does at a line belongs to the line. */
    descent->is_settled = frame->file != descent->file || descent->depth == GO_SITE_DEPTH;
    if (descent->depth && !span_starts_with(name, "runtime.") && !site.callee)
        site.callee = frame->name;
    if (!descent->is_settled)
        site.lines[descent->depth++] =
            (int32_t)((uint32_t)frame->line - (uint32_t)frame->start_line);
    descent->place.site = intern(sites, &site, sizeof site);
}

struct go_sites go_sites_find(const struct profile *profile) {
    struct go_sites found = {.places = allocate(profile->nodes.count, sizeof *found.places)};
    for (int32_t id = 0; id < GO_FIRST_BENCHMARK_SITE; id++)
        intern(&found.sites, &(struct go_site){.function = UINT32_MAX, .lines = {id}},
               sizeof(struct go_site));
    struct descent *descents = allocate(profile->nodes.count, sizeof *descents);
    descents[0] = (struct descent){.place = {GO_SITE_BACKGROUND, GO_ELSEWHERE, false}};
    found.places[0] = descents[0].place;
    for (size_t id = 1; id < profile->nodes.count; id++) {
        const struct node node = profile->nodes.items[id];
        descents[id] = descents[node.parent];
        descend(&descents[id], profile, profile_frame(profile, node.frame), &found.sites);
        found.places[id] = descents[id].place;
    }
    free(descents);
    return found;
}

void go_sites_release(struct go_sites *sites) {
    intern_release(&sites->sites);
    free(sites->places);
}
