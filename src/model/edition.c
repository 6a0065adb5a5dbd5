#include "model/edition.h"

#include "base/pool.h"
#include "model/series.h"
#include "model/type_kind.h"

struct edition {
    struct fuller_profile fuller;
    VECTOR(struct history_page *) pages; /* one for each snapshot */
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
};

struct abridging {
    const struct edition *edition;
    const struct profile *overview;
    uint32_t only_type;
    VECTOR(struct part) parts; /* the latest first */
    id_vector rows;            /* by sample */
    int64_t **values;          /* by type, then by sample; NULL for a type that is left out */
};

/* One stack's running count, going back in time. */
struct countdown {
    int64_t room;      /* what later readings leave for the rest of this one */
    int64_t read;      /* of this one so far */
    uint32_t page_end; /* one past the page that this one is in; 0 before the first */
    bool is_last_in_part;
};

static bool has_only_a_level(const struct abridging *abridging) {
    return abridging->only_type != NO_TYPE &&
           type_kind_of(abridging->overview, abridging->only_type) == TYPE_LEVEL;
}

static void find_parts(struct abridging *abridging, const bool *ends_part) {
    struct history_page *const *pages = abridging->edition->pages.items;
    const uint32_t count = (uint32_t)abridging->edition->pages.count;
    for (uint32_t first = count, end = count, process_end = count; first--;) {
        const bool starts_process =
            abridging->overview->snapshots.items[first].counting == COUNTING_RESTARTED;
        if (first && !starts_process && !ends_part[first - 1] &&
            pages[first - 1]->is_running == pages[first]->is_running)
            continue;
        VECTOR_PUSH(abridging->parts, (struct part){first, end, .process_end = process_end});
        end = first;
        process_end = starts_process ? first : process_end;
    }
}

static void list_rows(struct abridging *abridging) {
    const struct edition *edition = abridging->edition;
    uint32_t *listed_for = allocate_zeroed(edition->row_count, sizeof *listed_for);
    for (size_t i = 0; i < abridging->parts.count; i++) {
        struct part *part = &abridging->parts.items[i];
        const uint32_t end = part->end;
        part->first_sample = abridging->rows.count;
        for (uint32_t at = has_only_a_level(abridging) ? end - 1 : part->first; at < end; at++) {
            const struct history_page *page = edition->pages.items[at];
            for (const uint32_t *row = page->rows, *stop = row + page->count; row < stop; row++) {
                if (listed_for[*row] == end)
                    continue;
                listed_for[*row] = end;
                VECTOR_PUSH(abridging->rows, *row);
            }
        }
        part->end_sample = abridging->rows.count;
    }
    free(listed_for);
}

static void add_page(const struct history_page *page, uint32_t type, int64_t *sums) {
    const int64_t *values = history_page_values(page, type);
    for (uint32_t i = 0; i < page->count; i++)
        sums[page->rows[i]] += values[i];
}

/* Each stack's last reading in the part. It is lowered to later ones here, as differencing would,
 * since that will not see those that are left out. */
static void add_last_counts(const struct edition *edition, struct part part, uint32_t type,
                            struct countdown *countdowns, int64_t *sums) {
    for (uint32_t page_end = part.end; page_end > part.first; page_end--) {
        const struct history_page *page = edition->pages.items[page_end - 1];
        const int64_t *values = history_page_values(page, type);
        for (uint32_t i = 0; i < page->count; i++) {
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

static void fill_type(void *context, size_t index) {
    const struct abridging *abridging = context;
    const struct edition *edition = abridging->edition;
    const uint32_t type = (uint32_t)index;
    if (abridging->only_type != NO_TYPE && abridging->only_type != type)
        return;
    const enum type_kind kind = type_kind_of(abridging->overview, type);
    int64_t *values = abridging->values[type] = allocate(abridging->rows.count, sizeof *values);
    int64_t *sums = allocate_zeroed(edition->row_count, sizeof *sums);
    struct countdown *countdowns = allocate_zeroed(edition->stack_count, sizeof *countdowns);
    for (size_t i = 0; i < abridging->parts.count; i++) {
        const struct part part = abridging->parts.items[i];
        if (kind == TYPE_CUMULATIVE && edition->pages.items[part.first]->is_running)
            add_last_counts(edition, part, type, countdowns, sums);
        else
            for (uint32_t at = kind == TYPE_LEVEL ? part.end - 1 : part.first; at < part.end; at++)
                add_page(edition->pages.items[at], type, sums);
        for (size_t sample = part.first_sample; sample < part.end_sample; sample++) {
            values[sample] = sums[abridging->rows.items[sample]];
            sums[abridging->rows.items[sample]] = 0;
        }
    }
    free(countdowns);
    free(sums);
}

static void add_parts(const struct abridging *abridging, struct builder *series) {
    const struct edition *edition = abridging->edition;
    const size_t type_count = abridging->overview->types.count;
    int64_t *values = allocate(type_count, sizeof *values);
    struct error cannot_happen; /* the sum of all the pages was checked as they were joined */
    for (size_t i = abridging->parts.count; i--;) {
        const struct part part = abridging->parts.items[i];
        for (size_t sample = part.first_sample; sample < part.end_sample; sample++) {
            const struct history_row *row = &edition->rows[abridging->rows.items[sample]];
            for (size_t type = 0; type < type_count; type++)
                values[type] = abridging->values[type] ? abridging->values[type][sample] : 0;
            builder_add_sample(series, row->node, row->labels,
                               edition->pages.items[part.end - 1]->time_ns, values, &cannot_happen);
        }
    }
    free(values);
}

static struct builder *begin_series(const struct profile *overview,
                                    const struct snapshot *snapshots) {
    struct builder *series = builder_with_tables_of(overview);
    builder_postpone_combining(series, SIZE_MAX);
    for (size_t i = 0; i < overview->snapshots.count; i++)
        builder_replace_snapshot(series, i, snapshots[i]);
    return series;
}

static struct builder *abridge(struct fuller_profile *fuller, const struct profile *overview,
                               const bool *ends_part, uint32_t only_type) {
    const struct edition *edition = (const struct edition *)fuller;
    struct abridging abridging = {edition, overview, only_type,
                                  .values =
                                      allocate_zeroed(overview->types.count, sizeof(int64_t *))};
    find_parts(&abridging, ends_part);
    list_rows(&abridging);
    pool_for_each(overview->types.count, fill_type, &abridging);
    /* Snapshots that are described as differenced already are left as they are. */
    struct builder *series = begin_series(
        overview, has_only_a_level(&abridging) ? overview->snapshots.items : edition->snapshots);
    add_parts(&abridging, series);
    for (size_t type = 0; type < overview->types.count; type++)
        free(abridging.values[type]);
    free(abridging.values);
    VECTOR_RELEASE(abridging.rows);
    VECTOR_RELEASE(abridging.parts);
    series_difference_like(series, overview);
    fuller->references++;
    builder_set_fuller(series, fuller);
    return series;
}

static struct builder *make_series(const struct fuller_profile *fuller,
                                   const struct profile *overview) {
    const struct edition *edition = (const struct edition *)fuller;
    struct builder *series = begin_series(overview, edition->snapshots);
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
    free(edition->rows);
    free(edition->snapshots);
    free(edition);
}

struct fuller_profile *edition_new(const struct history *history, const struct profile *sum,
                                   const uint32_t *nodes) {
    struct edition *edition = allocate(1, sizeof *edition);
    *edition = (struct edition){
        {make_series, abridge, free_edition, .references = 1},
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
        edition->fuller.sample_count += page->count;
    }
    return &edition->fuller;
}
