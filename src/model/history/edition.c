#include "model/history/edition.h"

#include "model/history/edition_state.h"
#include "model/type_kind.h"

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
        {make_series, edition_abridge, free_edition, .references = 1},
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
