#include "query/results/health.h"

#include "base/units.h"
#include "query/filter/stack_filter.h"

#include <assert.h>

enum { BINARIES_NAMED = 3, PERF_DEPTH_CAP = 127 };

/* The C library alone, built without frame pointers, leaves a few shallow stacks in any program. */
#define LEAST_SHALLOW_SHARE 0.1
/* Nameless callers move no cost, and matter only if they hide much of the tree. */
#define LEAST_STRETCH_SHARE 0.5

static int compare_missing(const void *left, const void *right) {
    const struct missing_binary *a = left;
    const struct missing_binary *b = right;
    if (a->self != b->self)
        return COMPARE(b->self, a->self);
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : span_compare(a->path, b->path);
}

struct tally {
    const struct profile *profile;
    struct health health;
    struct intern_table paths; /* in the order of health.missing */
    id_vector binary_plus_one; /* by frame */
};

static struct missing_binary *binary_of(struct tally *tally, uint32_t frame_id) {
    uint32_t *known = id_vector_slot(&tally->binary_plus_one, frame_id);
    if (!*known) {
        const struct frame *frame = profile_frame(tally->profile, frame_id);
        const struct span path = stack_flaws_binary(tally->profile, frame);
        *known = intern(&tally->paths, path.data, path.length) + 1;
        if (*known > tally->health.missing.count)
            VECTOR_PUSH(tally->health.missing,
                        (struct missing_binary){.path = path,
                                                .kind = frame->kind,
                                                .has_addresses = frame->address && !frame->name});
    }
    assert(*known <= tally->health.missing.count);
    return &tally->health.missing.items[*known - 1];
}

static void add_nameless(struct tally *tally, struct flawed_sample stack, int64_t weight) {
    struct missing_binary *binary = binary_of(tally, stack.nameless_frame - 1);
    const int64_t self = stack.kept_flaws & FLAW_ENDS_NAMELESS ? weight : 0;
    binary->self += self;
    binary->weight += weight;
    binary->stretches += stack.kept_flaws & FLAW_NAMELESS_STRETCH ? weight : 0;
    tally->health.nameless += self;
    tally->health.unsymbolized += weight;
}

/* By node; NULL if the profile drops no frames, as it would an allocator's own. */
static uint8_t *find_dropped(const struct filtered_run *filtered) {
    struct stack_filter_result result = {0};
    struct error cannot_happen; /* only filters fail */
    stack_filter_apply(&filtered->run->indexed->tree, filtered->frames, &(filter_vector){0}, false,
                       &result, &cannot_happen);
    free(result.new_end);
    for (uint32_t node = 0; result.states && node < filtered->run->indexed->tree.count; node++)
        result.states[node] &= NODE_HIDDEN;
    return result.states;
}

static bool has_caller(const struct indexed_profile *indexed, uint32_t node) {
    const struct node *nodes = indexed->tree.nodes;
    while (node && profile_frame(indexed->profile, nodes[node].frame)->inlined)
        node = nodes[node].parent;
    const uint32_t caller = nodes[node].parent;
    return node && caller &&
           profile_frame(indexed->profile, nodes[caller].frame)->kind != FRAME_THREAD;
}

static bool was_recorded_with_callers(const struct indexed_profile *indexed,
                                      const int64_t *values) {
    bool found = indexed->profile->meta.has_call_graphs;
    for (size_t i = 0; !found && i < indexed->profile->samples.count; i++)
        found = values[indexed->samples[i].id] && has_caller(indexed, indexed->samples[i].key);
    return found;
}

static int64_t weigh_capped(const struct indexed_profile *indexed, const int64_t *values) {
    int64_t weight = 0;
    for (size_t first = 0; indexed->cut_samples && first < indexed->profile->samples.count;
         first += BITS_IN_A_WORD)
        for (uint64_t bits = indexed->cut_samples[first / BITS_IN_A_WORD]; bits; bits &= bits - 1)
            weight += magnitude(values[first + (size_t)__builtin_ctzll(bits)]);
    return weight;
}

static flawed_samples find_flawed(const struct filtered_run *filtered) {
    uint8_t *dropped = find_dropped(filtered);
    const flawed_samples flawed = stack_flaws_find(filtered->run->indexed, dropped);
    free(dropped);
    return flawed;
}

