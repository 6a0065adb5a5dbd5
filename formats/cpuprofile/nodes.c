/* The call tree of a V8 profile. Nodes name their children by id, or their parent, or are nested.
 */
#include "formats/cpuprofile/v8.h"

#include <inttypes.h>

/* A node whose object has not ended. */
struct open_node {
    uint32_t index;
    bool is_in_children;
    int64_t parent_id;
    size_t first_child_id;
};

struct nesting {
    VECTOR(struct open_node) open;
    VECTOR(int64_t) child_ids; /* of the open nodes, whose own ids may be still to come */
};

/* V8 numbers nodes from 1, so ids below this index a table directly. */
enum { SMALL_IDS = 1 << 20 };

static bool is_small(int64_t id) {
    return id >= 0 && id < SMALL_IDS;
}

static void open_node(struct v8 *v8, struct nesting *nesting) {
    const uint32_t parent = nesting->open.count ? VECTOR_LAST(nesting->open).index : V8_NO_NODE;
    if (!json_enter(v8->json, JSON_OBJECT))
        return;
    if (!reader_check_depth(v8->reader, nesting->open.count))
        json_fail(v8->json, "%s", v8->reader->error->text);
    VECTOR_PUSH(nesting->open, (struct open_node){.index = (uint32_t)v8->nodes.count,
                                                  .parent_id = V8_NO_ID,
                                                  .first_child_id = nesting->child_ids.count});
    VECTOR_PUSH(v8->nodes, (struct v8_node){.id = V8_NO_ID, .parent = parent, .stack = V8_NO_NODE});
}

static void close_node(struct v8 *v8, struct nesting *nesting) {
    const struct open_node *open = &nesting->open.items[--nesting->open.count];
    const struct v8_node *node = &v8->nodes.items[open->index];
    if (node->id == V8_NO_ID) {
        if (!v8->is_nested)
            json_fail(v8->json, "a node has no \"id\"");
        return;
    }
    if (open->parent_id != V8_NO_ID)
        VECTOR_PUSH(v8->links, (struct v8_link){open->parent_id, node->id});
    while (nesting->child_ids.count > open->first_child_id)
        VECTOR_PUSH(v8->links, (struct v8_link){
                                   node->id, nesting->child_ids.items[--nesting->child_ids.count]});
}

static void read_amount(struct json_reader *json, int64_t *amount) {
    if (!json_take_null(json) && json_read_integer(json, amount) && *amount < 0)
        json_fail(json, "expected an amount that is not negative, not %" PRId64, *amount);
}

static void read_member(struct v8 *v8, struct open_node *open, struct span key) {
    struct json_reader *json = v8->json;
    struct v8_node *node = &v8->nodes.items[open->index];
    if (span_is(key, "id")) {
        json_read_integer(json, &node->id);
    } else if (span_is(key, "callFrame")) {
        json_enter(json, JSON_OBJECT);
        while (json_next_member(json, &key))
            call_frame_read_member(&node->call, key, 0, json, v8->reader->builder);
    } else if (span_is(key, "children")) {
        open->is_in_children = !json_take_null(json) && json_enter(json, JSON_ARRAY);
    } else if (span_is(key, "parent")) {
        if (!json_take_null(json))
            json_read_integer(json, &open->parent_id);
    } else if (span_is(key, "hitCount")) {
        read_amount(json, &node->hits);
    } else if (span_is(key, "positionTicks")) {
        node->ticks = ticks_read(&v8->ticks, json);
    } else if (span_is(key, "selfSize")) {
        v8->is_heap = true;
        read_amount(json, &node->self_bytes);
    } else {
        /* Before there was "callFrame", its members were the node's own and counted from 1. */
        call_frame_read_member(&node->call, key, 1, json, v8->reader->builder);
    }
}

static void read_child(struct v8 *v8, struct nesting *nesting) {
    int64_t id = 0;
    if (!json_next_item(v8->json))
        VECTOR_LAST(nesting->open).is_in_children = false;
    else if (json_peek(v8->json) == JSON_OBJECT)
        open_node(v8, nesting);
    else if (json_read_integer(v8->json, &id))
        VECTOR_PUSH(nesting->child_ids, id);
}

bool v8_read_node(struct v8 *v8) {
    struct nesting nesting = {0};
    open_node(v8, &nesting);
    while (nesting.open.count && json_ok(v8->json)) {
        struct span key;
        if (VECTOR_LAST(nesting.open).is_in_children)
            read_child(v8, &nesting);
        else if (json_next_member(v8->json, &key))
            read_member(v8, &VECTOR_LAST(nesting.open), key);
        else
            close_node(v8, &nesting);
    }
    VECTOR_RELEASE(nesting.open);
    VECTOR_RELEASE(nesting.child_ids);
    return json_ok(v8->json);
}

