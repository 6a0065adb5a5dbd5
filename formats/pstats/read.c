/* What Python's cProfile and pstats save:
 *
 *     {(file, line, name): (primitive calls, calls, self seconds, total seconds,
 *                           {(file, line, name): (calls, primitive calls, self, total)})}
 */
#include "base/timestamp.h"
#include "formats/common/calls/finish.h"
#include "formats/pstats/marshal.h"

#include <inttypes.h>
#include <math.h>

enum { KEY_ITEMS = 3, FIGURES = 4, SELF = 2, TOTAL = 3, CALLS_OF_FUNCTION = 1, CALLS_OF_ARC = 0 };

struct pstats {
    struct marshal marshal;
    struct call_graph graph;
    struct intern_table frames; /* numbers the functions */
    bool has_negative_times;
};

static enum confidence sniff_pstats(struct span head, bool is_whole) {
    (void)is_whole;
    if (head.length < 4 || (head.data[0] & 0x7f) != '{' || head.data[2] != KEY_ITEMS)
        return CONFIDENCE_NONE;
    return (head.data[1] & 0x7f) == ')' || (head.data[1] & 0x7f) == '(' ? CONFIDENCE_CERTAIN
                                                                        : CONFIDENCE_NONE;
}

static bool corrupt(const struct pstats *stats, const char *expected) {
    return error_set(stats->graph.reader->error, "expected %s: the file is corrupt", expected);
}

/* `key` is its first value. */
static bool take_function(struct pstats *stats, struct marshal_value key, uint32_t *function) {
    struct builder *builder = stats->graph.reader->builder;
    struct marshal_value file;
    struct marshal_value line;
    struct marshal_value name;
    *function = key.id;
    if (key.kind == MARSHAL_MEANING)
        return true;
    if (key.kind != MARSHAL_TUPLE || key.id != KEY_ITEMS)
        return corrupt(stats, "a function's file, line and name");
    if (!marshal_expect(&stats->marshal, MARSHAL_TEXT, &file) ||
        !marshal_expect(&stats->marshal, MARSHAL_NUMBER, &line) ||
        !marshal_expect(&stats->marshal, MARSHAL_TEXT, &name))
        return false;
    const int32_t number = line.number > 0 && line.number < INT32_MAX ? (int32_t)line.number : 0;
    const bool is_builtin = !number && (!file.id || span_is(builder_string(builder, file.id), "~"));
    const uint32_t frame = builder_add_frame(
        builder, (struct frame){.name = name.id,
                                .file = is_builtin ? 0 : file.id,
                                .line = number,
                                .start_line = number,
                                .kind = is_builtin ? FRAME_BUILTIN : FRAME_PLAIN});
    *function = intern(&stats->frames, &frame, sizeof frame);
    call_graph_function(&stats->graph, *function)->frame = frame;
    marshal_give_meaning(&stats->marshal, key, *function);
    return true;
}

/* Calibration can leave the profile module with times below zero. */
static bool convert(struct pstats *stats, double number, int64_t *figure) {
    if (!(number < (double)(INT64_MAX / 2)))
        return error_set(stats->graph.reader->error, "overflow: a figure does not fit 64 bits");
    stats->has_negative_times |= number <= -1;
    *figure = llround(fmax(number, 0));
    return true;
}

/* Two counts, and two times in nanoseconds. */
static bool take_figures(struct pstats *stats, int64_t figures[static FIGURES]) {
    for (size_t i = 0; i < FIGURES; i++) {
        struct marshal_value value;
        if (!marshal_expect(&stats->marshal, MARSHAL_NUMBER, &value) ||
            !convert(stats, value.number * (i < SELF ? 1 : (double)NANOSECONDS_PER_SECOND),
                     &figures[i]))
            return false;
    }
    return true;
}

/* From the profile module, an arc is only a count. */
static bool take_arc(struct pstats *stats, uint32_t caller, uint32_t callee) {
    int64_t figures[FIGURES] = {0};
    struct marshal_value value;
    if (!marshal_take(&stats->marshal, &value))
        return false;
    const bool has_costs = value.kind == MARSHAL_TUPLE && value.id == FIGURES;
    if (!has_costs && value.kind != MARSHAL_NUMBER)
        return corrupt(stats, "a caller's figures");
    if (!(has_costs ? take_figures(stats, figures)
                    : convert(stats, value.number, &figures[CALLS_OF_ARC])))
        return false;
    stats->graph.lacks_arc_costs |= !has_costs;
    const struct graph_arc arc = {caller, callee, stats->graph.functions.items[caller].frame,
                                  false};
    call_graph_add_arc(&stats->graph, arc, figures[CALLS_OF_ARC], &figures[TOTAL]);
    return true;
}

static bool take_callers(struct pstats *stats, uint32_t callee) {
    struct marshal_value key;
    if (!marshal_expect(&stats->marshal, MARSHAL_DICTIONARY, &key))
        return false;
    for (uint32_t caller = 0; marshal_take(&stats->marshal, &key);) {
        if (key.kind == MARSHAL_END)
            return true;
        if (!take_function(stats, key, &caller) || !take_arc(stats, caller, callee))
            break;
    }
    return false;
}

static bool take_entry(struct pstats *stats, struct marshal_value key) {
    uint32_t function = 0;
    struct marshal_value tuple;
    int64_t figures[FIGURES];
    if (!take_function(stats, key, &function) ||
        !marshal_expect(&stats->marshal, MARSHAL_TUPLE, &tuple))
        return false;
    if (tuple.id != FIGURES + 1)
        return corrupt(stats, "a function's four figures and its callers");
    if (!take_figures(stats, figures))
        return false;
    struct graph_function *known = call_graph_function(&stats->graph, function);
    known->calls = call_sum(known->calls, figures[CALLS_OF_FUNCTION]);
    call_graph_add_total(&stats->graph, function, &figures[TOTAL]);
    return call_graph_add_self(&stats->graph, (struct graph_self){function, known->frame},
                               &figures[SELF]) &&
           take_callers(stats, function);
}

static bool take_entries(struct pstats *stats) {
    struct marshal_value key;
    if (!marshal_expect(&stats->marshal, MARSHAL_DICTIONARY, &key))
        return false;
    while (marshal_take(&stats->marshal, &key)) {
        if (key.kind == MARSHAL_END)
            return true;
        if (!take_entry(stats, key))
            break;
    }
    return false;
}

static bool read_pstats(struct reader *reader) {
    struct pstats stats = {.marshal.reader = reader, .graph = {.reader = reader, .width = 1}};
    builder_add_type(reader->builder, "time", "nanoseconds");
    bool ok = take_entries(&stats);
    while (ok && input_need(reader->input, 1)) { /* files that were joined with cat */
        marshal_release(&stats.marshal);
        ok = take_entries(&stats);
    }
    if (stats.has_negative_times)
        builder_note(reader->builder, NOTE_WARNING, "times below zero were taken as 0");
    ok = ok ? call_graph_finish(&stats.graph)
            : error_wrap(reader->error, "byte %" PRIu64, reader->input->offset);
    marshal_release(&stats.marshal);
    call_graph_release(&stats.graph);
    intern_release(&stats.frames);
    return ok;
}

const struct format format_pstats = {
    .name = "pstats",
    .summary = "what Python's cProfile and pstats save",
    .sniff = sniff_pstats,
    .read = read_pstats,
};
