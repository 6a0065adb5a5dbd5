/* Replies of DeepFlow's querier: ProfileTracing as tables, its older list, and ProfileGrafana. */
#include "formats/deepflow/api_table.h"
#include "formats/deepflow/api_tree.h"
#include "formats/deepflow/json_rows.h"
#include "formats/deepflow/stacks.h"

#include <inttypes.h>

struct reply {
    struct reader *reader;
    struct json_reader *json;
    api_tree tree;
    uint32_t status, description; /* strings of the profile */
    bool has_result;

    id_vector functions, function_types;
    struct api_table nodes, levels;

    /* In the older form. Until the end, the parent of a node in the tree is one of these ids. */
    struct intern_table ids;
    id_vector node_of_id; /* plus one */
};

static struct span take_string(struct json_reader *json) {
    struct span text = SPAN("");
    return !json_take_null(json) && json_expect(json, JSON_STRING, &text) ? text : SPAN("");
}

static uint32_t take_id(struct reply *reply) {
    const struct span id = take_string(reply->json);
    return intern(&reply->ids, id.data, id.length);
}

static void read_listed_node(struct reply *reply) {
    struct json_reader *json = reply->json;
    struct builder *builder = reply->reader->builder;
    struct api_node node = {0};
    uint32_t id = INTERN_NONE;
    uint32_t parent_id = INTERN_NONE;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "profile_location_str"))
            node.name = builder_add_string(builder, take_string(json));
        else if (span_is(key, "node_id"))
            id = take_id(reply);
        else if (span_is(key, "parent_node_id"))
            parent_id = take_id(reply);
        else if (span_is(key, "self_value"))
            json_read_integer(json, &node.self);
        else if (span_is(key, "total_value"))
            json_read_integer(json, &node.total);
        else if (span_is(key, "parent_node_ids"))
            json_fail(json, "replies with parent_node_ids, from before August 2023, are not "
                            "supported; export the table instead");
        else
            json_skip(json);
    }
    if (id == INTERN_NONE || parent_id == INTERN_NONE) {
        json_fail(json, "a node needs a node_id and a parent_node_id");
        return;
    }
    uint32_t *slot = id_vector_slot(&reply->node_of_id, id);
    if (*slot)
        json_fail(json, "two nodes have the id \"%.*s\"", SPAN_QUOTE(intern_span(&reply->ids, id)));
    *slot = (uint32_t)reply->tree.count + 1;
    node.kind = deepflow_frame_kind(builder_string(builder, node.name));
    node.parent = parent_id;
    VECTOR_PUSH(reply->tree, node);
}

static bool link_listed_nodes(struct reply *reply) {
    for (size_t i = 0; i < reply->tree.count; i++) {
        struct api_node *node = &reply->tree.items[i];
        const struct span id = intern_span(&reply->ids, (uint32_t)node->parent);
        node->parent = (int64_t)*id_vector_slot(&reply->node_of_id, (size_t)node->parent) - 1;
        if (node->parent == API_NO_PARENT && !span_is(id, "-1"))
            return error_set(reply->reader->error,
                             "the parent \"%.*s\" of node %zu is not in the reply", SPAN_QUOTE(id),
                             i);
    }
    return true;
}

static void read_result_member(struct reply *reply, struct span key) {
    struct json_reader *json = reply->json;
    struct builder *builder = reply->reader->builder;
    reply->has_result |= span_is(key, "node_values") || span_is(key, "values");
    if (span_is(key, "functions"))
        api_read_strings(json, builder, &reply->functions);
    else if (span_is(key, "function_types"))
        api_read_strings(json, builder, &reply->function_types);
    else if (!span_is(key, "node_values"))
        api_table_read_member(&reply->levels, json, key, builder);
    else if (!json_take_null(json) && json_enter(json, JSON_OBJECT))
        while (json_next_member(json, &key))
            api_table_read_member(&reply->nodes, json, key, builder);
}

static void read_result(struct reply *reply) {
    struct json_reader *json = reply->json;
    if (json_peek(json) == JSON_OBJECT) {
        json_enter(json, JSON_OBJECT);
        for (struct span key; json_next_member(json, &key);)
            read_result_member(reply, key);
        return;
    }
    reply->has_result = true;
    if (!json_take_null(json) && json_enter(json, JSON_ARRAY))
        while (json_next_item(json))
            read_listed_node(reply);
}

/* The result may also come alone, as `jq .result` prints it. */
static bool read_envelope(struct reply *reply) {
    struct json_reader *json = reply->json;
    struct builder *builder = reply->reader->builder;
    if (json_peek(json) == JSON_ARRAY)
        read_result(reply);
    else if (json_enter(json, JSON_OBJECT))
        for (struct span key; json_next_member(json, &key);) {
            if (span_is(key, "OPT_STATUS"))
                reply->status = builder_add_string(builder, take_string(json));
            else if (span_is(key, "DESCRIPTION"))
                reply->description = builder_add_string(builder, take_string(json));
            else if (span_is(key, "result"))
                read_result(reply);
            else
                read_result_member(reply, key);
        }
    if (json_next(json).kind != JSON_END)
        return json_fail(json, "more follows the reply; keep each reply in a file of its own");
    if (reply->status && !span_is(builder_string(builder, reply->status), "SUCCESS"))
        return error_set(reply->reader->error, "DeepFlow answered %s: %s",
                         builder_text(builder, reply->status),
                         builder_text(builder, reply->description));
    return reply->has_result ||
           error_set(reply->reader->error, "this reply of DeepFlow holds no profile");
}

