#include "model/edition.h"

#include "base/pool.h"
#include "model/readings.h"
#include "model/type_kind.h"

struct edition {
    struct fuller_profile fuller;
    VECTOR(struct history_page *) pages; /* one for each snapshot */
    id_vector turns;                     /* each page's low and leaving samples, in order */
    size_t *turn_starts;                 /* by page, and then their end */
    struct history_row *rows;            /* with the overview's nodes */
    size_t row_count;
    uint32_t stack_count;
    struct snapshot *snapshots; /* before differencing */
};

/* Pages that become the samples of their last snapshot. They hold the running counts of one
 * process, or none. */
struct part {
    uint32_t first, end;
    uint32_t process_end; /* the page after the last of its process */
    size_t first_sample, end_sample;
    int64_t time_ns;
};

struct origin {
    uint32_t reading, part;
};

struct abridging {
    const struct edition *edition;
    const struct profile *overview;
    uint32_t only_type;
    enum type_kind *kinds;           /* by type */
    VECTOR(struct part) parts;       /* in order of time */
    VECTOR(struct reading) readings; /* of each part's rows, which are their sized stacks */
    struct origin *origins;          /* of `samples`, which are in order of node */
    int64_t **values;                /* by type, then by reading; NULL for one that is left out */
    int64_t *totals;                 /* by type */
    struct samples samples;
};

/* One stack's running count, going back in time. */
struct countdown {
    int64_t room;      /* what later readings leave for the rest of this one */
    int64_t read;      /* of this one so far */
    uint32_t page_end; /* one past the page that this one is in; 0 before the first */
    bool is_last_in_part;
};

static bool is_wanted(const struct abridging *abridging, uint32_t type) {
    return abridging->only_type == NO_TYPE || abridging->only_type == type;
}

static bool starts_process(const struct abridging *abridging, uint32_t page) {
    return abridging->overview->snapshots.items[page].counting == COUNTING_RESTARTED;
}

static void find_parts(struct abridging *abridging, const bool *ends_part) {
    struct history_page *const *pages = abridging->edition->pages.items;
    const uint32_t count = (uint32_t)abridging->edition->pages.count;
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end < count && !starts_process(abridging, end) && !ends_part[end - 1] &&
            pages[end - 1]->is_running == pages[end]->is_running)
            continue;
        VECTOR_PUSH(abridging->parts,
                    (struct part){.first = first, .end = end, .time_ns = pages[end - 1]->time_ns});
        first = end;
    }
    uint32_t process_end = count;
    for (size_t i = abridging->parts.count; i--;) {
        struct part *part = &abridging->parts.items[i];
        part->process_end = process_end;
        process_end = starts_process(abridging, part->first) ? part->first : process_end;
    }
}

/* The samples of a part's page that a type's values depend on. */
static struct history_choice choose_samples(const struct abridging *abridging, struct part part,
                                            uint32_t page, enum type_kind kind) {
    const struct edition *edition = abridging->edition;
    const size_t *starts = edition->turn_starts + page;
    if (page + 1 < part.end && kind == TYPE_LEVEL)
        return (struct history_choice){0};
    if (page + 1 == part.end || kind == TYPE_DELTA || !edition->pages.items[page]->is_running)
        return (struct history_choice){NULL, edition->pages.items[page]->count};
    return (struct history_choice){starts[1] > *starts ? edition->turns.items + *starts : NULL,
                                   starts[1] - *starts};
}

/* Of the types that are wanted, the kind whose samples include those of the others. */
static enum type_kind find_widest_kind(const struct abridging *abridging) {
    enum type_kind widest = TYPE_LEVEL;
    for (uint32_t type = 0; type < abridging->overview->types.count; type++)
        if (is_wanted(abridging, type) && widest != TYPE_DELTA &&
            abridging->kinds[type] != TYPE_LEVEL)
            widest = abridging->kinds[type];
    return widest;
}

/* Where one level is all that is wanted, a stack that holds none of it needs no sample. */
static void list_page_rows(struct abridging *abridging, const struct history_page *page,
                           struct history_choice choice, uint32_t part_end, uint32_t *listed_for) {
    const uint32_t type = abridging->only_type;
    const int64_t *levels = type != NO_TYPE && abridging->kinds[type] == TYPE_LEVEL
                                ? history_page_values(page, type)
                                : NULL;
    for (size_t i = 0; i < choice.count; i++) {
        const uint32_t sample = history_chosen(choice, i);
        const uint32_t row = page->rows[sample];
        if (listed_for[row] == part_end || (levels && !levels[sample]))
            continue;
        listed_for[row] = part_end;
        const uint32_t index = (uint32_t)abridging->readings.count;
        VECTOR_PUSH(abridging->readings,
                    (struct reading){index, abridging->edition->rows[row].stack, row});
    }
}

