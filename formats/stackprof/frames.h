/* The functions of a stackprof dump, which are also its call graph. */
#pragma once

#include "formats/common/calls/graph.h"
#include "formats/common/json/reader.h"

/* Samples that ended at one line of a function. */
struct line_samples {
    int32_t line;
    int64_t count;
};

struct ruby_function {
    struct frame frame;
    int64_t self;
    size_t first_line, end_line; /* in the dump's `lines` */
    bool is_described;
};

struct ruby_edge {
    uint32_t caller, callee;
    int64_t count;
};

/* Start with {.graph = {.reader, .width = 1}}. */
struct ruby_frames {
    struct call_graph graph;
    struct intern_table ids;
    VECTOR(struct ruby_function) functions;
    VECTOR(struct line_samples) lines;
    VECTOR(struct ruby_edge) edges;
};

/* Reads the value of "frames". */
void ruby_frames_read(struct ruby_frames *frames, struct json_reader *json);
/* NULL if the dump does not describe it. */
struct ruby_function *ruby_frames_find(const struct ruby_frames *frames, uint64_t id);

/* Takes up to `*count` of the samples that end in the function, all from one line, and returns
 * that; 0 if their line is unknown. */
int32_t ruby_frames_take_line(struct ruby_frames *frames, struct ruby_function *function,
                              int64_t *count);
uint32_t ruby_frames_at_line(const struct ruby_frames *frames, const struct ruby_function *function,
                             int32_t line);

/* For a dump without stacks. */
bool ruby_frames_add_graph(struct ruby_frames *frames);
void ruby_frames_release(struct ruby_frames *frames);
