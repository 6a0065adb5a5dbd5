#include "query/compare/ledger.h"

#include "query/walk.h"

#include <math.h>

enum role {
    ROLE_OWN = 1,
    ROLE_TRANSPARENT = 2,
    ROLE_COLLECTS = 4,
    ROLE_ALLOCATES = 8,
    ROLE_INTERRUPTS = 16,
    ROLE_WATCHED = 32
};
enum { PARTS_OF_A_ROW = 3 };
/* Pairs of functions can be as many as the nodes, so they are followed only among the functions
 * whose totals changed most. */
enum { MOST_WATCHED = 512 };

/* What a stack is, as far as it has been read from the root. */
struct reading {
    uint32_t owner, callee; /* the latter is the first frame after the owner, or 0 */
    uint32_t total, call;   /* the parts that the last step opened, or 0 */
    int roles;              /* of all frames; of allocators, only since the owner */
};

struct pass {
    struct ledger *ledger;
    struct walk walk;
    VECTOR(struct reading) readings; /* after 0, 1, 2... steps */
    int64_t sum;                     /* of what has been posted */
};

static uint32_t part_of_row(enum part_kind kind, uint32_t row) {
    return 1 + row * PARTS_OF_A_ROW + (kind == PART_TOTAL ? 0 : kind == PART_OWNED ? 1 : 2);
}

const struct part *ledger_part(const struct ledger *ledger, enum part_kind kind, uint32_t row) {
    return &ledger->parts.items[part_of_row(kind, row)];
}

bool ledger_is_transparent(const struct ledger *ledger, uint32_t row) {
    return ledger->roles[row] & ROLE_TRANSPARENT;
}

bool ledger_is_collector(const struct ledger *ledger, uint32_t row) {
    return ledger->roles[row] & ROLE_COLLECTS;
}

static uint32_t part_of_pair(struct pass *pass, enum part_kind kind, uint32_t row,
                             uint32_t callee) {
    struct ledger *ledger = pass->ledger;
    uint32_t *id = key_table_pair(&ledger->pairs, row, callee);
    if (*id == KEY_TABLE_NEW) {
        *id = (uint32_t)ledger->parts.count;
        const uint32_t depth = ledger_part(ledger, PART_TOTAL, row)->depth;
        VECTOR_PUSH(ledger->parts, (struct part){kind, row, callee, .depth = depth});
    }
    return *id;
}

/* A part gets what was posted while the walk was inside its outermost call. */
static void cross(struct pass *pass, uint32_t id, bool is_entering) {
    struct part *part = &pass->ledger->parts.items[id];
    if (id && (is_entering ? part->open_calls++ == 0 : --part->open_calls == 0))
        part->raw[pass->walk.filtered->run->side] += is_entering ? -pass->sum : pass->sum;
}

static struct reading read_step(struct pass *pass, struct reading reading, uint32_t row) {
    reading.total = reading.call = 0;
    const int role = pass->ledger->roles[row];
    /* What an interruption costs counts as the self of the function that it stopped. */
    reading.roles |= reading.owner ? role & ROLE_INTERRUPTS : 0;
    if (!row || reading.roles & ROLE_INTERRUPTS)
        return reading;
    if (role & ROLE_WATCHED) {
        reading.total = part_of_row(PART_TOTAL, row);
        struct part *total = &pass->ledger->parts.items[reading.total];
        if (!total->depth)
            total[0].depth = total[1].depth = (uint32_t)pass->readings.count;
    }
    if (role & ROLE_TRANSPARENT || (reading.roles & ROLE_OWN && !(role & ROLE_OWN))) {
        reading.callee = reading.callee ? reading.callee : row;
        reading.roles |= role & ~ROLE_OWN;
        return reading;
    }
    if (reading.owner != row && role & pass->ledger->roles[reading.owner] & ROLE_WATCHED)
        reading.call = part_of_pair(pass, PART_CALL, reading.owner, row);
    reading.owner = row;
    reading.callee = 0;
    reading.roles = (reading.roles & ~ROLE_ALLOCATES) | role;
    return reading;
}

static void leave_until(struct pass *pass, uint32_t node) {
    for (struct walk_step step; walk_leave(&pass->walk, node, &step);) {
        const struct reading left = pass->readings.items[--pass->readings.count];
        cross(pass, left.total, false);
        cross(pass, left.call, false);
    }
}

