#include "formats/austin/measures.h"

enum measure { SAMPLES, WEIGHT, WALL, CPU, MEMORY, GROWTH, FALL };

static const struct {
    const char *name, *unit;
} types[AUSTIN_MOST_TYPES] = {
    [SAMPLES] = {"samples", "count"},     [WEIGHT] = {"weight", ""},
    [WALL] = {"wall", "microseconds"},    [CPU] = {"cpu", "microseconds"},
    [MEMORY] = {"memory", "bytes"},       [GROWTH] = {"memory_growth", "bytes"},
    [FALL] = {"memory_release", "bytes"},
};

enum austin_mode austin_mode_named(struct span name) {
    static const char *const names[] = {[AUSTIN_WALL] = "wall",
                                        [AUSTIN_CPU] = "cpu",
                                        [AUSTIN_MEMORY] = "memory",
                                        [AUSTIN_FULL] = "full"};
    for (enum austin_mode mode = AUSTIN_WALL; mode <= AUSTIN_FULL; mode++)
        if (span_is(name, names[mode]))
            return mode;
    return AUSTIN_UNSTATED;
}

bool austin_line_suits(const struct austin_line *line, enum austin_mode mode) {
    return mode == AUSTIN_UNSTATED || (mode == AUSTIN_FULL) == (line->form != AUSTIN_ONE_VALUE);
}

static uint32_t type_of(struct austin_measures *measures, enum measure measure) {
    struct builder *builder = measures->builder;
    if (measures->places[measure])
        return measures->places[measure] - 1;
    const uint32_t type = builder_add_type(builder, types[measure].name, types[measure].unit);
    measures->places[measure] = type + 1;
    /* In full mode the count includes idle samples, so it is not that of CPU time. */
    if (measures->places[SAMPLES] &&
        (measure == SAMPLES || measure == WALL || (measure == CPU && measures->mode == AUSTIN_CPU)))
        builder_set_counter(builder, type, measures->places[SAMPLES] - 1);
    if (measure != SAMPLES && measure != MEMORY && !builder_metadata(builder)->default_type)
        builder_metadata(builder)->default_type = builder_type(builder, type)->name;
    return type;
}

static void set_time(struct austin_measures *measures, int64_t *values, enum measure measure,
                     int64_t time) {
    values[type_of(measures, SAMPLES)] = 1;
    values[type_of(measures, measure)] = time;
}

static void set_memory(struct austin_measures *measures, int64_t *values, int64_t rise,
                       int64_t drop) {
    values[type_of(measures, MEMORY)] = rise + drop;
    values[type_of(measures, GROWTH)] = rise;
    values[type_of(measures, FALL)] = -drop;
}

bool austin_add_sample(struct austin_measures *measures, const struct austin_line *line,
                       uint32_t node, uint32_t labels, struct error *error) {
    int64_t values[AUSTIN_MOST_TYPES] = {0};
    const int64_t *given = line->values;
    if (line->form == AUSTIN_TIME_GROWTH_FALL) {
        set_time(measures, values, WALL, given[0]);
        set_memory(measures, values, given[1], given[2]);
    } else if (line->form == AUSTIN_TIME_IDLE_MEMORY) {
        set_time(measures, values, WALL, given[0]);
        set_time(measures, values, CPU, given[1] ? 0 : given[0]);
        set_memory(measures, values, MAX(given[2], 0), MIN(given[2], 0));
    } else if (measures->mode == AUSTIN_MEMORY) {
        set_memory(measures, values, MAX(given[0], 0), MIN(given[0], 0));
    } else if (measures->mode == AUSTIN_UNSTATED) {
        values[type_of(measures, WEIGHT)] = given[0];
    } else {
        set_time(measures, values, measures->mode == AUSTIN_CPU ? CPU : WALL, given[0]);
    }
    return builder_add_sample(measures->builder, node, labels, NO_TIME, values, error);
}