static enum frame_kind kind_of_type(struct span type, enum frame_kind otherwise) {
    return span_is(type, "P") || span_is(type, "T") ? FRAME_THREAD
           : span_is(type, "K")                     ? FRAME_KERNEL
           : span_is(type, "L")                     ? FRAME_LIBRARY
           : span_is(type, "C")                     ? FRAME_GPU
                                                    : otherwise;
}

/* Fills the tree with a node for each row, leaving its name and parent to the caller. */
static bool add_table_values(struct reply *reply, const struct api_table *table) {
    const struct profile *profile = builder_profile(reply->reader->builder);
    size_t self = 0;
    size_t total = 0;
    if (!api_table_find(table, profile, "self_value", false, &self, reply->reader->error) ||
        !api_table_find(table, profile, "total_value", false, &total, reply->reader->error))
        return false;
    reply->tree.count = 0;
    for (size_t row = 0; row < table->row_count; row++)
        VECTOR_PUSH(reply->tree, (struct api_node){.self = api_table_cell(table, row, self),
                                                   .total = api_table_cell(table, row, total)});
    return true;
}

static bool link_node_table(struct reply *reply) {
    const struct profile *profile = builder_profile(reply->reader->builder);
    const struct api_table *table = &reply->nodes;
    struct error *error = reply->reader->error;
    size_t function = 0;
    size_t parent = 0;
    if (!api_table_find(table, profile, "function_id", false, &function, error) ||
        !api_table_find(table, profile, "parent_node_id", false, &parent, error) ||
        !add_table_values(reply, table))
        return false;
    for (size_t row = 0; row < reply->tree.count; row++) {
        struct api_node *node = &reply->tree.items[row];
        const uint64_t id = (uint64_t)api_table_cell(table, row, function);
        if (id >= reply->functions.count)
            return error_set(error, "the function of node %zu is not in the reply", row);
        node->parent = api_table_cell(table, row, parent);
        node->name = reply->functions.items[id];
        node->kind = deepflow_frame_kind(profile_string(profile, node->name));
        if (id < reply->function_types.count)
            node->kind =
                kind_of_type(profile_string(profile, reply->function_types.items[id]), node->kind);
    }
    return true;
}

static bool link_level_table(struct reply *reply) {
    const struct profile *profile = builder_profile(reply->reader->builder);
    const struct api_table *table = &reply->levels;
    struct error *error = reply->reader->error;
    size_t function = 0;
    size_t level = 0;
    if (!api_table_find(table, profile, "function", true, &function, error) ||
        !api_table_find(table, profile, "level", false, &level, error) ||
        !add_table_values(reply, table))
        return false;
    int64_t parent = API_NO_PARENT;
    int64_t depth = 0; /* of a child of `parent` */
    for (size_t row = 0; row < reply->tree.count; row++) {
        struct api_node *node = &reply->tree.items[row];
        const int64_t wanted = api_table_cell(table, row, level);
        if (wanted < 0 || wanted > depth)
            return error_set(error, "node %zu is at level %" PRId64 ", with no node above it", row,
                             wanted);
        for (; depth > wanted; depth--)
            parent = reply->tree.items[parent].parent;
        node->parent = parent;
        node->name = (uint32_t)api_table_cell(table, row, function);
        node->kind = deepflow_frame_kind(profile_string(profile, node->name));
        parent = (int64_t)row;
        depth++;
    }
    return true;
}

static bool read_api(struct reader *reader) {
    struct reply reply = {.reader = reader, .json = json_reader_new(reader->input, reader->error)};
    const bool ok = read_envelope(&reply) &&
                    (reply.nodes.row_count    ? link_node_table(&reply)
                     : reply.levels.row_count ? link_level_table(&reply)
                                              : link_listed_nodes(&reply)) &&
                    api_tree_add_to_profile(&reply.tree, reader);
    json_reader_free(reply.json);
    VECTOR_RELEASE(reply.tree);
    VECTOR_RELEASE(reply.functions);
    VECTOR_RELEASE(reply.function_types);
    api_table_release(&reply.nodes);
    api_table_release(&reply.levels);
    intern_release(&reply.ids);
    VECTOR_RELEASE(reply.node_of_id);
    return ok;
}

static enum confidence sniff_api(struct span head, bool is_whole) {
    (void)is_whole;
    return deepflow_json_mentions(head, "\"OPT_STATUS\"") ||
                   (deepflow_json_mentions(head, "\"self_value\"") &&
                    deepflow_json_mentions(head, "\"total_value\""))
               ? CONFIDENCE_CERTAIN
               : CONFIDENCE_NONE;
}

const struct format format_deepflow_api = {
    .name = "deepflow-api",
    .summary = "a reply of DeepFlow's ProfileTracing or ProfileGrafana",
    .sniff = sniff_api,
    .read = read_api,
};
