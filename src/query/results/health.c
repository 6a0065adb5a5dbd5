#include "query/results/health.h"

#include "base/units.h"

#include <assert.h>

enum { BINARIES_NAMED = 3 };

/* What a stack has met on the way down: a mapping's id plus one, and this bit. */
#define MET_TRUNCATION (UINT32_C(1) << 31)

static uint32_t flaw_of(const struct profile *profile, const struct frame *frame) {
    if (frame->kind == FRAME_TRUNCATED)
        return MET_TRUNCATION;
    const struct span name = profile_string(profile, frame->name);
    const bool is_unnamed = (!frame->name && !frame->system_name) || span_is(name, "[unknown]") ||
                            span_starts_with(name, "[unknown] 0x");
    return is_unnamed ? frame->mapping + 1 : 0;
}

/* By node; NULL if no frame has a flaw. */
static uint32_t *find_flaws(const struct indexed_profile *indexed) {
    const struct profile *profile = indexed->profile;
    const struct preorder_node *nodes = indexed->tree.nodes;
    uint32_t *of_frame = allocate(intern_count(&profile->frames), sizeof *of_frame);
    uint32_t any = 0;
    for (uint32_t i = 0; i < intern_count(&profile->frames); i++)
        any |= of_frame[i] =
            indexed->frame_is_used[i] ? flaw_of(profile, profile_frame(profile, i)) : 0;
    uint32_t *of_node = any ? allocate_zeroed(indexed->tree.count, sizeof *of_node) : NULL;
    for (uint32_t node = 1; of_node && node < indexed->tree.count; node++) {
        const uint32_t above = of_node[nodes[node].parent];
        const uint32_t own = of_frame[nodes[node].frame];
        of_node[node] = own & ~MET_TRUNCATION ? (above & MET_TRUNCATION) | own : above | own;
    }
    free(of_frame);
    return of_node;
}

static int compare_missing(const void *left, const void *right) {
    const struct missing_binary *a = left;
    const struct missing_binary *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : span_compare(a->path, b->path);
}

static void add_missing(struct health *health, const struct profile *profile, uint32_t mapping,
                        int64_t weight, id_vector *index_plus_one) {
    const uint32_t path = profile_mapping(profile, mapping)->path;
    uint32_t *known = id_vector_slot(index_plus_one, path);
    if (!*known) {
        VECTOR_PUSH(health->missing, (struct missing_binary){profile_string(profile, path), 0});
        *known = (uint32_t)health->missing.count;
    }
    assert(*known <= health->missing.count);
    health->missing.items[*known - 1].weight += weight;
    health->unsymbolized += weight;
}

struct health health_new(const struct filtered_run *filtered) {
    const struct indexed_profile *indexed = filtered->run->indexed;
    const int64_t *values = profile_values(filtered->profile, filtered->measure.type);
    struct health health = {.total = filtered->profile->types.items[filtered->measure.type].total,
                            .depth_cap = indexed->depth_cap};
    uint32_t *flaws = find_flaws(indexed);
    id_vector index_plus_one = {0};
    for (size_t i = 0; i < filtered->profile->samples.count; i++) {
        const struct keyed_id sample = indexed->samples[i];
        if (sample.key && !flaws && !indexed->is_cut)
            break; /* empty stacks come first */
        const int64_t weight = magnitude(values[sample.id]);
        const uint32_t flaw = flaws ? flaws[sample.key] : 0;
        if (!sample.key)
            health.empty += weight;
        if (flaw & MET_TRUNCATION || (indexed->is_cut && indexed->is_cut[sample.id]))
            health.cut += weight;
        if (flaw & ~MET_TRUNCATION && weight)
            add_missing(&health, filtered->profile, (flaw & ~MET_TRUNCATION) - 1, weight,
                        &index_plus_one);
    }
    VECTOR_SORT(health.missing, compare_missing);
    VECTOR_RELEASE(index_plus_one);
    free(flaws);
    return health;
}

void health_release(struct health *health) {
    VECTOR_RELEASE(health->missing);
}

static void describe_unsymbolized(const struct health *health, struct buffer *out) {
    size_t named = 0;
    buffer_printf(out, "%s in stacks with unsymbolized frames",
                  percent_format((double)health->unsymbolized, (double)health->total).text);
    for (size_t i = 0; i < health->missing.count && named < BINARIES_NAMED; i++) {
        const struct missing_binary *binary = &health->missing.items[i];
        if (binary->path.length)
            buffer_printf(out, "%s%.*s %s", named++ ? ", " : ": ",
                          SPAN_QUOTE(span_basename(binary->path)),
                          percent_format((double)binary->weight, (double)health->total).text);
    }
}

static void add_concerns(const struct filtered_run *filtered, double least_share,
                         const char *prefix, string_vector *concerns) {
    const struct profile *profile = filtered->profile;
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            VECTOR_PUSH(
                *concerns,
                string_format("%s%s", prefix, profile_text(profile, profile->notes.items[i].text)));
    const struct span type =
        profile_string(profile, profile->types.items[filtered->measure.type].name);
    /* Without a duration, Go's heap profile counts allocations since the process started. */
    if (profile->snapshots.count > 1 && !profile->meta.duration_ns &&
        span_starts_with(type, "alloc_"))
        VECTOR_PUSH(*concerns, string_format("%s%s is added over the snapshots, which counts twice "
                                             "if each runs from the start of the process",
                                             prefix, type.data));
    struct health health = health_new(filtered);
    const double least = least_share * (double)health.total;
    const struct short_text cut = percent_format((double)health.cut, (double)health.total);
    if ((double)health.cut > least && health.depth_cap)
        VECTOR_PUSH(*concerns, string_format("%s%s in stacks cut at %u frames", prefix, cut.text,
                                             health.depth_cap));
    else if ((double)health.cut > least)
        VECTOR_PUSH(*concerns, string_format("%s%s in stacks cut short", prefix, cut.text));
    if ((double)health.unsymbolized > least) {
        struct buffer text = {0};
        buffer_add_text(&text, prefix);
        describe_unsymbolized(&health, &text);
        VECTOR_PUSH(*concerns, buffer_detach(&text));
    }
    if ((double)health.empty > least)
        VECTOR_PUSH(*concerns,
                    string_format("%s%s in samples with no stack", prefix,
                                  percent_format((double)health.empty, (double)health.total).text));
    health_release(&health);
}

string_vector health_concerns(const struct analysis *analysis, double least_share) {
    const struct filtered_run *filtered_runs = analysis->filtered_runs.items;
    const bool has_one_profile = analysis->filtered_runs.count == 1 ||
                                 (analysis->filtered_runs.count == 2 &&
                                  filtered_runs[0].profile == filtered_runs[1].profile);
    string_vector concerns = {0};
    for (size_t i = 0; i < (has_one_profile ? 1 : analysis->filtered_runs.count); i++) {
        char *prefix = string_format(
            "%s: ", profile_text(filtered_runs[i].profile, filtered_runs[i].profile->meta.name));
        add_concerns(&filtered_runs[i], least_share, has_one_profile ? "" : prefix, &concerns);
        free(prefix);
    }
    return concerns;
}
