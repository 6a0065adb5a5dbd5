/* speedscope JSON. Timed samples are a sampled profile for each thread, in order of time; others
 * are one, with an entry for each distinct stack. */
#include "base/json_writer.h"
#include "base/units.h"
#include "formats/speedscope/speedscope.h"
#include "formats/writer.h"
#include "query/chart/chart.h"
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

/* Empties the vector. */
static void write_stack(struct json_writer *json, id_vector *leaf_first) {
    json_open_array(json, NULL);
    while (leaf_first->count)
        json_write_integer(json, NULL, leaf_first->items[--leaf_first->count]);
    json_close_array(json);
}

static void write_stacks(struct saving *saving) {
    struct json_writer *json = &saving->json;
    id_vector leaf_first = {0};
    json_open_array(json, "samples");
    for (size_t i = 0; i < saving->weighted.count && !ferror(json->out); i++) {
        for (struct call call = calltree_get(saving->tree, saving->weighted.items[i]);
             call.depth && !is_empty_stack(&call); call = calltree_get(saving->tree, call.parent))
            VECTOR_PUSH(leaf_first, *id_vector_slot(&saving->index_plus_one, call.row) - 1);
        write_stack(json, &leaf_first);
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

/* Leaves the profile and its extension open. */
static void open_profile(struct saving *saving, const char *name, int64_t total) {
    const struct analysis *analysis = saving->analysis;
    struct json_writer *json = &saving->json;
    json_open_object(json, NULL);
    json_write_text(json, "type", "sampled");
    json_write_text(json, "name", name);
    json_write_text(json, "unit", schema_unit(analysis->type.unit));
    json_write_integer(json, "startValue", 0);
    json_write_decimal(json, "endValue", analysis_decimal(analysis, total));
    json_open_object(json, SPEEDSCOPE_EXTENSION);
    json_write_text(json, "type", analysis->type.name);
    json_write_text(json, "unit", analysis->type.unit);
}

static void write_merged(struct saving *saving) {
    const struct analysis *analysis = saving->analysis;
    struct json_writer *json = &saving->json;
    open_profile(saving, analysis->type.name, saving->total);
    json_close_object(json);
    write_stacks(saving);
    json_open_array(json, "weights");
    for (size_t i = 0; i < saving->weighted.count; i++) {
        const struct call call = calltree_get(saving->tree, saving->weighted.items[i]);
        json_write_decimal(json, NULL, analysis_decimal(analysis, call.self[SIDE_BASE]));
    }
    json_close_array(json);
    json_close_object(json);
}

static int64_t value_of_piece(const struct chart *chart, uint32_t piece) {
    return chart->sums[piece + 1] - chart->sums[piece];
}

/* NULL if a chart would not hold all that the tree does. */
static const struct chart *find_order(const struct analysis *analysis) {
    struct error ignored;
    const struct chart *chart = analysis->query.group_by || analysis->filtered_runs.count > 1
                                    ? NULL
                                    : chart_new(analysis, CHART_WHOLE_SAMPLES, &ignored);
    bool is_whole = chart && chart->tracks.count && !chart->untimed;
    for (uint32_t i = 0; is_whole && i < chart->pieces.count; i++)
        is_whole = value_of_piece(chart, i) >= 0;
    if (is_whole)
        return chart;
    chart_free(chart);
    return NULL;
}

static void write_path(struct saving *saving, const struct chart_path *paths, uint32_t path,
                       id_vector *leaf_first) {
    const bool is_empty = paths[path].row == ROW_NO_STACK && paths[path].depth == 1;
    for (; path && !is_empty; path = paths[path].parent)
        VECTOR_PUSH(*leaf_first, *id_vector_slot(&saving->index_plus_one, paths[path].row) - 1);
    write_stack(&saving->json, leaf_first);
}

/* speedscope lays weights end to end, so the times, which have the gaps, are in the extension. */
static void write_thread(struct saving *saving, const struct chart *chart,
                         const struct track *track) {
    struct json_writer *json = &saving->json;
    const bool is_named = *track->thread->label_key;
    id_vector weighted = {0};
    id_vector leaf_first = {0};
    for (uint32_t i = track->first; i < track->end; i++)
        if (value_of_piece(chart, i))
            VECTOR_PUSH(weighted, i);
    open_profile(saving, is_named ? track->thread->name : saving->analysis->type.name,
                 chart->sums[track->end] - chart->sums[track->first]);
    if (is_named)
        json_write_text(json, "thread", track->thread->name);
    json_open_array(json, "times");
    for (size_t i = 0; i < weighted.count; i++)
        json_write_integer(json, NULL, chart->pieces.items[weighted.items[i]].time.start_ns);
    json_close_array(json);
    json_close_object(json);
    json_open_array(json, "samples");
    for (size_t i = 0; i < weighted.count && !ferror(json->out); i++)
        write_path(saving, chart->paths, chart->pieces.items[weighted.items[i]].path, &leaf_first);
    json_close_array(json);
    json_open_array(json, "weights");
    for (size_t i = 0; i < weighted.count; i++)
        json_write_decimal(
            json, NULL,
            analysis_decimal(saving->analysis, value_of_piece(chart, weighted.items[i])));
    json_close_array(json);
    json_close_object(json);
    VECTOR_RELEASE(weighted);
    VECTOR_RELEASE(leaf_first);
}

static void write_profiles(struct saving *saving) {
    const struct chart *chart = find_order(saving->analysis);
    json_open_array(&saving->json, "profiles");
    for (size_t i = 0; chart && i < chart->tracks.count; i++)
        write_thread(saving, chart, &chart->tracks.items[i]);
    if (!chart)
        write_merged(saving);
    json_close_array(&saving->json);
    chart_free(chart);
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
        write_profiles(&saving);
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
