#include "query/results/charges.h"

#include "base/pool.h"

/* Each part has charges of its own, so there are few. */
enum { MOST_PARTS = 8, LEAST_PART_ENTRIES = 1 << 15, FETCH_AHEAD = 16 };
#define IS_INSIDE (UINT32_C(1) << 31)

struct part {
    struct row_charges *rows;
    exit_vector exits;
};

struct charging {
    const struct filtered_run *filtered;
    const uint8_t *origins;
    uint32_t row_count;
    /* By node. For a stack that ends outside the user's code, the callee through which it last
     * left, or 0 if it never was in it. Else IS_INSIDE. */
    uint32_t *anchors;
    uint32_t *visible_rows; /* by node; NULL if none is hidden */
    size_t part_count;
    struct part parts[MOST_PARTS];
};

static void find_anchors(void *context, uint32_t first, uint32_t end) {
    const struct charging *charging = context;
    const struct filtered_run filtered = *charging->filtered;
    const uint8_t *origins = charging->origins;
    uint32_t *anchors = charging->anchors;
    uint32_t *visible_rows = charging->visible_rows;
    for (uint32_t node = first; node < end; node++) {
        const uint32_t row = filtered_run_row(&filtered, node);
        const uint32_t parent = filtered.tree.nodes[node].parent;
        const uint32_t outside = anchors[parent] == IS_INSIDE && row ? node : anchors[parent];
        anchors[node] = origins[row] == ORIGIN_OWN ? IS_INSIDE : outside;
        if (visible_rows)
            visible_rows[node] = row ? row : visible_rows[parent];
    }
}

static uint32_t visible_row(const struct charging *charging, uint32_t node) {
    return charging->visible_rows ? charging->visible_rows[node]
                                  : filtered_run_row(charging->filtered, node);
}

static void add_charge(struct charge *sum, struct charge more) {
    const struct charge heavier = more.heaviest > sum->heaviest ? more : *sum;
    *sum = (struct charge){sum->total + more.total, sum->size + more.size, heavier.heaviest,
                           heavier.segment, heavier.entry};
}

static void charge_node(const struct charging *charging, struct part *part, uint32_t node,
                        struct charge charge) {
    const uint32_t row = visible_row(charging, node);
    const uint8_t origin = charging->origins[row];
    add_charge(&part->rows[row].self, charge);
    if (origin == ORIGIN_OWN || origin == ORIGIN_COUNT || !charging->anchors[node])
        return;
    const uint32_t anchor = charging->anchors[node];
    const struct exit exit = {visible_row(charging, charging->filtered->tree.nodes[anchor].parent),
                              filtered_run_row(charging->filtered, anchor), charge.size};
    add_charge(&part->rows[exit.row].outside, charge);
    part->rows[exit.row].outside_by_origin[origin] += charge.size;
    if (part->exits.count && VECTOR_LAST(part->exits).row == exit.row &&
        VECTOR_LAST(part->exits).callee == exit.callee)
        VECTOR_LAST(part->exits).size += exit.size;
    else
        VECTOR_PUSH(part->exits, exit);
}

static void charge_range(const struct charging *charging, struct part *part, uint32_t segment,
                         uint32_t first, uint32_t end) {
    const struct filtered_run *filtered = charging->filtered;
    for (uint32_t entry = first; entry < end;) {
        const uint32_t node = filtered->entries[entry].key;
        /* The entries of a group lie far apart in the tree. */
        const uint32_t later = filtered->entries[MIN(entry + FETCH_AHEAD, end - 1)].key;
        __builtin_prefetch(&filtered->tree.nodes[later]);
        __builtin_prefetch(&charging->anchors[later]);
        struct charge charge = {0};
        for (; entry < end && filtered->entries[entry].key == node; entry++) {
            const int64_t size = filtered->sizes[entry + 1] - filtered->sizes[entry];
            add_charge(&charge, (struct charge){filtered_run_value(filtered, entry), size, size,
                                                segment, entry});
        }
        charge_node(charging, part, node, charge);
    }
}

static void charge_part(void *context, size_t index) {
    struct charging *charging = context;
    const struct filtered_run *filtered = charging->filtered;
    const uint32_t first = (uint32_t)(filtered->count * index / charging->part_count);
    const uint32_t end = (uint32_t)(filtered->count * (index + 1) / charging->part_count);
    struct part part = {.rows = allocate_zeroed(charging->row_count, sizeof *part.rows)};
    for (uint32_t i = 0; i < filtered->segments.count; i++)
        charge_range(charging, &part, i, MAX(first, filtered->segments.items[i].first),
                     MIN(end, filtered->segments.items[i].end));
    charging->parts[index] = part;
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
    const uint32_t node_count = filtered->tree.count;
    const size_t worth = filtered->count / MAX(LEAST_PART_ENTRIES, row_count);
    struct charging charging = {filtered,
                                origins,
                                row_count,
                                allocate(node_count, sizeof(uint32_t)),
                                filtered->states ? allocate(node_count, sizeof(uint32_t)) : NULL,
                                .part_count = MAX(MIN(MIN(pool_threads(), MOST_PARTS), worth), 1)};
    charging.anchors[0] = 0;
    if (charging.visible_rows)
        charging.visible_rows[0] = 0;
    preorder_tree_descend(&filtered->tree, find_anchors, &charging);
    pool_for_each(charging.part_count, charge_part, &charging);
    for (size_t i = 0; i < charging.part_count; i++) {
        struct part *part = &charging.parts[i];
        for (size_t j = 0; j < part->exits.count; j++)
            VECTOR_PUSH(*exits, part->exits.items[j]);
        VECTOR_RELEASE(part->exits);
        if (!i)
            continue;
        add_rows(charging.parts[0].rows, part->rows, row_count);
        free(part->rows);
    }
    free(charging.anchors);
    free(charging.visible_rows);
    return charging.parts[0].rows;
}
