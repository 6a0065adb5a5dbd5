#include "query/results/endings.h"

#include "base/favour.h"
#include "base/key_table.h"
#include "base/pool.h"

enum { LEAST_PART_ENTRIES = 1 << 15, FETCH_AHEAD = 64, FIRST_STEPS = 512, STEPS_AN_ENTRY = 4 };

/* Of a stack so far: its last shown row, the last of the user's and the one after that; or 0. */
struct tail {
    uint32_t row, own, callee;
};

/* An ending stands unless one of its rows has lost a frame. */
struct amending {
    const struct ending *of_sample; /* NULL if there are no earlier endings */
    const bool *row_is_stale, *exit_is_stale;
};

/* The workers take turns in numbering exits, from `first_exit` on. */
struct finding {
    struct filtered_run filtered;
    const uint8_t *origins;
    struct amending amending;
    size_t first_exit, workers;
    struct key_table *ids; /* by worker */
    struct endings *found; /* by worker */
    struct ending *of_sample;
};

/* A slice's rows are found first, so that their cache misses overlap. */
struct slice_rows {
    const uint32_t *rows; /* by slot */
    const uint8_t *origins;
};

static inline void end_below(const void *context, void *items, uint32_t slot, uint32_t parent_slot,
                             uint32_t node) {
    (void)node;
    const struct slice_rows *found = context;
    struct tail *tails = items;
    const struct tail above = tails[parent_slot];
    const uint32_t row = found->rows[slot];
    /* Masks, as branches here cannot be predicted. */
    const uint32_t if_own = -(uint32_t)(found->origins[row] == ORIGIN_OWN);
    tails[slot] =
        (struct tail){row | (above.row & -(uint32_t)!row), (row & if_own) | (above.own & ~if_own),
                      (above.callee | (row & -(uint32_t)!above.callee)) & ~if_own};
}

static uint32_t number(const struct finding *finding, size_t worker, struct exit exit) {
    if (!exit.own || !exit.callee || exit.origin == ORIGIN_COUNT)
        return 0;
    const uint64_t key = key_mix((uint64_t)exit.own << 32 | exit.callee) + exit.origin;
    uint32_t *id =
        key_table_claim(&finding->ids[worker], (struct key_entry){key, .check = exit.origin});
    if (*id == KEY_TABLE_NEW) {
        struct endings *found = &finding->found[worker];
        *id = (uint32_t)(finding->first_exit + found->exits.count * finding->workers + worker);
        VECTOR_PUSH(found->exits, exit);
    }
    return *id;
}

static const struct tail *find_tails(const struct finding *finding, struct tree_slice *slice) {
    struct tail *tails = tree_slice_scratch(slice, sizeof *tails + sizeof(uint32_t));
    uint32_t *rows = (uint32_t *)(tails + tree_slice_slot_count(slice));
    filtered_run_find_slice_rows(&finding->filtered, slice, rows);
    tails[0] = (struct tail){0};
    tree_slice_carry_down(slice, tails, &(struct slice_rows){rows, finding->origins}, end_below);
    return tails + slice->ancestors.count;
}

/* Where the user's code is near the ends of stacks, climbing to it is quicker than finding every
 * tail of the slice. Each entry allows a few more steps, and once they run out, all are found. */
struct tail_search {
    size_t steps_left;
    const struct tail *all;
};

static inline struct tail tail_at(const struct finding *finding, struct tree_slice *slice,
                                  struct tail_search *search, uint32_t end) {
    struct tail tail = {0};
    for (uint32_t node = end; !search->all; node = slice->nodes[node].parent) {
        const uint32_t row = filtered_run_row(&finding->filtered, node);
        tail.row = tail.row ? tail.row : row;
        if (!node || finding->origins[row] == ORIGIN_OWN)
            return (struct tail){tail.row, row, tail.callee};
        tail.callee = row ? row : tail.callee;
        if (!--search->steps_left)
            search->all = find_tails(finding, slice);
    }
    return search->all[end - slice->first];
}

static inline bool still_stands(const struct amending *amending, uint32_t sample) {
    return amending->of_sample && !(amending->row_is_stale[amending->of_sample[sample].row] |
                                    amending->exit_is_stale[amending->of_sample[sample].exit]);
}

static void find_endings_in(void *context, struct tree_slice *slice) {
    const struct finding finding = *(const struct finding *)context;
    const struct filtered_run *filtered = &finding.filtered;
    struct tail_search search = {.steps_left = FIRST_STEPS};
    struct exit last = {0};
    uint32_t id = 0;
    for (size_t i = 0; i < filtered->segments.count; i++) {
        const struct segment part =
            filtered_run_slice(filtered, filtered->segments.items[i], slice);
        for (uint32_t entry = part.first; entry < part.end; entry++) {
            const uint32_t sample = filtered->entries[entry].id;
            search.steps_left += STEPS_AN_ENTRY;
            if (still_stands(&finding.amending, sample)) {
                finding.of_sample[sample] = finding.amending.of_sample[sample];
                continue;
            }
            const struct tail tail =
                tail_at(&finding, slice, &search, filtered->entries[entry].key);
            const struct exit exit = {tail.own, tail.callee, finding.origins[tail.row]};
            if ((exit.own ^ last.own) | (exit.callee ^ last.callee) | (exit.origin ^ last.origin))
                id = number(&finding, slice->worker, last = exit);
            finding.of_sample[sample] = (struct ending){tail.row, id};
        }
    }
}