static struct reading read_stack(struct pass *pass, uint32_t node) {
    /* Nodes start over with each segment. */
    if (pass->walk.path.count && node < VECTOR_LAST(pass->walk.path).node)
        leave_until(pass, WALK_END);
    leave_until(pass, node);
    for (size_t i = walk_enter(&pass->walk, node); i < pass->walk.path.count; i++) {
        const struct reading reading =
            read_step(pass, VECTOR_LAST(pass->readings), pass->walk.path.items[i].row);
        cross(pass, reading.total, true);
        cross(pass, reading.call, true);
        VECTOR_PUSH(pass->readings, reading);
    }
    return VECTOR_LAST(pass->readings);
}

static struct pass pass_begin(struct ledger *ledger, size_t run) {
    struct pass pass = {
        ledger, .walk = {.filtered = &ledger->comparison->analysis->filtered_runs.items[run]}};
    VECTOR_PUSH(pass.readings, (struct reading){0});
    return pass;
}

static void pass_end(struct pass *pass) {
    leave_until(pass, WALK_END);
    VECTOR_RELEASE(pass->readings);
    VECTOR_RELEASE(pass->walk.path);
}

static void post(struct pass *pass, uint32_t entry, int64_t sign) {
    const struct filtered_run *filtered = pass->walk.filtered;
    const enum side side = filtered->run->side;
    const int64_t value = sign * filtered_run_value(filtered, entry);
    const struct reading stack = read_stack(pass, filtered->entries[entry].key);
    if (stack.roles & ROLE_COLLECTS) {
        pass->ledger->parts.items[COLLECTOR_PART].raw[side] += value;
        return;
    }
    pass->sum += value;
    if (!stack.owner)
        return;
    const uint32_t direct = pass->ledger->roles[stack.owner] & ROLE_WATCHED
                                ? part_of_pair(pass, PART_DIRECT, stack.owner,
                                               stack.callee ? stack.callee : stack.owner)
                                : 0;
    struct part *parts = pass->ledger->parts.items;
    if (direct)
        parts[direct].raw[side] += value;
    parts[part_of_row(PART_OWNED, stack.owner)].raw[side] += value;
    if (stack.roles & ROLE_ALLOCATES && stack.roles & ROLE_OWN)
        parts[part_of_row(PART_ALLOCATION, stack.owner)].raw[side] += value;
}

static uint8_t role_of(const struct analysis *analysis, const struct row *row) {
    if (row->role != ROW_FRAME)
        return ROLE_TRANSPARENT;
    if (row->origin <= ORIGIN_LIBRARY || !granularity_has_functions(analysis->query.granularity))
        return row->origin == ORIGIN_OWN ? ROLE_OWN : 0;
    if (row->origin != ORIGIN_MEMORY)
        return origin_is_interruption(row->function) ? ROLE_INTERRUPTS : 0;
    return origin_is_collector(row->function) ? ROLE_COLLECTS : ROLE_ALLOCATES;
}

static int compare_changes_of_total(const void *left, const void *right, void *rows) {
    const struct changed_row *a = (const struct changed_row *)rows + *(const uint32_t *)left;
    const struct changed_row *b = (const struct changed_row *)rows + *(const uint32_t *)right;
    const int order = COMPARE(fabs(change_amount(&b->costs[COST_TOTAL])),
                              fabs(change_amount(&a->costs[COST_TOTAL])));
    return order ? order : COMPARE(a->row, b->row);
}

static void choose_watched(struct ledger *ledger) {
    const struct comparison *comparison = ledger->comparison;
    id_vector order = id_vector_sequence(comparison->rows.count);
    if (order.count > MOST_WATCHED)
        qsort_r(order.items, order.count, sizeof *order.items, compare_changes_of_total,
                comparison->rows.items);
    for (size_t i = 0; i < MIN(order.count, MOST_WATCHED); i++)
        ledger->roles[comparison->rows.items[order.items[i]].row] |= ROLE_WATCHED;
    VECTOR_RELEASE(order);
}

void ledger_open(struct ledger *ledger, const struct comparison *comparison,
                 const bool *is_transparent) {
    const struct analysis *analysis = comparison->analysis;
    const uint32_t row_count = rows_count(&analysis->rows);
    *ledger = (struct ledger){comparison, .roles = allocate(row_count, 1)};
    VECTOR_PUSH(ledger->parts, (struct part){.kind = PART_COLLECTOR});
    for (uint32_t row = 0; row < row_count; row++) {
        ledger->roles[row] = role_of(analysis, rows_get(&analysis->rows, row)) |
                             (is_transparent && is_transparent[row] ? ROLE_TRANSPARENT : 0);
        VECTOR_PUSH(ledger->parts, (struct part){PART_TOTAL, .row = row});
        VECTOR_PUSH(ledger->parts, (struct part){PART_OWNED, .row = row});
        VECTOR_PUSH(ledger->parts, (struct part){PART_ALLOCATION, .row = row});
    }
    choose_watched(ledger);
    for (size_t run = 0; run < analysis->filtered_runs.count; run++) {
        struct pass pass = pass_begin(ledger, run);
        const struct filtered_run *filtered = pass.walk.filtered;
        VECTOR_PUSH(ledger->is_taken, allocate_zeroed(filtered->count, sizeof(bool)));
        for (uint32_t entry = 0; entry < filtered->count; entry++)
            if (filtered_run_value(filtered, entry))
                post(&pass, entry, 1);
        pass_end(&pass);
    }
}