static bool index_node(struct v8 *v8, uint32_t index) {
    const int64_t id = v8->nodes.items[index].id;
    if (id == V8_NO_ID)
        return true;
    uint32_t *known = id_vector_slot(
        &v8->index_plus_one,
        is_small(id) ? (size_t)id : (size_t)SMALL_IDS + intern(&v8->large_ids, &id, sizeof id));
    if (*known)
        return error_set(v8->reader->error, "two nodes have the id %" PRId64, id);
    *known = index + 1;
    return true;
}

static uint32_t index_of(const struct v8 *v8, int64_t id) {
    const uint64_t slot = is_small(id)
                              ? (uint64_t)id
                              : (uint64_t)SMALL_IDS + intern_find(&v8->large_ids, &id, sizeof id);
    const uint32_t known = slot < v8->index_plus_one.count ? v8->index_plus_one.items[slot] : 0;
    return known ? known - 1 : V8_NO_NODE;
}

struct v8_node *v8_find_node(struct v8 *v8, int64_t id) {
    const uint32_t index = index_of(v8, id);
    return index == V8_NO_NODE ? NULL : &v8->nodes.items[index];
}

static bool follow_link(struct v8 *v8, struct v8_link link) {
    const uint32_t parent = index_of(v8, link.parent_id);
    const uint32_t child = index_of(v8, link.child_id);
    if (parent == V8_NO_NODE || child == V8_NO_NODE)
        return error_set(v8->reader->error,
                         "node %" PRId64 " is given as a child of node %" PRId64
                         ", but there is no node %" PRId64,
                         link.child_id, link.parent_id,
                         child == V8_NO_NODE ? link.child_id : link.parent_id);
    struct v8_node *node = &v8->nodes.items[child];
    if (node->parent != V8_NO_NODE && node->parent != parent)
        return error_set(v8->reader->error, "node %" PRId64 " has two parents", node->id);
    node->parent = parent;
    return true;
}

/* Where lines are known at all, a declaration must not pass for the line of a call. */
static uint32_t add_stacks(struct v8 *v8, struct v8_node *node, uint32_t caller) {
    struct builder *builder = v8->reader->builder;
    struct frame frame = call_frame_describe(&node->call, builder);
    if (!frame.name) {
        node->ticks.count = 0;
        return caller;
    }
    if (v8->ticks.lines.count || v8->has_sampled_lines)
        frame.line = frame.column = 0;
    const uint32_t stack = builder_append_node(builder, caller, builder_add_frame(builder, frame));
    ticks_place(&v8->ticks, &node->ticks, node->hits, stack, builder);
    return stack;
}

/* Climbs to the nearest node that has a stack, and extends that on the way back. */
static bool give_stack(struct v8 *v8, uint32_t index, id_vector *climbed, id_vector *depths) {
    struct v8_node *nodes = v8->nodes.items;
    for (; index != V8_NO_NODE && nodes[index].stack == V8_NO_NODE; index = nodes[index].parent) {
        if (climbed->count == v8->nodes.count)
            return error_set(v8->reader->error, "node %" PRId64 " is its own ancestor",
                             nodes[index].id);
        VECTOR_PUSH(*climbed, index);
    }
    uint32_t stack = index == V8_NO_NODE ? 0 : nodes[index].stack;
    uint32_t depth = *id_vector_slot(depths, stack);
    while (climbed->count) {
        struct v8_node *node = &nodes[climbed->items[--climbed->count]];
        node->stack = add_stacks(v8, node, stack);
        if (node->stack != stack)
            *id_vector_slot(depths, node->stack) = ++depth;
        stack = node->stack;
    }
    return reader_check_depth(v8->reader, depth);
}

bool v8_link_nodes(struct v8 *v8) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < v8->nodes.count; i++)
        ok = index_node(v8, i);
    for (size_t i = 0; ok && i < v8->links.count; i++)
        ok = follow_link(v8, v8->links.items[i]);
    id_vector climbed = {0};
    id_vector depths = {0};
    for (uint32_t i = 0; ok && i < v8->nodes.count; i++)
        ok = give_stack(v8, i, &climbed, &depths);
    VECTOR_RELEASE(climbed);
    VECTOR_RELEASE(depths);
    return ok;
}

void v8_release_nodes(struct v8 *v8) {
    VECTOR_RELEASE(v8->nodes);
    VECTOR_RELEASE(v8->links);
    VECTOR_RELEASE(v8->index_plus_one);
    intern_release(&v8->large_ids);
}
