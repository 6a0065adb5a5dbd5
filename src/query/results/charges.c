#include "query/results/charges.h"

/* How a stack ends. */
struct ending {
    uint32_t row;    /* the last that is shown */
    uint32_t own;    /* the last of the user's, or 0 */
    uint32_t callee; /* the one after that, or 0 */
};

struct charging {
    struct filtered_run filtered;
    const uint8_t *origins;
    struct row_charges **rows; /* by worker */
    exit_vector *exits;        /* by slice */
};

static inline void end_below(const void *context, void *items, uint32_t slot, uint32_t parent_slot,
                             uint32_t node) {
    const struct charging *charging = context;
    struct ending *endings = items;
    const struct ending above = endings[parent_slot];
    const uint32_t row = filtered_run_row(&charging->filtered, node);
    /* Masks, as branches here cannot be predicted. */
    const uint32_t if_own = -(uint32_t)(charging->origins[row] == ORIGIN_OWN);
    endings[slot] =
        (struct ending){row | (above.row & -(uint32_t)!row), (row & if_own) | (above.own & ~if_own),
                        (above.callee | (row & -(uint32_t)!above.callee)) & ~if_own};
}

static inline void add_charge(struct charge *sum, struct charge more) {
    sum->total += more.total;
    sum->size += more.size;
    if (more.heaviest > sum->heaviest ||
        (more.heaviest == sum->heaviest && more.entry < sum->entry))
        *sum = (struct charge){sum->total, sum->size, more.heaviest, more.segment, more.entry};
}

static inline void charge_entry(const uint8_t *origins, struct ending ending, struct charge charge,
                                struct row_charges *rows, exit_vector *exits) {
    const uint8_t origin = origins[ending.row];
    add_charge(&rows[ending.row].self, charge);
    if (!ending.own || !ending.callee || origin == ORIGIN_COUNT)
        return;
    add_charge(&rows[ending.own].outside, charge);
    rows[ending.own].outside_by_origin[origin] += charge.size;
    if (exits->count && VECTOR_LAST(*exits).row == ending.own &&
        VECTOR_LAST(*exits).callee == ending.callee)
        VECTOR_LAST(*exits).size += charge.size;
    else
        VECTOR_PUSH(*exits, (struct exit){ending.own, ending.callee, charge.size});
}

static const struct ending *find_endings(const struct charging *charging,
                                         struct tree_slice *slice) {
    struct ending *endings = tree_slice_scratch(slice, sizeof *endings);
    endings[0] = (struct ending){0};
    tree_slice_carry_down(slice, endings, charging, end_below);
    return endings + slice->ancestors.count;
}

static void charge_slice(void *context, struct tree_slice *slice) {
    const struct charging charging = *(const struct charging *)context;
    const struct filtered_run *filtered = &charging.filtered;
    struct row_charges *rows = charging.rows[slice->worker];
    const struct ending *endings = NULL;
    exit_vector exits = {0};
    for (uint32_t i = 0; i < filtered->segments.count; i++) {
        const struct segment part =
            filtered_run_slice(filtered, filtered->segments.items[i], slice);
        if (part.first < part.end && !endings)
            endings = find_endings(&charging, slice);
        for (uint32_t entry = part.first; entry < part.end; entry++) {
            const int64_t size = filtered->sizes[entry + 1] - filtered->sizes[entry];
            charge_entry(charging.origins, endings[filtered->entries[entry].key - slice->first],
                         (struct charge){filtered_run_value(filtered, entry), size, size, i, entry},
                         rows, &exits);
        }
    }
    charging.exits[slice->index] = exits;
}

static void add_rows(struct row_charges *sums, const struct row_charges *more, uint32_t count) {
    for (uint32_t row = 0; row < count; row++) {
        add_charge(&sums[row].self, more[row].self);
        add_charge(&sums[row].outside, more[row].outside);
        for (size_t origin = 0; origin < ORIGIN_COUNT; origin++)
            sums[row].outside_by_origin[origin] += more[row].outside_by_origin[origin];
    }
}

struct row_charges *charges_new(const struct filtered_run *filtered, const uint8_t *origins,
                                uint32_t row_count, exit_vector *exits) {
    struct tree_pass pass = filtered_run_pass(filtered, filtered->segments.count, row_count);
    const size_t slice_count = tree_most_slices(&filtered->tree);
    struct charging charging = {*filtered, origins,
                                allocate(pass.workers, sizeof(struct row_charges *)),
                                allocate_zeroed(slice_count, sizeof(exit_vector))};
    for (size_t worker = 0; worker < pass.workers; worker++)
        charging.rows[worker] = allocate_zeroed(row_count, sizeof(struct row_charges));
    pass.visit = charge_slice;
    pass.context = &charging;
    tree_pass_run(&filtered->tree, pass);
    for (size_t i = 0; i < slice_count; i++) {
        for (size_t j = 0; j < charging.exits[i].count; j++)
            VECTOR_PUSH(*exits, charging.exits[i].items[j]);
        VECTOR_RELEASE(charging.exits[i]);
    }
    struct row_charges *rows = charging.rows[0];
    for (size_t worker = 1; worker < pass.workers; worker++) {
        add_rows(rows, charging.rows[worker], row_count);
        free(charging.rows[worker]);
    }
    free(charging.rows);
    free(charging.exits);
    return rows;
}
