#include "model/preorder_tree.h"

#include "base/pages.h"
#include "base/pool.h"
#include "base/spare_blocks.h"

enum { FETCH_AHEAD = 96, PART_NODES = 1 << 16, WAVE_NODES = 1 << 17, WAVE_PARTS = 16 };

/* An old node's `end` is first the number of new nodes below its row. Once it is placed, it has the
 * new parent and end of its row, and its own new id as its `frame`. */
struct layout {
    struct node *old;
    size_t count;
    const struct frame_range *ranges; /* NULL if every frame stands for itself */
    const uint32_t *frames;
    bool has_empty_rows;
    uint32_t *aside; /* by old node: how far before its parent it ends, and once placed its frame */
    struct node *ordered;
    size_t placed; /* old nodes */
};

static uint32_t row_length(const struct layout *layout, uint32_t frame) {
    return layout->ranges ? layout->ranges[frame].count : 1;
}

/* Going backwards, a node's size is final when it is reached. It takes the last free places of its
 * parent. Returns the size of the tree. */
static uint64_t measure_subtrees(struct layout layout) {
    uint64_t total = 1;
    for (size_t i = layout.count - 1; i > 0; i--) {
        if (i > FETCH_AHEAD)
            __builtin_prefetch(&layout.old[layout.old[i - FETCH_AHEAD].parent].end, 1);
        if (i > FETCH_AHEAD && layout.ranges)
            __builtin_prefetch(&layout.ranges[layout.old[i - FETCH_AHEAD].frame]);
        struct node *parent = &layout.old[layout.old[i].parent];
        const uint32_t length = row_length(&layout, layout.old[i].frame);
        layout.aside[i] = parent->end;
        parent->end += layout.old[i].end + length;
        total += length;
    }
    return total;
}

static void place_subtrees(struct layout layout, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < layout.count)
            __builtin_prefetch(&layout.old[layout.old[i + FETCH_AHEAD].parent].end);
        const struct node node = layout.old[i];
        const uint32_t parent = layout.old[node.parent].frame;
        const uint32_t row_end = layout.old[node.parent].end - layout.aside[i];
        const bool is_empty = layout.has_empty_rows && !row_length(&layout, node.frame);
        layout.old[i] = (struct node){parent, is_empty ? parent : row_end - node.end - 1, row_end};
        layout.aside[i] = node.frame;
    }
}

static bool has_empty_range(const struct frame_expansion *expansion) {
    for (size_t i = 0; expansion && i < expansion->range_count; i++)
        if (!expansion->ranges[i].count)
            return true;
    return false;
}

static void write_rows(struct layout layout, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < end)
            __builtin_prefetch(&layout.ordered[layout.old[i + FETCH_AHEAD].frame], 1);
        if (i + FETCH_AHEAD < end && layout.ranges) {
            __builtin_prefetch(&layout.ranges[layout.aside[i + FETCH_AHEAD]]);
            __builtin_prefetch(
                &layout.frames[layout.ranges[layout.aside[i + FETCH_AHEAD / 2]].first]);
        }
        const struct node node = layout.old[i];
        const uint32_t length = row_length(&layout, layout.aside[i]);
        const uint32_t *frames =
            layout.ranges ? &layout.frames[layout.ranges[layout.aside[i]].first] : &layout.aside[i];
        for (uint32_t step = 0, parent = node.parent, id = node.frame + 1 - length; step < length;
             step++, parent = id++)
            layout.ordered[id] = (struct node){parent, frames[step], node.end};
    }
}

/* Nodes must be placed in order, so one thread places a wave of them while the others write the
 * wave before. */
static void work_on_wave(void *context, size_t part) {
    const struct layout *layout = context;
    if (!part) {
        place_subtrees(*layout, layout->placed, MIN(layout->placed + WAVE_NODES, layout->count));
        return;
    }
    const size_t first = layout->placed - WAVE_NODES + (part - 1) * (WAVE_NODES / WAVE_PARTS);
    write_rows(*layout, first, MIN(first + WAVE_NODES / WAVE_PARTS, layout->count));
}

static void clear_ends(struct node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++)
        nodes[i].end = 0;
}

struct preorder_tree preorder_tree_build(struct node *old, size_t count,
                                         const struct frame_expansion *expansion) {
    struct layout layout = {old,
                            count,
                            expansion ? expansion->ranges : NULL,
                            expansion ? expansion->frames : NULL,
                            has_empty_range(expansion),
                            .aside = allocate(count, sizeof *layout.aside)};
    clear_ends(old, old[0].end);
    const uint64_t total = measure_subtrees(layout);
    if (total > INT32_MAX)
        memory_exhausted();
    layout.ordered = pool_allocate(total, sizeof *layout.ordered);
    layout.ordered[0] = old[0] = (struct node){.end = (uint32_t)total};
    place_subtrees(layout, 1, MIN(1 + WAVE_NODES, count));
    if (expansion && expansion->filling)
        task_finish(expansion->filling);
    for (layout.placed = 1 + WAVE_NODES; layout.placed - WAVE_NODES < count;
         layout.placed += WAVE_NODES)
        pool_for_each(1 + WAVE_PARTS, work_on_wave, &layout);
    spare_block_give(layout.aside);
    return (struct preorder_tree){layout.ordered, (uint32_t)total};
}

