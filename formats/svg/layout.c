#include "formats/svg/layout.h"

#include "base/pool.h"

/* A quarter of a pixel, which zooming can still make readable. */
#define LEAST_WIDTH (1.0 / 4800)
/* Deeper pictures pass the size that renderers accept. */
enum { MOST_DEPTH = 1500 };

static double weight_of(const struct call *call, const double factors[SIDE_COUNT]) {
    return (double)call->size[SIDE_BASE] * factors[SIDE_BASE] +
           (double)call->size[SIDE_NEW] * factors[SIDE_NEW];
}

box_vector layout_boxes(struct calltree *tree, const double factors[SIDE_COUNT]) {
    box_vector boxes = {0};
    const struct call root = calltree_get(tree, CALL_ROOT);
    const double whole = weight_of(&root, factors);
    VECTOR_PUSH(boxes, (struct box){.call = CALL_ROOT, .width = 1});
    uint32_t next_level = CALL_ROOT; /* its first call */
    for (size_t i = 0; whole > 0 && i < boxes.count && !task_is_cancelled(); i++) {
        const struct box parent = boxes.items[i];
        if (!i || parent.depth > boxes.items[i - 1].depth) {
            calltree_leave_behind(tree, next_level);
            next_level = (uint32_t)tree->calls.count;
        }
        if (parent.merged)
            continue;
        const struct call call = calltree_open(tree, parent.call);
        struct box rest = {.depth = parent.depth + 1, .x = parent.x};
        for (uint32_t id = call.first_child; id < call.first_child + call.child_count; id++) {
            const struct call child = calltree_get(tree, id);
            const double width = weight_of(&child, factors) / whole;
            if (width >= LEAST_WIDTH && rest.depth < MOST_DEPTH) {
                VECTOR_PUSH(boxes, (struct box){id, 0, rest.depth, rest.x, width});
                rest.x += width;
            } else {
                rest.call = rest.merged++ ? rest.call : id;
                rest.width += width;
            }
        }
        if (rest.width >= LEAST_WIDTH)
            VECTOR_PUSH(boxes, rest);
    }
    return boxes;
}
