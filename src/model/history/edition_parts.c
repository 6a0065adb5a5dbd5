#include "model/history/edition_parts.h"

#include "base/pool.h"
#include "model/type_kind.h"

enum { FETCH_AHEAD = 256 };

struct dividing {
    const struct edition *edition;
    const struct profile *overview;
    uint32_t only_type;
    enum type_kind *kinds; /* by type */
    edition_part_vector parts;
    atomic_size_t next_part; /* to be summed */
};

/* One stack's running count, going back in time. */
struct countdown {
    int64_t room;      /* what later readings leave for the rest of this one */
    int64_t read;      /* of this one so far */
    uint32_t page_end; /* one past the page that this one is in; 0 before the first */
    bool is_last_in_part;
};

static bool is_wanted(const struct dividing *dividing, uint32_t type) {
    return dividing->only_type == NO_TYPE || dividing->only_type == type;
}

static bool starts_process(const struct dividing *dividing, uint32_t page) {
    return dividing->overview->snapshots.items[page].counting == COUNTING_RESTARTED;
}

static void find_parts(struct dividing *dividing, const bool *ends_part) {
    struct history_page *const *pages = dividing->edition->pages.items;
    const uint32_t count = (uint32_t)dividing->edition->pages.count;
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end < count && !starts_process(dividing, end) && !ends_part[end - 1] &&
            pages[end - 1]->is_running == pages[end]->is_running)
            continue;
        VECTOR_PUSH(dividing->parts, (struct edition_part){.first = first, .end = end});
        first = end;
    }
    uint32_t process_end = count;
    for (size_t i = dividing->parts.count; i--;) {
        struct edition_part *part = &dividing->parts.items[i];
        part->process_end = process_end;
        process_end = starts_process(dividing, part->first) ? part->first : process_end;
    }
}

/* The samples of a part's page that a type's values depend on. */
static struct history_choice choose_samples(const struct dividing *dividing,
                                            const struct edition_part *part, uint32_t page,
                                            enum type_kind kind) {
    const struct edition *edition = dividing->edition;
    const size_t *starts = edition->turn_starts + page;
    if (page + 1 < part->end && kind == TYPE_LEVEL)
        return (struct history_choice){0};
    if (page + 1 == part->end || kind == TYPE_DELTA || !edition->pages.items[page]->is_running)
        return (struct history_choice){NULL, edition->pages.items[page]->count};
    return (struct history_choice){starts[1] > *starts ? edition->turns.items + *starts : NULL,
                                   starts[1] - *starts};
}

/* Of the types that are wanted, the kind whose samples include those of the others. */
static enum type_kind find_widest_kind(const struct dividing *dividing) {
    enum type_kind widest = TYPE_LEVEL;
    for (uint32_t type = 0; type < dividing->overview->types.count; type++)
        if (is_wanted(dividing, type) && widest != TYPE_DELTA &&
            dividing->kinds[type] != TYPE_LEVEL)
            widest = dividing->kinds[type];
    return widest;
}

/* Where one level is all that is wanted, a stack that holds none of it needs no sample.
 * `listed_for` is by row, and has the end of the last part that listed it. */
static void list_rows(const struct dividing *dividing, struct edition_part *part,
                      uint32_t *listed_for) {
    const enum type_kind kind = find_widest_kind(dividing);
    const bool is_one_level = dividing->only_type != NO_TYPE && kind == TYPE_LEVEL;
    const uint32_t end = part->end;
    for (uint32_t at = part->first; at < end; at++) {
        const struct history_page *page = dividing->edition->pages.items[at];
        const int64_t *levels =
            is_one_level ? history_page_values(page, dividing->only_type) : NULL;
        const struct history_choice choice = choose_samples(dividing, part, at, kind);
        VECTOR_RESERVE(part->readings, choice.count);
        for (size_t i = 0; i < choice.count; i++) {
            const uint32_t sample = history_chosen(choice, i);
            const uint32_t row = page->rows[sample];
            if (listed_for[row] == end || (levels && !levels[sample]))
                continue;
            listed_for[row] = end;
            const uint32_t index = (uint32_t)part->readings.count;
            VECTOR_PUSH(part->readings,
                        (struct reading){index, dividing->edition->rows[row].stack, row});
        }
    }
}

static void add_page(const struct history_page *page, uint32_t type, int64_t *sums) {
    const int64_t *values = history_page_values(page, type);
    const uint32_t *rows = page->rows;
    for (uint32_t i = 0, count = page->count; i < count; i++) {
        __builtin_prefetch(values + MIN(i + FETCH_AHEAD, count - 1));
        sums[rows[i]] += values[i];
    }
}

/* `sums` are by row, and are left at zero. */
static void take_sums(struct edition_part *part, uint32_t type, int64_t *sums) {
    int64_t *values = part->values[type] = allocate(part->readings.count, sizeof *values);
    for (size_t i = 0; i < part->readings.count; i++) {
        values[i] = sums[part->readings.items[i].sized_stack];
        sums[part->readings.items[i].sized_stack] = 0;
    }
}

static bool has_running_counts(const struct dividing *dividing, const struct edition_part *part,
                               uint32_t type) {
    return dividing->kinds[type] == TYPE_CUMULATIVE &&
           dividing->edition->pages.items[part->first]->is_running;
}

