/* The lines of a callgrind file that follow its headers: names, costs, calls and jumps. */
#pragma once

#include "formats/common/calls/graph.h"

enum { CALLGRIND_MOST_POSITIONS = 3 };
enum callgrind_position { POSITION_OTHER, POSITION_ADDRESS, POSITION_LINE };
enum callgrind_table { TABLE_BINARIES, TABLE_FILES, TABLE_FUNCTIONS, TABLE_COUNT };

/* Strings of the profile. */
struct callgrind_function {
    uint32_t binary, file, name;
};

struct callgrind_details {
    int32_t start_line;
    uint32_t mapping;
    bool is_defined; /* it is more than a callee */
};

/* Start with {.graph.reader}. The headers set the graph's width and what precedes the blank line.
 */
struct callgrind_body {
    struct call_graph graph;
    enum callgrind_position positions[CALLGRIND_MOST_POSITIONS];
    size_t position_count;
    id_vector types;    /* by column of costs */
    bool is_cachegrind; /* which does not say what file is a function's own */

    struct key_table names[TABLE_COUNT]; /* from numbers to strings */
    struct intern_table functions;
    VECTOR(struct callgrind_details) details;  /* by function */
    struct callgrind_function current, callee; /* the first has the file of the lines that follow */
    bool has_callee_binary, has_callee_file;
    uint32_t function_plus_one;
    bool is_nested, separates_recursion;
    bool awaits_call_cost;
    int64_t call_count;
    uint64_t last[CALLGRIND_MOST_POSITIONS];
    uint64_t negative_costs;
};

/* Whether a line is one of the body's, by its start. */
bool callgrind_is_body(struct span line);
/* These fail without saying where. */
bool callgrind_take_body(struct callgrind_body *body, struct span line);
/* Fills one cost for each type. */
bool callgrind_parse_costs(struct callgrind_body *body, struct span text, int64_t *costs);

/* Completes the graph's functions. */
void callgrind_end_body(struct callgrind_body *body);
void callgrind_release_body(struct callgrind_body *body);