void ledger_close(struct ledger *ledger) {
    for (size_t i = 0; i < ledger->is_taken.count; i++)
        free(ledger->is_taken.items[i]);
    VECTOR_RELEASE(ledger->is_taken);
    VECTOR_RELEASE(ledger->parts);
    key_table_release(&ledger->pairs);
    free(ledger->roles);
}

static bool holds(const struct part *part, struct reading stack) {
    if (part->kind == PART_COLLECTOR || stack.roles & ROLE_COLLECTS)
        return part->kind == PART_COLLECTOR && stack.roles & ROLE_COLLECTS;
    if (part->kind == PART_TOTAL || part->kind == PART_CALL)
        return part->open_calls > 0;
    return stack.owner == part->row &&
           (part->kind != PART_DIRECT ||
            part->callee == (stack.callee ? stack.callee : stack.owner));
}

/* The outermost nodes below which all of a part's stacks lie. */
static id_vector find_roots(const struct ledger *ledger, const struct filtered_run *filtered,
                            const struct part *part) {
    const uint32_t wanted = part->callee ? part->callee : part->row;
    id_vector roots = {0};
    /* The sweep reads this for every node, and it is a quarter the size of the rows. */
    bool *is_wanted = allocate(filtered_run_frame_count(filtered), sizeof *is_wanted);
    for (size_t frame = 0; frame < filtered_run_frame_count(filtered); frame++) {
        const uint32_t row = filtered->frame_rows[frame];
        is_wanted[frame] =
            part->kind == PART_COLLECTOR ? ledger_is_collector(ledger, row) : row == wanted;
    }
    for (uint32_t node = 1; node < filtered->tree.count;) {
        const bool is_root =
            is_wanted[filtered->tree.nodes[node].frame] && filtered_run_row(filtered, node);
        if (is_root)
            VECTOR_PUSH(roots, node);
        node = is_root ? filtered->tree.nodes[node].end : node + 1;
    }
    free(is_wanted);
    return roots;
}

entry_lists ledger_entries(struct ledger *ledger, uint32_t part) {
    entry_lists lists = {0};
    for (size_t run = 0; run < ledger->is_taken.count; run++) {
        struct pass pass = pass_begin(ledger, run);
        const struct filtered_run *filtered = pass.walk.filtered;
        id_vector roots = find_roots(ledger, filtered, &ledger->parts.items[part]);
        id_vector found = {0};
        for (uint32_t entry = 0, root = 0, last = 0; roots.count && entry < filtered->count;
             entry++) {
            const uint32_t node = filtered->entries[entry].key;
            root = node < last ? 0 : root;
            last = node;
            while (root < roots.count && filtered->tree.nodes[roots.items[root]].end <= node)
                root++;
            if (root == roots.count || node < roots.items[root] ||
                ledger->is_taken.items[run][entry] || !filtered_run_value(filtered, entry))
                continue;
            const struct reading stack = read_stack(&pass, node);
            if (holds(&ledger->parts.items[part], stack))
                VECTOR_PUSH(found, entry);
        }
        pass_end(&pass);
        VECTOR_RELEASE(roots);
        VECTOR_PUSH(lists, found);
    }
    return lists;
}

void ledger_take(struct ledger *ledger, const entry_lists *entries) {
    for (size_t run = 0; run < entries->count; run++) {
        struct pass pass = pass_begin(ledger, run);
        for (size_t i = 0; i < entries->items[run].count; i++) {
            post(&pass, entries->items[run].items[i], -1);
            ledger->is_taken.items[run][entries->items[run].items[i]] = true;
        }
        pass_end(&pass);
    }
}

void entry_lists_release(entry_lists *lists) {
    for (size_t i = 0; i < lists->count; i++)
        VECTOR_RELEASE(lists->items[i]);
    VECTOR_RELEASE(*lists);
}