/* All but running counts, which depend on other parts. */
static void sum_parts(void *context, size_t worker) {
    (void)worker;
    struct dividing *dividing = context;
    const struct edition *edition = dividing->edition;
    uint32_t *listed_for = allocate_zeroed(edition->row_count, sizeof *listed_for);
    int64_t *sums = allocate_zeroed(edition->row_count, sizeof *sums);
    for (size_t i = dividing->next_part++; i < dividing->parts.count; i = dividing->next_part++) {
        struct edition_part *part = &dividing->parts.items[i];
        list_rows(dividing, part, listed_for);
        part->values = allocate_zeroed(dividing->overview->types.count, sizeof *part->values);
        for (uint32_t type = 0; type < dividing->overview->types.count; type++) {
            if (!is_wanted(dividing, type) || has_running_counts(dividing, part, type))
                continue;
            const uint32_t first =
                dividing->kinds[type] == TYPE_LEVEL ? part->end - 1 : part->first;
            for (uint32_t at = first; at < part->end; at++)
                add_page(edition->pages.items[at], type, sums);
            take_sums(part, type, sums);
        }
    }
    free(sums);
    free(listed_for);
}

/* Each stack's last reading in the part. It is lowered to later ones, so that the differences add
 * up to the last. */
static void add_last_counts(const struct dividing *dividing, const struct edition_part *part,
                            uint32_t type, struct countdown *countdowns, int64_t *sums) {
    const struct edition *edition = dividing->edition;
    for (uint32_t page_end = part->end; page_end > part->first; page_end--) {
        const struct history_page *page = edition->pages.items[page_end - 1];
        const int64_t *values = history_page_values(page, type);
        const struct history_choice choice =
            choose_samples(dividing, part, page_end - 1, TYPE_CUMULATIVE);
        for (size_t chosen = 0; chosen < choice.count; chosen++) {
            const uint32_t i = history_chosen(choice, chosen);
            struct countdown *stored = &countdowns[edition->rows[page->rows[i]].stack];
            struct countdown count = *stored;
            const bool is_last = !count.page_end || count.page_end > part->process_end;
            if (count.page_end != page_end)
                count = (struct countdown){is_last ? INT64_MAX : count.read, 0, page_end,
                                           is_last || count.page_end > part->end};
            const int64_t value = MIN(values[i], count.room);
            *stored = (struct countdown){count.room - value, count.read + value, page_end,
                                         count.is_last_in_part};
            if (count.is_last_in_part)
                sums[page->rows[i]] += value;
        }
    }
}

/* The latest part comes first, as its counts limit the earlier ones. */
static void find_counts(const struct dividing *dividing, uint32_t type) {
    const struct edition *edition = dividing->edition;
    int64_t *sums = allocate_zeroed(edition->row_count, sizeof *sums);
    struct countdown *countdowns = allocate_zeroed(edition->stack_count, sizeof *countdowns);
    for (size_t i = dividing->parts.count; i--;) {
        struct edition_part *part = &dividing->parts.items[i];
        if (!has_running_counts(dividing, part, type))
            continue;
        add_last_counts(dividing, part, type, countdowns, sums);
        take_sums(part, type, sums);
    }
    free(countdowns);
    free(sums);
}

static struct readings readings_of(const struct edition_part *part, uint32_t type) {
    const struct reading *first = part->readings.items;
    return (struct readings){first, first ? first + part->readings.count : NULL,
                             part->values[type]};
}

static void difference_counts(const struct dividing *dividing, uint32_t type) {
    const struct edition *edition = dividing->edition;
    const struct edition_part *parts = dividing->parts.items;
    struct reading_tallies tallies = reading_tallies_new(edition->stack_count, edition->row_count);
    for (size_t first = 0, end = 1; first < dividing->parts.count; end++) {
        reading_tallies_clear(&tallies, readings_of(&parts[end - 1], type));
        if (parts[end - 1].end != parts[first].process_end)
            continue;
        for (; first < end; first++)
            if (has_running_counts(dividing, &parts[first], type))
                readings_subtract_earlier(readings_of(&parts[first], type),
                                          parts[first].values[type], &tallies);
    }
    reading_tallies_release(&tallies);
}

static void add_running_counts(void *context, size_t type) {
    const struct dividing *dividing = context;
    if (!is_wanted(dividing, (uint32_t)type) || dividing->kinds[type] != TYPE_CUMULATIVE)
        return;
    find_counts(dividing, (uint32_t)type);
    difference_counts(dividing, (uint32_t)type);
}

void edition_parts_find(edition_part_vector *parts, const struct edition *edition,
                        const struct profile *overview, const bool *ends_part, uint32_t only_type,
                        struct task *once_listed) {
    struct dividing dividing = {edition, overview, only_type, .kinds = type_kinds_new(overview)};
    find_parts(&dividing, ends_part);
    pool_for_each(pool_parts(dividing.parts.count), sum_parts, &dividing);
    *parts = dividing.parts;
    task_start(once_listed);
    pool_for_each(overview->types.count, add_running_counts, &dividing);
    free(dividing.kinds);
}

void edition_parts_release(edition_part_vector *parts, size_t type_count) {
    for (size_t i = 0; i < parts->count; i++) {
        for (size_t type = 0; type < type_count; type++)
            free(parts->items[i].values[type]);
        free(parts->items[i].values);
        VECTOR_RELEASE(parts->items[i].readings);
    }
    VECTOR_RELEASE(*parts);
}
