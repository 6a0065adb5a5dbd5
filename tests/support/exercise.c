#include "tests/support/exercise.h"

#include "formats/registry.h"
#include "formats/writer.h"
#include "query/results/facts.h"
#include "query/results/health.h"
#include "query/results/label_totals.h"
#include "query/results/totals.h"
#include "query/time/timeline.h"

enum { MOST_NODES_WRITTEN = 2000, TIMELINE_COLUMNS = 40 };

void require(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "does not hold: %s\n", condition);
        abort();
    }
}

static void check_profile(const struct profile *profile) {
    for (size_t i = 1; i < profile->nodes.count; i++) {
        REQUIRE(profile->nodes.items[i].parent < i);
        REQUIRE(profile->nodes.items[i].frame < profile->frames.count);
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        REQUIRE(profile->samples.node[i] < profile->nodes.count);
    for (uint32_t type = 0; type < profile->types.count; type++) {
        int64_t total = 0;
        for (size_t i = 0; i < profile->samples.count; i++)
            total += magnitude(profile_values(profile, type)[i]);
        REQUIRE(total == profile->types.items[type].total);
    }
}

static void write_out(const struct analysis *analysis, size_t choice) {
    size_t count = 1;
    while (all_writers[count])
        count++;
    struct error error = {""};
    FILE *out = fopen("/dev/null", "we");
    REQUIRE(out != NULL);
    const bool ok = all_writers[choice % count]->write(
        &(struct write_request){.analysis = analysis, .out = out, .error = &error});
    REQUIRE(ok || error.text[0]);
    fclose(out);
}

static void summarise(const struct analysis *analysis) {
    struct totals totals = {.analysis = analysis};
    totals_fill(&totals, ALL_GROUPS);
    id_vector order = totals_order(&totals, ORDER_SELF, SIZE_MAX);
    VECTOR_RELEASE(order);
    totals_release(&totals);
    struct label_totals labels = label_totals_new(analysis);
    label_totals_release(&labels);
    fact_vector facts = facts_new(analysis);
    facts_release(&facts);
    string_vector concerns = health_concerns(analysis, 0);
    string_vector_release(&concerns);
}

static void chart(const struct analysis *analysis) {
    struct error error = {""};
    const struct analysis *over_time = timeline_analyse(analysis, TIMELINE_COLUMNS, &error);
    if (!over_time)
        return;
    const struct timeline *timeline = timeline_new(over_time, 0, TIMELINE_COLUMNS, ALL_TIME);
    for (size_t i = 0; i < timeline->edges_ns.count; i++) {
        REQUIRE(!i || timeline->edges_ns.items[i - 1] <= timeline->edges_ns.items[i]);
        timeline_label(timeline, timeline->edges_ns.items[i]);
    }
    timeline_free(timeline);
    analysis_free(over_time);
}

/* Takes over the builder. `choice` picks the granularity and the writer. */
static void use_profile(struct builder *builder, size_t choice) {
    /* Written stacks grow with the square of the depth, which is no fault. */
    const bool is_small = builder_profile(builder)->nodes.count <= MOST_NODES_WRITTEN;
    const struct indexed_profile *indexed = indexed_profile_new(builder);
    struct run_set run_set = {0};
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    struct error error = {""};
    const struct query query = {.granularity = (enum granularity)(choice % (BY_BINARY + 1))};
    const struct analysis *analysis = analysis_new(&run_set, &query, &error);
    REQUIRE(analysis || error.text[0]);
    if (analysis) {
        summarise(analysis);
        chart(analysis);
        if (is_small)
            write_out(analysis, choice);
        analysis_free(analysis);
    }
    run_set_release(&run_set);
    indexed_profile_release(indexed);
}

bool exercise_input(const char *format, struct span bytes) {
    struct load_monitor monitor = {0};
    struct error error = {""};
    const struct read_options options = {.format = format};
    struct builder *builder = registry_read(memory_stream_new(bytes), &options, &monitor, &error);
    REQUIRE(builder || error.text[0]);
    if (!builder)
        return false;
    check_profile(builder_profile(builder));
    use_profile(builder, bytes.length);
    return true;
}
