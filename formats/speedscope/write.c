/* speedscope JSON: one sampled profile, with an entry for each distinct stack. */
#include "base/json_writer.h"
#include "base/units.h"
#include "formats/speedscope/speedscope.h"
#include "formats/writer.h"
#include "query/results/calltree.h"

struct saving {
    const struct analysis *analysis;
    struct json_writer json;
    struct calltree *tree;
    id_vector weighted;       /* the calls that have a weight of their own */
    id_vector rows;           /* by index of frame */
    id_vector index_plus_one; /* by row */
    int64_t total;
};

static bool is_empty_stack(const struct call *call) {
    return call->row == ROW_NO_STACK && call->depth == 1 && !call->child_count;
}

static bool survey(struct saving *saving, struct error *error) {
    struct calltree *tree = saving->tree;
    for (uint32_t id = calltree_next(tree, CALL_ROOT); id != NO_CALL;
         id = calltree_next(tree, id)) {
        const struct call call = calltree_open(tree, id);
        if (call.self[SIDE_BASE] < 0)
            return error_set(error,
                             "speedscope cannot show negative weights, and a stack that ends in "
                             "%.*s has one; save it as pprof or folded",
                             SPAN_QUOTE(rows_get(&saving->analysis->rows, call.row)->name));
        if (call.self[SIDE_BASE])
            VECTOR_PUSH(saving->weighted, id);
        saving->total += call.self[SIDE_BASE];
        uint32_t *index_plus_one = id_vector_slot(&saving->index_plus_one, call.row);
        if (!*index_plus_one && !is_empty_stack(&call)) {
            VECTOR_PUSH(saving->rows, call.row);
            *index_plus_one = (uint32_t)saving->rows.count;
        }
    }
    return true;
}

static void write_frames(struct saving *saving) {
    struct json_writer *json = &saving->json;
    const enum granularity granularity = saving->analysis->query.granularity;
    json_open_object(json, "shared");
    json_open_array(json, "frames");
    for (size_t i = 0; i < saving->rows.count; i++) {
        const struct row *row = rows_get(&saving->analysis->rows, saving->rows.items[i]);
        json_open_object(json, NULL);
        json_write_span(json, "name", row->name);
        if (row->file.length && granularity < BY_BINARY)
            json_write_span(json, "file", row->file);
        if (row->line > 0 && granularity < BY_BINARY && granularity != BY_FILE)
            json_write_integer(json, "line", row->line);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_stacks(struct saving *saving) {
    struct json_writer *json = &saving->json;
    id_vector leaf_first = {0};
    json_open_array(json, "samples");
    for (size_t i = 0; i < saving->weighted.count && !ferror(json->out); i++) {
        for (struct call call = calltree_get(saving->tree, saving->weighted.items[i]);
             call.depth && !is_empty_stack(&call); call = calltree_get(saving->tree, call.parent))
            VECTOR_PUSH(leaf_first, *id_vector_slot(&saving->index_plus_one, call.row) - 1);
        json_open_array(json, NULL);
        while (leaf_first.count)
            json_write_integer(json, NULL, leaf_first.items[--leaf_first.count]);
        json_close_array(json);
    }
    json_close_array(json);
    VECTOR_RELEASE(leaf_first);
}

static const char *schema_unit(const char *unit_name) {
    static const char *const known[] = {"nanoseconds", "microseconds", "milliseconds", "seconds",
                                        "bytes"};
    const struct unit unit = unit_lookup(span_of(unit_name));
    for (size_t i = 0; unit.name && i < COUNT_OF(known); i++)
        if (strcmp(unit.name, known[i]) == 0)
            return known[i];
    return "none";
}

static void write_profile(struct saving *saving) {
    const struct analysis *analysis = saving->analysis;
    struct json_writer *json = &saving->json;
    json_open_object(json, NULL);
    json_write_text(json, "type", "sampled");
    json_write_text(json, "name", analysis->type.name);
    json_write_text(json, "unit", schema_unit(analysis->type.unit));
    json_open_object(json, SPEEDSCOPE_EXTENSION);
    json_write_text(json, "type", analysis->type.name);
    json_write_text(json, "unit", analysis->type.unit);
    json_close_object(json);
    json_write_integer(json, "startValue", 0);
    json_write_decimal(json, "endValue", analysis_decimal(analysis, saving->total));
    write_stacks(saving);
    json_open_array(json, "weights");
    for (size_t i = 0; i < saving->weighted.count; i++) {
        const struct call call = calltree_get(saving->tree, saving->weighted.items[i]);
        json_write_decimal(json, NULL, analysis_decimal(analysis, call.self[SIDE_BASE]));
    }
    json_close_array(json);
    json_close_object(json);
}

static bool write_speedscope(const struct write_request *request) {
    struct saving saving = {.analysis = request->analysis,
                            .json = {.out = request->out},
                            .tree = calltree_new(request->analysis, false)};
    const bool ok = survey(&saving, request->error);
    if (ok) {
        json_open_object(&saving.json, NULL);
        json_write_text(&saving.json, "$schema", SPEEDSCOPE_SCHEMA);
        json_write_text(&saving.json, "exporter", "profview@" PROFVIEW_VERSION);
        write_frames(&saving);
        json_open_array(&saving.json, "profiles");
        write_profile(&saving);
        json_close_array(&saving.json);
        json_close_object(&saving.json);
    }
    calltree_free(saving.tree);
    VECTOR_RELEASE(saving.weighted);
    VECTOR_RELEASE(saving.rows);
    VECTOR_RELEASE(saving.index_plus_one);
    return ok;
}

const struct writer writer_speedscope = {
    .name = "speedscope",
    .summary = "speedscope JSON",
    .extensions = {".speedscope.json", ".speedscope", ".json"},
    .keeps_recorded_names = true,
    .write = write_speedscope,
};
