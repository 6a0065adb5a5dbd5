#include "model/history/overview.h"

#include "model/history/edition.h"
#include "model/series.h"
#include "model/type_kind.h"

struct summing {
    const struct history *history;
    enum type_kind *kinds; /* by type */
    int64_t *values;       /* by row, then by type */
    uint32_t *read_at;     /* by stack: the place of the last page that has it, plus one */
    bool *is_used;         /* by row */
};

/* A process's running counts end at the last reading of each stack. `process_end` is the place
 * after its last page. */
static void add_last_counts(const struct summing *summing, uint32_t place,
                            struct history_choice choice, uint32_t process_end) {
    const struct history_page *page = summing->history->entries.items[place].page;
    for (size_t i = 0; i < choice.count; i++) {
        const uint32_t sample = history_chosen(choice, i);
        const uint32_t row = page->rows[sample];
        uint32_t *read_at = &summing->read_at[summing->history->rows.items[row].stack];
        if (*read_at > place + 1 && *read_at <= process_end)
            continue;
        *read_at = place + 1;
        summing->is_used[row] = true;
        for (uint32_t type = 0; type < page->type_count; type++)
            if (summing->kinds[type] == TYPE_CUMULATIVE)
                summing->values[(size_t)row * page->type_count + type] +=
                    history_page_values(page, type)[sample];
    }
}

static void add_levels(const struct summing *summing, const struct history_page *page) {
    for (uint32_t type = 0; type < page->type_count; type++)
        for (uint32_t i = 0; summing->kinds[type] == TYPE_LEVEL && i < page->count; i++) {
            summing->values[(size_t)page->rows[i] * page->type_count + type] +=
                history_page_values(page, type)[i];
            summing->is_used[page->rows[i]] = true;
        }
}

static void add_running_counts(const struct summing *summing) {
    const uint32_t count = (uint32_t)summing->history->entries.count;
    bool ends_process = true;
    for (uint32_t place = count, process_end = count; place--;) {
        const struct history_entry *entry = &summing->history->entries.items[place];
        const struct history_page *page = entry->page;
        if (!page->is_running)
            continue;
        const struct history_choice all = {NULL, page->count};
        const struct history_choice leaving = {entry->leaving.items, entry->leaving.count};
        add_last_counts(summing, place, ends_process ? all : leaving, process_end);
        ends_process = entry->starts_process;
        process_end = entry->starts_process ? place : process_end;
    }
}

static void add_samples(struct builder *overview, const struct history *history,
                        const struct profile *sum, const uint32_t *nodes) {
    const size_t count = history->rows.count;
    const struct summing summing = {
        history, type_kinds_new(sum),
        memory_copy(history->sums.items, history->sums.count, sizeof(int64_t)),
        allocate_zeroed(history->stack_count, sizeof(uint32_t)),
        allocate_zeroed(count, sizeof(bool))};
    add_levels(&summing, VECTOR_LAST(history->entries).page);
    add_running_counts(&summing);
    struct error cannot_happen;
    for (size_t i = 0; i < count; i++)
        if (summing.is_used[i] || history->sum_counts.items[i])
            builder_add_sample(overview, nodes[i], history->rows.items[i].labels,
                               VECTOR_LAST(sum->snapshots).time_ns,
                               summing.values + i * sum->types.count, &cannot_happen);
    free(summing.kinds);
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
