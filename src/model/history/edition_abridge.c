/* Lays an edition's parts out as the samples of a series. */
#include "base/pool.h"
#include "model/history/edition_parts.h"

struct origin {
    uint32_t part, reading, row;
};

struct abridging {
    const struct edition *edition;
    size_t node_count;
    edition_part_vector parts;
    struct origin *origins; /* of `samples` */
    int64_t *totals;        /* by type */
    struct samples samples;
};

/* By node, and then in order of time. */
static void place_samples(void *context) {
    struct abridging *abridging = context;
    const size_t node_count = abridging->node_count;
    const struct edition_part *parts = abridging->parts.items;
    const struct history_row *rows = abridging->edition->rows;
    uint32_t *next = allocate_zeroed(node_count + 1, sizeof *next);
    for (size_t part = 0; part < abridging->parts.count; part++)
        for (size_t i = 0; i < parts[part].readings.count; i++)
            next[rows[parts[part].readings.items[i].sized_stack].node + 1]++;
    for (size_t node = 0; node < node_count; node++)
        next[node + 1] += next[node];
    abridging->samples.count = abridging->samples.capacity = next[node_count];
    abridging->origins = allocate(next[node_count], sizeof *abridging->origins);
    for (uint32_t part = 0; part < abridging->parts.count; part++)
        for (uint32_t i = 0; i < parts[part].readings.count; i++) {
            const uint32_t row = parts[part].readings.items[i].sized_stack;
            abridging->origins[next[rows[row].node]++] = (struct origin){part, i, row};
        }
    free(next);
}

static void fill_stacks(struct abridging *abridging) {
    const size_t count = abridging->samples.count;
    uint32_t *nodes = allocate(count, sizeof *nodes);
    uint32_t *labels = allocate(count, sizeof *labels);
    for (size_t i = 0; i < count; i++) {
        const struct history_row row = abridging->edition->rows[abridging->origins[i].row];
        nodes[i] = row.node;
        labels[i] = row.labels;
    }
    abridging->samples.node = nodes;
    abridging->samples.labels = labels;
}

static void fill_times(struct abridging *abridging) {
    const size_t count = abridging->samples.count;
    int64_t *times_ns = allocate(count, sizeof *times_ns);
    for (size_t i = 0; i < count; i++) {
        const struct edition_part *part = &abridging->parts.items[abridging->origins[i].part];
        times_ns[i] = abridging->edition->snapshots[part->end - 1].time_ns;
    }
    abridging->samples.time_ns = times_ns;
}

static void fill_values(const struct abridging *abridging, size_t type) {
    const size_t count = abridging->samples.count;
    const struct edition_part *parts = abridging->parts.items;
    const bool is_wanted = count && parts[0].values[type];
    int64_t *column = (is_wanted ? allocate : allocate_unused)(count, sizeof *column);
    int64_t total = 0; /* no page has a negative value */
    for (size_t i = 0; is_wanted && i < count; i++) {
        const struct origin origin = abridging->origins[i];
        total += column[i] = parts[origin.part].values[type][origin.reading];
    }
    abridging->totals[type] = total;
    abridging->samples.values.items[type] = column;
}

enum { STACKS_JOB, TIMES_JOB, FIRST_VALUES_JOB };

static void fill_column(void *context, size_t job) {
    if (job == STACKS_JOB)
        fill_stacks(context);
    else if (job == TIMES_JOB)
        fill_times(context);
    else
        fill_values(context, job - FIRST_VALUES_JOB);
}

struct builder *edition_abridge(struct fuller_profile *fuller, const struct profile *overview,
                                const bool *ends_part, uint32_t only_type) {
    const struct edition *edition = (const struct edition *)fuller;
    const size_t type_count = overview->types.count;
    struct abridging abridging = {edition, overview->nodes.count,
                                  .totals = allocate(type_count, sizeof(int64_t))};
    struct task placing = {.run = place_samples, .context = &abridging};
    edition_parts_find(&abridging.parts, edition, overview, ends_part, only_type, &placing);
    task_finish(&placing);
    while (abridging.samples.values.count < type_count)
        VECTOR_PUSH(abridging.samples.values, NULL);
    pool_for_each(FIRST_VALUES_JOB + type_count, fill_column, &abridging);
    /* The overview's snapshots are described as differenced already. */
    struct builder *series = builder_with_tables_of(overview);
    builder_take_samples(series, abridging.samples, abridging.totals);
    free(abridging.totals);
    free(abridging.origins);
    edition_parts_release(&abridging.parts, type_count);
    fuller->references++;
    builder_set_fuller(series, fuller);
    return series;
}
