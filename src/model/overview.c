#include "model/overview.h"

#include "model/edition.h"
#include "model/series.h"
#include "model/type_kind.h"

struct summing {
    const struct history *history;
    const struct profile *sum;
    int64_t *values;         /* by row, then by type */
    uint32_t *read_at;       /* by stack: the place of the last page that has it, plus one */
    bool *is_used;           /* by row */
    id_vector added, latest; /* the types that a page adds, and those that it only reads */
};

/* A process's running counts end at the last reading of each stack. `process_end` is the place
 * after its last page. */
static void sum_page(const struct summing *summing, uint32_t place, uint32_t process_end) {
    const struct history_page *page = summing->history->entries.items[place].page;
    const struct history_row *rows = summing->history->rows.items;
    const size_t stride = page->type_count;
    for (uint32_t i = 0; i < page->count; i++) {
        const uint32_t row = page->rows[i];
        uint32_t *read_at = &summing->read_at[rows[row].stack];
        summing->is_used[row] = true;
        if (!summing->latest.count || (*read_at > place + 1 && *read_at <= process_end))
            continue;
        *read_at = place + 1;
        for (size_t j = 0; j < summing->latest.count; j++)
            summing->values[row * stride + summing->latest.items[j]] +=
                history_page_values(page, summing->latest.items[j])[i];
    }
    for (size_t j = 0; j < summing->added.count; j++) {
        const int64_t *values = history_page_values(page, summing->added.items[j]);
        int64_t *sums = summing->values + summing->added.items[j];
        for (uint32_t i = 0; i < page->count; i++)
            sums[page->rows[i] * stride] += values[i];
    }
}

static void sum_pages(struct summing *summing) {
    const struct history *history = summing->history;
    enum type_kind *kinds = allocate(summing->sum->types.count, sizeof *kinds);
    for (uint32_t type = 0; type < summing->sum->types.count; type++)
        kinds[type] = type_kind_of(summing->sum, type);
    const uint32_t count = (uint32_t)history->entries.count;
    bool *is_steady = history_find_steady(history);
    bool has_last_counts = false; /* of the process at hand */
    for (uint32_t place = count, process_end = count; place--;) {
        const struct history_entry *entry = &history->entries.items[place];
        summing->added.count = summing->latest.count = 0;
        for (uint32_t type = 0; type < entry->page->type_count; type++) {
            const bool is_running = kinds[type] == TYPE_CUMULATIVE && entry->page->is_running;
            if (is_running && !has_last_counts)
                VECTOR_PUSH(summing->latest, type);
            if (!is_running && (kinds[type] != TYPE_LEVEL || place + 1 == count))
                VECTOR_PUSH(summing->added, type);
        }
        if (summing->added.count || summing->latest.count)
            sum_page(summing, place, process_end);
        has_last_counts = (has_last_counts || is_steady[place]) && !entry->starts_process;
        process_end = entry->starts_process ? place : process_end;
    }
    free(is_steady);
    VECTOR_RELEASE(summing->added);
    VECTOR_RELEASE(summing->latest);
    free(kinds);
}

static void add_samples(struct builder *overview, const struct history *history,
                        const struct profile *sum, const uint32_t *nodes) {
    const size_t count = history->rows.count;
    struct summing summing = {history, sum,
                              allocate_zeroed(count * sum->types.count, sizeof(int64_t)),
                              allocate_zeroed(history->stack_count, sizeof(uint32_t)),
                              .is_used = allocate_zeroed(count, sizeof(bool))};
    sum_pages(&summing);
    struct error cannot_happen;
    for (size_t i = 0; i < count; i++)
        if (summing.is_used[i])
            builder_add_sample(overview, nodes[i], history->rows.items[i].labels,
                               VECTOR_LAST(sum->snapshots).time_ns,
                               summing.values + i * sum->types.count, &cannot_happen);
    free(summing.values);
    free(summing.read_at);
    free(summing.is_used);
}

static void add_remarks(struct builder *overview, const struct history_page *page) {
    builder_add_up_metadata(overview, &page->meta);
    for (size_t i = 0; i < page->notes.count; i++)
        builder_note(overview, page->notes.items[i].kind, "%s",
                     builder_text(overview, page->notes.items[i].text));
}

struct builder *overview_new(const struct history *history, const struct profile *sum) {
    struct builder *overview = builder_with_tables_of(sum);
    VECTOR(bool) restarts = {0};
    for (size_t i = 0; i < history->entries.count; i++) {
        const struct history_entry entry = history->entries.items[i];
        if (entry.page->is_running)
            VECTOR_PUSH(restarts, entry.starts_process);
        add_remarks(overview, entry.page);
    }
    uint32_t *nodes = allocate(history->rows.count, sizeof *nodes);
    for (size_t i = 0; i < history->rows.count; i++)
        nodes[i] = history->rows.items[i].node;
    builder_order_nodes_of(overview, nodes, history->rows.count);
    add_samples(overview, history, sum, nodes);
    series_describe(overview, restarts.items);
    builder_set_fuller(overview, edition_new(history, sum, nodes));
    free(nodes);
    VECTOR_RELEASE(restarts);
    return overview;
}