/* If the nodes are in preorder as they stand, gives them their ends. */
static bool confirm_order(struct node *nodes, size_t count) {
    for (uint32_t next = 1; next <= count; next++) {
        const uint32_t parent = next < count ? nodes[next].parent : 0;
        uint32_t open = next - 1;
        for (; open > parent; open = nodes[open].parent)
            nodes[open].end = next;
        if (open != parent) {
            clear_ends(nodes, MAX(next, nodes[0].end));
            return false;
        }
    }
    nodes[0].end = (uint32_t)count;
    return true;
}

struct renumbering {
    uint32_t *ids;
    const uint32_t *new_ids;    /* by old node */
    const struct node *used_up; /* or else the old nodes, which have them */
};

static void renumber(void *context, size_t first, size_t end) {
    const struct renumbering by = *(const struct renumbering *)context;
    for (size_t i = first; i < end; i++)
        by.ids[i] = by.new_ids ? by.new_ids[by.ids[i]] : by.used_up[by.ids[i]].frame;
}

/* Of nodes that are in order, and have no empty range. */
struct widening {
    struct node *nodes;
    struct frame_expansion expansion;
    uint32_t *lasts; /* by old node: the last of its row */
    size_t first;    /* of the nodes that are being moved */
};

static void measure_rows(void *context, size_t first, size_t end) {
    const struct widening widening = *(const struct widening *)context;
    for (size_t i = MAX(first, 1); i < end; i++)
        widening.lasts[i] = widening.expansion.ranges[widening.nodes[i].frame].count;
}

static void number_rows(struct widening *widening, size_t count) {
    uint32_t *lasts = widening->lasts = allocate(count, sizeof *lasts);
    pool_for_ranges(count, measure_rows, widening);
    uint64_t last = lasts[0] = 0;
    for (size_t i = 1; i < count; i++)
        lasts[i] = (uint32_t)(last += lasts[i]);
    if (last >= INT32_MAX)
        memory_exhausted();
}

/* Going backwards, no row reaches a node that has not been read. */
static void move_rows(void *context, size_t first, size_t end) {
    const struct widening widening = *(const struct widening *)context;
    const uint32_t *lasts = widening.lasts;
    const uint32_t before = lasts[widening.first + first - 1];
    pages_provide(widening.nodes + before + 1,
                  (lasts[widening.first + end - 1] - before) * sizeof *widening.nodes);
    for (size_t i = widening.first + end; i-- > widening.first + first;) {
        const struct node old = widening.nodes[i];
        const struct frame_range range = widening.expansion.ranges[old.frame];
        const uint32_t row_end = lasts[old.end - 1] + 1;
        for (uint32_t step = range.count, id = lasts[i]; step--; id--)
            widening.nodes[id] =
                (struct node){step ? id - 1 : lasts[old.parent],
                              widening.expansion.frames[range.first + step], row_end};
    }
}

/* Rows that lie wholly past the nodes still to be read can be moved in any order. Each wave of them
 * makes room for the next. */
static struct preorder_tree expand_in_place(struct widening *widening, size_t count) {
    const uint32_t total = widening->lasts[count - 1] + 1;
    widening->nodes = reallocate(widening->nodes, total, sizeof *widening->nodes);
    for (;; count = widening->first) {
        widening->first = count;
        for (size_t step = count / 2; step >= PART_NODES; step /= 2)
            while (widening->first > step &&
                   widening->lasts[widening->first - step - 1] + 1 >= count)
                widening->first -= step;
        if (widening->first == count)
            break;
        pool_for_ranges(count - widening->first, move_rows, widening);
    }
    widening->first = 0;
    move_rows(widening, 1, count);
    widening->nodes[0].end = total;
    return (struct preorder_tree){widening->nodes, total};
}

struct preorder_tree preorder_tree_adopt(struct node *old, size_t count,
                                         const struct frame_expansion *expansion, uint32_t *ids,
                                         size_t id_count) {
    if (has_empty_range(expansion) || (old->end != count && !confirm_order(old, count))) {
        const struct preorder_tree tree = preorder_tree_build(old, count, expansion);
        pool_for_ranges(id_count, renumber, &(struct renumbering){ids, .used_up = old});
        spare_block_give(old);
        return tree;
    }
    if (!expansion)
        return (struct preorder_tree){old, (uint32_t)count};
    struct widening widening = {old, .expansion = *expansion};
    number_rows(&widening, count);
    pool_for_ranges(id_count, renumber, &(struct renumbering){ids, .new_ids = widening.lasts});
    if (expansion->filling)
        task_finish(expansion->filling);
    const struct preorder_tree tree = expand_in_place(&widening, count);
    free(widening.lasts);
    return tree;
}