static struct health weigh_flaws(const struct filtered_run *filtered, flawed_samples flawed) {
    const struct indexed_profile *indexed = filtered->run->indexed;
    const struct profile *profile = filtered->profile;
    const int64_t *values = profile_values(profile, filtered->measure.type);
    struct tally tally = {.profile = profile,
                          .health = {.total = profile->types.items[filtered->measure.type].total,
                                     .cut = weigh_capped(indexed, values),
                                     .depth_cap = indexed->depth_cap}};
    struct health *health = &tally.health;
    for (size_t i = 0; i < profile->samples.count && !indexed->samples[i].key; i++)
        health->empty += magnitude(values[indexed->samples[i].id]);
    for (size_t i = 0; i < flawed.count; i++) {
        const struct flawed_sample stack = flawed.items[i];
        const int64_t weight = magnitude(values[stack.sample.id]);
        health->empty += stack.flaws & FLAW_FILLER ? weight : 0;
        health->shallow += stack.flaws & FLAW_SHALLOW ? weight : 0;
        if (stack.flaws & FLAW_TRUNCATED && !bit_set_has(indexed->cut_samples, stack.sample.id))
            health->cut += weight;
        if (weight && stack.nameless_frame)
            add_nameless(&tally, stack, weight);
    }
    if (health->shallow && !was_recorded_with_callers(indexed, values))
        health->shallow = 0;
    VECTOR_SORT(health->missing, compare_missing);
    VECTOR_RELEASE(tally.binary_plus_one);
    intern_release(&tally.paths);
    return tally.health;
}

struct health health_new(const struct filtered_run *filtered) {
    flawed_samples flawed = find_flawed(filtered);
    const struct health health = weigh_flaws(filtered, flawed);
    VECTOR_RELEASE(flawed);
    return health;
}

void health_release(struct health *health) {
    VECTOR_RELEASE(health->missing);
}

bool health_is_shallow(const struct health *health) {
    return (double)health->shallow > LEAST_SHALLOW_SHARE * (double)health->total;
}

static bool is_from(const struct profile *profile, const char *format) {
    return span_starts_with(profile_string(profile, profile->meta.format), format);
}

static const char *cure_for_names(const struct profile *profile,
                                  const struct missing_binary *binary) {
    if (binary->kind == FRAME_JIT)
        return "; have the runtime write a perf map";
    if (binary->kind == FRAME_KERNEL)
        return "; record as root, or with kernel.kptr_restrict=0";
    if (span_starts_with(binary->path, "[") || span_starts_with(binary->path, "//"))
        return ""; /* no file holds the code */
    if (!binary->has_addresses)
        return "; record where the binaries have symbols";
    /* What perf places in no binary is in no file. */
    return binary->path.length || !is_from(profile, "perf")
               ? "; give a copy with symbols to --binary or --symbols"
               : "";
}

static const char *cure_for_cuts(const struct profile *profile, uint32_t depth_cap) {
    if (profile->meta.cure_for_cuts)
        return profile_text(profile, profile->meta.cure_for_cuts);
    if (is_from(profile, "jfr"))
        return "; raise -XX:FlightRecorderOptions:stackdepth";
    return is_from(profile, "perf") && depth_cap == PERF_DEPTH_CAP
               ? "; raise the sysctl kernel.perf_event_max_stack"
               : "";
}

static struct short_text share_of(const struct health *health, int64_t weight) {
    return percent_format((double)weight, (double)health->total);
}

static void describe_nameless(const struct profile *profile, const struct health *health,
                              struct buffer *out) {
    const struct missing_binary *binaries = health->missing.items;
    buffer_printf(out, "%s in code without names", share_of(health, health->nameless).text);
    for (size_t i = 0; i < MIN(health->missing.count, BINARIES_NAMED) && binaries[i].self; i++) {
        const struct span name = span_basename(binaries[i].path);
        if (name.length || binaries[i].self < health->nameless)
            buffer_printf(out, "%s%.*s %s", i ? ", " : ": ",
                          SPAN_QUOTE(name.length ? name : SPAN("no known binary")),
                          share_of(health, binaries[i].self).text);
    }
    buffer_add_text(out, cure_for_names(profile, binaries));
}