static void list_rows(struct abridging *abridging) {
    const struct edition *edition = abridging->edition;
    uint32_t *listed_for = allocate_zeroed(edition->row_count, sizeof *listed_for);
    const enum type_kind kind = find_widest_kind(abridging);
    for (size_t i = 0; i < abridging->parts.count; i++) {
        struct part *part = &abridging->parts.items[i];
        part->first_sample = abridging->readings.count;
        for (uint32_t at = part->first; at < part->end; at++)
            list_page_rows(abridging, edition->pages.items[at],
                           choose_samples(abridging, *part, at, kind), part->end, listed_for);
        part->end_sample = abridging->readings.count;
    }
    free(listed_for);
}

/* By node, and then in order of time. */
static void place_samples(struct abridging *abridging) {
    const struct edition *edition = abridging->edition;
    const size_t node_count = abridging->overview->nodes.count;
    const struct reading *readings = abridging->readings.items;
    const size_t count = abridging->readings.count;
    uint32_t *next = allocate_zeroed(node_count + 1, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[edition->rows[readings[i].sized_stack].node + 1]++;
    for (size_t node = 0; node < node_count; node++)
        next[node + 1] += next[node];
    abridging->origins = allocate(count, sizeof *abridging->origins);
    for (uint32_t i = 0; i < abridging->parts.count; i++) {
        const struct part part = abridging->parts.items[i];
        for (size_t sample = part.first_sample; sample < part.end_sample; sample++)
            abridging->origins[next[edition->rows[readings[sample].sized_stack].node]++] =
                (struct origin){(uint32_t)sample, i};
    }
    free(next);
}

static void add_page(const struct history_page *page, uint32_t type, int64_t *sums) {
    const int64_t *values = history_page_values(page, type);
    for (uint32_t i = 0; i < page->count; i++)
        sums[page->rows[i]] += values[i];
}

/* Each stack's last reading in the part. It is lowered to later ones, so that the differences add
 * up to the last. */
static void add_last_counts(const struct abridging *abridging, struct part part, uint32_t type,
                            struct countdown *countdowns, int64_t *sums) {
    const struct edition *edition = abridging->edition;
    for (uint32_t page_end = part.end; page_end > part.first; page_end--) {
        const struct history_page *page = edition->pages.items[page_end - 1];
        const int64_t *values = history_page_values(page, type);
        const struct history_choice choice =
            choose_samples(abridging, part, page_end - 1, TYPE_CUMULATIVE);
        for (size_t chosen = 0; chosen < choice.count; chosen++) {
            const uint32_t i = history_chosen(choice, chosen);
            struct countdown *stored = &countdowns[edition->rows[page->rows[i]].stack];
            struct countdown count = *stored;
            const bool is_last = !count.page_end || count.page_end > part.process_end;
            if (count.page_end != page_end)
                count = (struct countdown){is_last ? INT64_MAX : count.read, 0, page_end,
                                           is_last || count.page_end > part.end};
            const int64_t value = MIN(values[i], count.room);
            *stored = (struct countdown){count.room - value, count.read + value, page_end,
                                         count.is_last_in_part};
            if (count.is_last_in_part)
                sums[page->rows[i]] += value;
        }
    }
}

/* By reading. The latest part comes first, as its counts limit the earlier ones. */
static int64_t *sum_parts(const struct abridging *abridging, uint32_t type) {
    const struct edition *edition = abridging->edition;
    const struct reading *readings = abridging->readings.items;
    int64_t *values = allocate(abridging->readings.count, sizeof *values);
    int64_t *sums = allocate_zeroed(edition->row_count, sizeof *sums);
    struct countdown *countdowns = allocate_zeroed(edition->stack_count, sizeof *countdowns);
    for (size_t i = abridging->parts.count; i--;) {
        const struct part part = abridging->parts.items[i];
        const enum type_kind kind = abridging->kinds[type];
        if (kind == TYPE_CUMULATIVE && edition->pages.items[part.first]->is_running)
            add_last_counts(abridging, part, type, countdowns, sums);
        else
            for (uint32_t at = kind == TYPE_LEVEL ? part.end - 1 : part.first; at < part.end; at++)
                add_page(edition->pages.items[at], type, sums);
        for (size_t sample = part.first_sample; sample < part.end_sample; sample++) {
            values[sample] = sums[readings[sample].sized_stack];
            sums[readings[sample].sized_stack] = 0;
        }
    }
    free(countdowns);
    free(sums);
    return values;
}

/* Of the parts from one up to another. */
static struct readings readings_of(const struct abridging *abridging, size_t first, size_t end,
                                   const int64_t *values) {
    return (struct readings){abridging->readings.items + abridging->parts.items[first].first_sample,
                             abridging->readings.items + abridging->parts.items[end - 1].end_sample,
                             values};
}

static void difference_parts(const struct abridging *abridging, int64_t *values) {
    const struct edition *edition = abridging->edition;
    const struct part *parts = abridging->parts.items;
    struct reading_tallies tallies = reading_tallies_new(edition->stack_count, edition->row_count);
    for (size_t first = 0, end = 1; first < abridging->parts.count; end++) {
        if (parts[end - 1].end != parts[first].process_end)
            continue;
        reading_tallies_clear(&tallies, readings_of(abridging, first, end, values));
        for (; first < end; first++)
            if (edition->pages.items[parts[first].first]->is_running)
                readings_subtract_earlier(readings_of(abridging, first, first + 1, values), values,
                                          &tallies);
    }
    reading_tallies_release(&tallies);
}

static void find_values_or_places(void *context, size_t job) {
    struct abridging *abridging = context;
    const uint32_t type = (uint32_t)job - 1;
    if (!job) {
        place_samples(abridging);
    } else if (is_wanted(abridging, type) && abridging->readings.count) {
        abridging->values[type] = sum_parts(abridging, type);
        if (abridging->kinds[type] == TYPE_CUMULATIVE)
            difference_parts(abridging, abridging->values[type]);
    }
}

static void fill_stacks(struct abridging *abridging) {
    const size_t count = abridging->samples.count;
    uint32_t *nodes = allocate(count, sizeof *nodes);
    uint32_t *labels = allocate(count, sizeof *labels);
    for (size_t i = 0; i < count; i++) {
        const struct reading *reading = &abridging->readings.items[abridging->origins[i].reading];
        nodes[i] = abridging->edition->rows[reading->sized_stack].node;
        labels[i] = abridging->edition->rows[reading->sized_stack].labels;
    }
    abridging->samples.node = nodes;
    abridging->samples.labels = labels;
}

static void fill_times(struct abridging *abridging) {
    const size_t count = abridging->samples.count;
    int64_t *times_ns = allocate(count, sizeof *times_ns);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = abridging->parts.items[abridging->origins[i].part].time_ns;
    abridging->samples.time_ns = times_ns;
}

static void fill_values(const struct abridging *abridging, size_t type) {
    const size_t count = abridging->samples.count;
    const int64_t *values = abridging->values[type];
    int64_t *column = (values ? allocate : allocate_unused)(count, sizeof *column);
    int64_t total = 0; /* no page has a negative value */
    for (size_t i = 0; values && i < count; i++)
        total += column[i] = values[abridging->origins[i].reading];
    abridging->totals[type] = total;
    abridging->samples.values.items[type] = column;
    free(abridging->values[type]);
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

static struct builder *abridge(struct fuller_profile *fuller, const struct profile *overview,
                               const bool *ends_part, uint32_t only_type) {
    const size_t type_count = overview->types.count;
    struct abridging abridging = {(const struct edition *)fuller,
                                  overview,
                                  only_type,
                                  .kinds = allocate(type_count, sizeof(enum type_kind)),
                                  .values = allocate_zeroed(type_count, sizeof(int64_t *)),
                                  .totals = allocate(type_count, sizeof(int64_t))};
    for (uint32_t type = 0; type < type_count; type++)
        abridging.kinds[type] = type_kind_of(overview, type);
    find_parts(&abridging, ends_part);
    list_rows(&abridging);
    pool_for_each(1 + type_count, find_values_or_places, &abridging);
    abridging.samples.count = abridging.samples.capacity = abridging.readings.count;
    while (abridging.samples.values.count < type_count)
        VECTOR_PUSH(abridging.samples.values, NULL);
    pool_for_each(FIRST_VALUES_JOB + type_count, fill_column, &abridging);
    /* The overview's snapshots are described as differenced already. */
    struct builder *series = builder_with_tables_of(overview);
    builder_take_samples(series, abridging.samples, abridging.totals);
    free(abridging.totals);
    free(abridging.origins);
    free(abridging.kinds);
    free(abridging.values);
    VECTOR_RELEASE(abridging.readings);
    VECTOR_RELEASE(abridging.parts);
    fuller->references++;
    builder_set_fuller(series, fuller);
    return series;
}

static struct builder *make_series(const struct fuller_profile *fuller,
                                   const struct profile *overview) {
    const struct edition *edition = (const struct edition *)fuller;
    struct builder *series = builder_with_tables_of(overview);
    builder_postpone_combining(series, SIZE_MAX);
    for (size_t i = 0; i < overview->snapshots.count; i++)
        builder_replace_snapshot(series, i, edition->snapshots[i]);
    int64_t *values = allocate(overview->types.count, sizeof *values);
    struct error cannot_happen;
    for (size_t i = 0; i < edition->pages.count; i++) {
        const struct history_page *page = edition->pages.items[i];
        for (uint32_t sample = 0; sample < page->count; sample++) {
            const struct history_row *row = &edition->rows[page->rows[sample]];
            for (uint32_t type = 0; type < page->type_count; type++)
                values[type] = history_page_values(page, type)[sample];
            builder_add_sample(series, row->node, row->labels, page->time_ns, values,
                               &cannot_happen);
        }
    }
    free(values);
    return series;
}

static void free_edition(struct fuller_profile *fuller) {
    struct edition *edition = (struct edition *)fuller;
    for (size_t i = 0; i < edition->pages.count; i++)
        history_page_release(edition->pages.items[i]);
    VECTOR_RELEASE(edition->pages);
    VECTOR_RELEASE(edition->turns);
    free(edition->turn_starts);
    free(edition->rows);
    free(edition->snapshots);
    free(fuller->weights);
    free(edition);
}

/* Pages hold running counts, and not what each snapshot adds, so they cannot weigh those. */
static struct weight_sums *sum_weights(const struct edition *edition, const struct profile *sum) {
    for (uint32_t type = 0; type < sum->types.count; type++)
        if (sum->types.items[type].counted_by != NO_TYPE &&
            type_kind_of(sum, type) == TYPE_CUMULATIVE)
            return NULL;
    struct weight_sums *weights = allocate_zeroed(sum->types.count, sizeof *weights);
    for (size_t i = 0; i < edition->pages.count; i++)
        for (uint32_t type = 0; type < sum->types.count; type++) {
            weights[type].squares += edition->pages.items[i]->weights[type].squares;
            weights[type].sum += edition->pages.items[i]->weights[type].sum;
        }
    return weights;
}

static void add_turns(id_vector *turns, const struct history_entry *entry) {
    for (size_t low = 0, leaving = 0; low < entry->low.count || leaving < entry->leaving.count;) {
        const uint32_t next_low = low < entry->low.count ? entry->low.items[low] : UINT32_MAX;
        const uint32_t next_leaving =
            leaving < entry->leaving.count ? entry->leaving.items[leaving] : UINT32_MAX;
        VECTOR_PUSH(*turns, MIN(next_low, next_leaving));
        low += next_low <= next_leaving;
        leaving += next_leaving <= next_low;
    }
}

struct fuller_profile *edition_new(const struct history *history, const struct profile *sum,
                                   const uint32_t *nodes) {
    struct edition *edition = allocate(1, sizeof *edition);
    *edition = (struct edition){
        {make_series, abridge, free_edition, .references = 1},
        .turn_starts = allocate_zeroed(history->entries.count + 1, sizeof *edition->turn_starts),
        .rows = memory_copy(history->rows.items, history->rows.count, sizeof *edition->rows),
        .row_count = history->rows.count,
        .stack_count = history->stack_count,
        .snapshots =
            memory_copy(sum->snapshots.items, sum->snapshots.count, sizeof(struct snapshot))};
    for (size_t i = 0; i < edition->row_count; i++)
        edition->rows[i].node = nodes[i];
    for (size_t i = 0; i < history->entries.count; i++) {
        struct history_page *page = history->entries.items[i].page;
        if (page->time_ns == NO_TIME)
            continue;
        page->references++;
        VECTOR_PUSH(edition->pages, page);
        add_turns(&edition->turns, &history->entries.items[i]);
        edition->turn_starts[edition->pages.count] = edition->turns.count;
        edition->fuller.sample_count += page->count;
    }
    edition->fuller.weights = sum_weights(edition, sum);
    return &edition->fuller;
}
