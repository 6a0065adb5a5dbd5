#include "formats/deepflow/api_tree.h"

#include <inttypes.h>

enum progress { UNSEEN, WAITING, PLACED };

/* Where a node of the reply went in the profile. */
struct placement {
    uint32_t node, labels, depth;
    enum progress progress;
};

static uint32_t service_labels(struct builder *builder, uint32_t root_name) {
    const struct span name = builder_string(builder, root_name);
    if (!name.length || span_is(name, "root"))
        return 0;
    for (struct span rest = name; rest.length;)
        if (span_is(span_trim(span_take_until(&rest, ',')), "Total") && !span_is(name, "Total"))
            builder_note(builder, NOTE_WARNING,
                         "the reply adds the service Total to others, so processes are counted "
                         "twice; ask for one or the other");
    struct label label = builder_text_label(builder, "app_service", name);
    return builder_add_labels(builder, &label, 1);
}

static bool place(const struct api_node *node, struct placement *placements, uint32_t index,
                  struct reader *reader) {
    struct builder *builder = reader->builder;
    if (node->parent == API_NO_PARENT) {
        placements[index] =
            (struct placement){.labels = service_labels(builder, node->name), .progress = PLACED};
        return true;
    }
    struct placement placement = placements[node->parent];
    const uint32_t frame = builder_add_frame(
        builder, (struct frame){.name = node->name, .kind = (uint16_t)node->kind});
    if (node->name)
        placement.node = builder_add_child(builder, placement.node, frame);
    placement.depth++;
    placements[index] = placement;
    return reader_check_depth(reader, placement.depth);
}

/* Climbs to a node that is placed or a root, and places those passed on the way back. */
static bool place_with_callers(const api_tree *tree, struct placement *placements, uint32_t index,
                               id_vector *waiting, struct reader *reader) {
    for (int64_t at = index; at != API_NO_PARENT && placements[at].progress != PLACED;) {
        const int64_t parent = tree->items[at].parent;
        if (placements[at].progress == WAITING)
            return error_set(reader->error, "node %" PRId64 " is among its own callers", at);
        if (parent < API_NO_PARENT || parent >= (int64_t)tree->count)
            return error_set(reader->error, "the parent of node %" PRId64 " is not in the reply",
                             at);
        placements[at].progress = WAITING;
        VECTOR_PUSH(*waiting, (uint32_t)at);
        at = parent;
    }
    while (waiting->count) {
        const uint32_t next = waiting->items[--waiting->count];
        if (!place(&tree->items[next], placements, next, reader))
            return false;
    }
    return true;
}

bool api_tree_add_to_profile(const api_tree *tree, struct reader *reader) {
    struct builder *builder = reader->builder;
    const uint32_t type = builder_add_type(builder, "value", "");
    struct placement *placements = allocate_zeroed(tree->count, sizeof *placements);
    id_vector waiting = {0};
    uint64_t stated_total = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < tree->count; i++) {
        const struct api_node *node = &tree->items[i];
        ok = place_with_callers(tree, placements, i, &waiting, reader) &&
             (!node->self ||
              builder_add_value(builder, placements[i].node, placements[i].labels, NO_TIME, type,
                                (struct decimal){.digits = node->self}, reader->error));
        stated_total += node->parent == API_NO_PARENT ? (uint64_t)node->total : 0;
    }
    free(placements);
    VECTOR_RELEASE(waiting);
    if (stated_total && stated_total != (uint64_t)builder_type(builder, type)->total)
        builder_note(builder, NOTE_WARNING,
                     "the root's total is %" PRIu64
                     ", but the self values, which are what is shown, add up to %" PRId64,
                     stated_total, builder_type(builder, type)->total);
    builder_note(builder, NOTE_INFO,
                 "the reply names neither its event nor its unit; --unit sets the unit");
    return ok;
}
