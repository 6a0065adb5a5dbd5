#include "model/history/history.h"

#include "model/readings.h"
#include "model/type_kind.h"

void history_page_release(struct history_page *page) {
    if (--page->references)
        return;
    free(page->name);
    free(page->rows);
    free(page->values);
    free(page->weights);
    VECTOR_RELEASE(page->notes);
    free(page);
}

static void release_entry(struct history_entry *entry) {
    history_page_release(entry->page);
    VECTOR_RELEASE(entry->low);
    VECTOR_RELEASE(entry->leaving);
}

void history_release(struct history *history) {
    for (size_t i = 0; i < history->entries.count; i++)
        release_entry(&history->entries.items[i]);
    VECTOR_RELEASE(history->entries);
    VECTOR_RELEASE(history->rows);
    VECTOR_RELEASE(history->sums);
    VECTOR_RELEASE(history->sum_counts);
    key_table_release(&history->row_ids);
    key_table_release(&history->stack_ids);
    intern_release(&history->sizeless_sets);
    VECTOR_RELEASE(history->sizeless);
    VECTOR_RELEASE(history->types);
    *history = (struct history){0};
}

static uint32_t find_row(struct history *history, uint32_t node, uint32_t labels) {
    uint32_t *row = key_table_pair(&history->row_ids, node, labels);
    if (*row != KEY_TABLE_NEW)
        return *row;
    uint32_t *stack = key_table_pair(&history->stack_ids, node, history->sizeless.items[labels]);
    if (*stack == KEY_TABLE_NEW)
        *stack = history->stack_count++;
    VECTOR_PUSH(history->rows, (struct history_row){node, labels, *stack});
    VECTOR_PUSH(history->sum_counts, 0);
    for (size_t type = 0; type < history->types.count; type++)
        VECTOR_PUSH(history->sums, 0);
    return *row = (uint32_t)history->rows.count - 1;
}

static bool keeps_types(struct history *history, const struct profile *sum) {
    const bool is_first = !history->types.count;
    bool is_same = is_first || history->types.count == sum->types.count;
    for (size_t i = 0; is_same && i < sum->types.count; i++) {
        const struct sample_type type = sum->types.items[i];
        if (is_first)
            VECTOR_PUSH(history->types, type);
        is_same = type.unit == history->types.items[i].unit &&
                  type.is_gauge == history->types.items[i].is_gauge &&
                  type.places == history->types.items[i].places;
    }
    return is_same;
}

static void fill_page(struct history *history, const struct profile *sum,
                      struct history_page *page) {
    const struct samples *samples = &sum->samples;
    for (size_t set = history->sizeless.count; set < intern_count(&sum->label_sets); set++)
        VECTOR_PUSH(history->sizeless,
                    readings_sizeless_labels(sum, (uint32_t)set, &history->sizeless_sets));
    page->count = (uint32_t)samples->count;
    page->type_count = (uint32_t)sum->types.count;
    page->rows = allocate(page->count, sizeof *page->rows);
    page->values = allocate((size_t)page->count * page->type_count, sizeof *page->values);
    int64_t signs = 0;
    for (uint32_t i = 0; i < page->count; i++) {
        page->rows[i] = find_row(history, samples->node[i], samples->labels[i]);
        for (uint32_t type = 0; type < page->type_count; type++)
            signs |= page->values[(size_t)type * page->count + i] = profile_values(sum, type)[i];
    }
    history->is_spoilt |= signs < 0;
    page->weights = allocate_zeroed(page->type_count, sizeof *page->weights);
    for (uint32_t type = 0; type < page->type_count; type++)
        if (sum->types.items[type].counted_by != NO_TYPE)
            page->weights[type] = profile_weight_sums(sum, type);
    for (size_t i = 0; i < sum->notes.count; i++)
        VECTOR_PUSH(page->notes, sum->notes.items[i]);
}

/* `sign` is -1 to take it out again. */
static void add_to_sums(struct history *history, const struct profile *sum,
                        const struct history_page *page, int sign) {
    for (uint32_t type = 0; type < page->type_count; type++) {
        const enum type_kind kind = type_kind_of(sum, type);
        if (kind == TYPE_LEVEL || (kind == TYPE_CUMULATIVE && page->is_running))
            continue;
        const int64_t *values = history_page_values(page, type);
        for (uint32_t i = 0; i < page->count; i++) {
            history->sums.items[(size_t)page->rows[i] * page->type_count + type] +=
                sign * values[i];
            history->sum_counts.items[page->rows[i]] += (uint32_t)sign;
        }
    }
}

static struct reading *list_readings(const struct history *history,
                                     const struct history_page *page) {
    struct reading *readings = allocate(page->count, sizeof *readings);
    for (uint32_t i = 0; i < page->count; i++)
        readings[i] = (struct reading){i, history->rows.items[page->rows[i]].stack, page->rows[i]};
    return readings;
}