/* Adds to the exits that `endings` has. */
static struct endings find_endings(struct endings endings, const struct filtered_run *filtered,
                                   const uint8_t *origins, struct amending amending) {
    struct tree_pass pass = filtered_run_pass(filtered, filtered->segments.count, 0);
    endings.of_sample = pool_allocate(filtered->profile->samples.count, sizeof *endings.of_sample);
    struct finding finding = {*filtered,
                              origins,
                              amending,
                              endings.exits.count,
                              pass.workers,
                              allocate_zeroed(pass.workers, sizeof *finding.ids),
                              allocate_zeroed(pass.workers, sizeof *finding.found),
                              endings.of_sample};
    pass.visit = find_endings_in;
    pass.context = &finding;
    tree_pass_run(&filtered->tree, pass);
    size_t turns = 0;
    for (size_t worker = 0; worker < pass.workers; worker++)
        turns = MAX(turns, finding.found[worker].exits.count);
    if (turns * pass.workers > INT32_MAX)
        memory_exhausted();
    for (size_t i = 0; i < turns * pass.workers; i++) {
        const struct endings *found = &finding.found[i % pass.workers];
        VECTOR_PUSH(endings.exits, i / pass.workers < found->exits.count
                                       ? found->exits.items[i / pass.workers]
                                       : (struct exit){0});
    }
    for (size_t worker = 0; worker < pass.workers; worker++) {
        key_table_release(&finding.ids[worker]);
        endings_release(&finding.found[worker]);
    }
    free(finding.ids);
    free(finding.found);
    return endings;
}

struct endings endings_find(const struct filtered_run *filtered, const uint8_t *origins) {
    struct endings endings = {0};
    VECTOR_PUSH(endings.exits, (struct exit){0});
    return find_endings(endings, filtered, origins, (struct amending){0});
}

struct endings endings_amend(const struct endings *earlier, const struct filtered_run *filtered,
                             const uint8_t *origins, uint32_t row_count) {
    bool *row_is_stale = allocate_zeroed(row_count, sizeof *row_is_stale);
    bool *exit_is_stale = allocate_zeroed(earlier->exits.count, sizeof *exit_is_stale);
    for (uint32_t frame = 0; frame < filtered->profile->frames.count; frame++)
        if (filtered->hidden_frames[frame])
            row_is_stale[filtered->frame_rows[frame]] = true;
    for (size_t i = 1; i < earlier->exits.count; i++)
        exit_is_stale[i] = row_is_stale[earlier->exits.items[i].own] ||
                           row_is_stale[earlier->exits.items[i].callee];
    struct endings endings = {0};
    VECTOR_COPY(endings.exits, earlier->exits);
    endings = find_endings(endings, filtered, origins,
                           (struct amending){earlier->of_sample, row_is_stale, exit_is_stale});
    free(exit_is_stale);
    free(row_is_stale);
    return endings;
}

void endings_release(struct endings *endings) {
    VECTOR_RELEASE(endings->exits);
    free(endings->of_sample);
    endings->of_sample = NULL;
}

struct charging {
    const struct endings *endings;
    const struct filtered_run *filtered;
    size_t row_count, charge_count, part_count;
    struct charge **parts;
};

static inline void add_charge(struct charge *sum, struct charge later) {
    sum->total += later.total;
    sum->size += later.size;
    if (__builtin_expect(later.heaviest > sum->heaviest, false)) {
        sum->heaviest = later.heaviest;
        sum->entry = later.entry;
    }
}

static void charge_part(void *context, size_t part) {
    const struct charging *charging = context;
    const struct filtered_run filtered = *charging->filtered;
    const struct ending *of_sample = charging->endings->of_sample;
    const uint32_t end = (uint32_t)(filtered.count * (part + 1) / charging->part_count);
    struct charge *of_row = charging->parts[part] =
        allocate_zeroed(charging->charge_count, sizeof *of_row);
    struct charge *of_exit = of_row + charging->row_count;
    for (uint32_t entry = (uint32_t)(filtered.count * part / charging->part_count); entry < end;
         entry++) {
        favour_give_way_at(entry);
        __builtin_prefetch(&of_sample[filtered.entries[MIN(entry + FETCH_AHEAD, end - 1)].id]);
        __builtin_prefetch(
            &of_row[of_sample[filtered.entries[MIN(entry + FETCH_AHEAD / 4, end - 1)].id].row], 1);
        const struct ending ending = of_sample[filtered.entries[entry].id];
        const int64_t value = filtered_run_value(&filtered, entry);
        const struct charge charge = {value, magnitude(value), magnitude(value), entry};
        add_charge(&of_row[ending.row], charge);
        add_charge(&of_exit[ending.exit], charge);
    }
}

struct charge *endings_charge(const struct endings *endings, const struct filtered_run *filtered,
                              uint32_t row_count) {
    const size_t count = row_count + endings->exits.count;
    const size_t worth = filtered->count / MAX(LEAST_PART_ENTRIES, 2 * count);
    const size_t part_count = pool_parts(worth);
    struct charging charging = {endings, filtered,   row_count,
                                count,   part_count, allocate(part_count, sizeof(struct charge *))};
    pool_for_each(part_count, charge_part, &charging);
    struct charge *charges = charging.parts[0];
    for (size_t part = 1; part < part_count; part++) {
        for (size_t i = 0; i < count; i++)
            add_charge(&charges[i], charging.parts[part][i]);
        free(charging.parts[part]);
    }
    free(charging.parts);
    return charges;
}