static void describe_nameless_callers(const struct profile *profile, const struct health *health,
                                      struct buffer *out) {
    for (size_t i = 0; i < health->missing.count; i++) {
        const struct missing_binary *binary = &health->missing.items[i];
        if (binary->path.length &&
            (double)binary->stretches > LEAST_STRETCH_SHARE * (double)health->total)
            buffer_printf(out, "callers in %.*s have no names%s",
                          SPAN_QUOTE(span_basename(binary->path)), cure_for_names(profile, binary));
    }
}

static void add_flaws(const struct filtered_run *filtered, flawed_samples flawed,
                      double least_share, const char *prefix, string_vector *concerns) {
    const struct profile *profile = filtered->profile;
    struct health health = weigh_flaws(filtered, flawed);
    const double least = least_share * (double)health.total;
    const char *cure = cure_for_cuts(profile, health.depth_cap);
    if ((double)health.cut > least && health.depth_cap)
        VECTOR_PUSH(*concerns,
                    string_format("%s%s in stacks cut at %u frames%s", prefix,
                                  share_of(&health, health.cut).text, health.depth_cap, cure));
    else if ((double)health.cut > least)
        VECTOR_PUSH(*concerns, string_format("%s%s in stacks cut short%s", prefix,
                                             share_of(&health, health.cut).text, cure));
    struct buffer names = {0};
    if ((double)health.nameless > least)
        describe_nameless(profile, &health, &names);
    else
        describe_nameless_callers(profile, &health, &names);
    if (names.length)
        VECTOR_PUSH(*concerns, string_format("%s%s", prefix, buffer_text(&names)));
    buffer_release(&names);
    if ((double)health.shallow > least && health_is_shallow(&health))
        VECTOR_PUSH(*concerns, string_format("%s%s in " SHALLOW_STACKS "; " SHALLOW_CURE, prefix,
                                             share_of(&health, health.shallow).text));
    if ((double)health.empty > least)
        VECTOR_PUSH(*concerns, string_format("%s%s in samples with no stack", prefix,
                                             share_of(&health, health.empty).text));
    health_release(&health);
}

static void add_warnings(const struct profile *profile, const char *prefix,
                         string_vector *concerns) {
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            VECTOR_PUSH(
                *concerns,
                string_format("%s%s", prefix, profile_text(profile, profile->notes.items[i].text)));
}

static const flawed_samples *recall(const health_memory *memory,
                                    const struct indexed_profile *indexed) {
    for (size_t i = 0; i < memory->count; i++)
        if (memory->items[i].indexed == indexed)
            return &memory->items[i].flawed;
    return NULL;
}

void health_foresee(health_memory *memory, const struct run_set *run_set) {
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct indexed_profile *indexed = run_set->runs.items[i].indexed;
        if (!indexed->profile->meta.drop_frames && !recall(memory, indexed))
            VECTOR_PUSH(*memory, (struct known_flaws){indexed, stack_flaws_find(indexed, NULL)});
    }
}

string_vector health_concerns_again(const struct analysis *analysis, double least_share,
                                    health_memory *memory) {
    const struct filtered_run *filtered_runs = analysis->filtered_runs.items;
    const bool has_one_profile = analysis->filtered_runs.count == 1 ||
                                 (analysis->filtered_runs.count == 2 &&
                                  filtered_runs[0].profile == filtered_runs[1].profile);
    string_vector concerns = {0};
    for (size_t i = 0; i < (has_one_profile ? 1 : analysis->filtered_runs.count); i++) {
        char *prefix = string_format(
            "%s: ", profile_text(filtered_runs[i].profile, filtered_runs[i].profile->meta.name));
        const struct indexed_profile *indexed = filtered_runs[i].run->indexed;
        if (!recall(memory, indexed))
            VECTOR_PUSH(*memory, (struct known_flaws){indexed, find_flawed(&filtered_runs[i])});
        add_warnings(filtered_runs[i].profile, has_one_profile ? "" : prefix, &concerns);
        add_flaws(&filtered_runs[i], *recall(memory, indexed), least_share,
                  has_one_profile ? "" : prefix, &concerns);
        free(prefix);
    }
    return concerns;
}

void health_memory_release(health_memory *memory) {
    for (size_t i = 0; i < memory->count; i++)
        VECTOR_RELEASE(memory->items[i].flawed);
    VECTOR_RELEASE(*memory);
}

string_vector health_concerns(const struct analysis *analysis, double least_share) {
    health_memory memory = {0};
    const string_vector concerns = health_concerns_again(analysis, least_share, &memory);
    health_memory_release(&memory);
    return concerns;
}