static void list_marked(const bool *is_marked, uint32_t count, id_vector *samples) {
    for (uint32_t i = 0; i < count; i++)
        if (is_marked[i])
            VECTOR_PUSH(*samples, i);
}

static void compare_counts(const struct history *history, const struct profile *sum,
                           struct history_entry *before, struct history_entry *after) {
    struct reading *earlier = list_readings(history, before->page);
    struct reading *later = list_readings(history, after->page);
    bool *is_leaving = allocate_zeroed(before->page->count, sizeof *is_leaving);
    bool *is_low = allocate_zeroed(after->page->count, sizeof *is_low);
    int64_t *old = allocate(history->stack_count, sizeof *old);
    int64_t *new = allocate(history->stack_count, sizeof *new);
    for (uint32_t type = 0; !after->starts_process && type < sum->types.count; type++) {
        const struct readings was = {earlier, earlier + before->page->count,
                                     history_page_values(before->page, type)};
        const struct readings is = {later, later + after->page->count,
                                    history_page_values(after->page, type)};
        after->starts_process = type_kind_of(sum, type) == TYPE_CUMULATIVE &&
                                readings_mark_turns(was, is, old, new, is_leaving, is_low) &&
                                readings_can_show_restart(sum, type) &&
                                readings_have_fallen(was, is, old, new);
    }
    if (!after->starts_process) {
        list_marked(is_leaving, before->page->count, &before->leaving);
        list_marked(is_low, after->page->count, &after->low);
    }
    free(new);
    free(old);
    free(is_low);
    free(is_leaving);
    free(later);
    free(earlier);
}

/* The running pages on either side of the start of `place` may not have been neighbours so far. */
static void compare_neighbours(struct history *history, const struct profile *sum, size_t place) {
    struct history_entry *entries = history->entries.items;
    size_t after = place;
    while (after < history->entries.count && !entries[after].page->is_running)
        after++;
    while (place && !entries[place - 1].page->is_running)
        place--;
    if (place)
        VECTOR_RELEASE(entries[place - 1].leaving);
    if (after == history->entries.count)
        return;
    entries[after].starts_process = false;
    VECTOR_RELEASE(entries[after].low);
    if (place)
        compare_counts(history, sum, &entries[place - 1], &entries[after]);
}

static size_t find_snapshot(const struct profile *sum, int64_t time_ns) {
    size_t index = 0;
    while (index < sum->snapshots.count && sum->snapshots.items[index].time_ns != time_ns)
        index++;
    return index;
}

void history_take(struct history *history, struct builder *sum, const char *name, int64_t time_ns) {
    const struct profile *profile = builder_profile(sum);
    const size_t snapshot = find_snapshot(profile, time_ns);
    const bool has_snapshot = profile->snapshots.count > history->snapshot_count;
    history->is_spoilt |= profile->calls.count || !keeps_types(history, profile) ||
                          profile->snapshots.count > history->snapshot_count + 1 ||
                          (has_snapshot && (snapshot == profile->snapshots.count ||
                                            profile->snapshots.items[snapshot].is_peak));
    if (history->is_spoilt)
        return;
    struct history_page *page = allocate(1, sizeof *page);
    *page = (struct history_page){.name = string_copy(name),
                                  .time_ns = has_snapshot ? time_ns : NO_TIME,
                                  .is_running =
                                      has_snapshot && profile->snapshots.items[snapshot].counting ==
                                                          COUNTING_RUNNING,
                                  .meta = profile->meta,
                                  .references = 1};
    fill_page(history, profile, page);
    builder_keep_only_tables(sum);
    if (!history->is_spoilt)
        add_to_sums(history, profile, page, 1);
    history->snapshot_count = profile->snapshots.count;

    size_t place = history->entries.count;
    VECTOR_PUSH(history->entries, (struct history_entry){0});
    for (; place && history->entries.items[place - 1].page->time_ns > page->time_ns; place--)
        history->entries.items[place] = history->entries.items[place - 1];
    history->entries.items[place] = (struct history_entry){.page = page};
    if (!page->is_running)
        return;
    compare_neighbours(history, profile, place);
    compare_neighbours(history, profile, place + 1);
}

const struct history_page *history_find(const struct history *history, const char *name) {
    for (size_t i = 0; i < history->entries.count; i++)
        if (strcmp(history->entries.items[i].page->name, name) == 0)
            return history->entries.items[i].page;
    return NULL;
}

void history_remove(struct history *history, struct builder *sum, const struct history_page *page) {
    struct history_entry *entries = history->entries.items;
    size_t place = 0;
    while (entries[place].page != page)
        place++;
    if (!history->is_spoilt)
        add_to_sums(history, builder_profile(sum), page, -1);
    if (page->time_ns != NO_TIME) {
        builder_remove_snapshot(sum, find_snapshot(builder_profile(sum), page->time_ns));
        history->snapshot_count--;
    }
    release_entry(&entries[place]);
    memmove(entries + place, entries + place + 1,
            (--history->entries.count - place) * sizeof *entries);
    compare_neighbours(history, builder_profile(sum), place);
}
