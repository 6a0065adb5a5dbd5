/* A trace as its file gives it. Events come in any order, so they are kept, in a few words each,
 * until all are read. */
#pragma once

#include "formats/cpuprofile/v8.h"

/* In place of a frame, for the event that ends a span. */
#define TRACE_END UINT32_MAX

struct trace_span {
    int64_t start_ns, end_ns;
    uint32_t frame;
    uint32_t detail; /* a string */
    uint64_t
        rank; /* its order in the file; then, lower for the caller of a span of the same time */
};

/* A "B" or an "E". */
struct trace_edge {
    int64_t time_ns;
    uint32_t frame, detail;
    uint64_t order; /* in the file */
};

struct trace_sample {
    int64_t time_ns, weight;
    uint32_t stack;
    uint32_t order;
};

typedef VECTOR(struct trace_sample) trace_samples;

/* Texts are ids of the profile's strings. */
struct trace_thread {
    uint32_t pid, tid, name;
    uint32_t profiles; /* embedded ones that sample it */
    int64_t last_ns;
    int64_t sampled_from_ns, sampled_until_ns; /* by those that have been added */
    VECTOR(struct trace_span) spans;
    VECTOR(struct trace_edge) edges;
    trace_samples samples; /* from the top-level "samples"; their stacks are still frames' keys */
};

/* The parts of all embedded profiles lie end to end. This is a place among them. */
struct chunk_place {
    size_t node, link, sample, delta, line;
};

/* An event that begins or continues an embedded profile. */
struct trace_chunk {
    struct chunk_place first, end;
    int64_t time_ns, start_ns, end_ns; /* the last two may be NO_TIME */
    uint64_t order;
    uint32_t profile, thread;
    uint32_t id; /* a string */
    bool begins_profile;
};

struct stack_frame {
    uint32_t frame;           /* 0 until it is defined */
    uint32_t parent_plus_one; /* a key */
    uint32_t stack, depth;    /* 0 until a sample needs them */
};

/* What no stack has. */
enum omission {
    OMITTED_END,
    OMITTED_UNFINISHED,
    OMITTED_ASYNCHRONOUS,
    OMITTED_SUMMARY,
    OMITTED_TIMELESS,
    OMITTED_UNKNOWN,
    OMISSIONS
};

struct trace_types {
    uint32_t time, calls, samples, sampled_time;
};

enum { TRACE_MOST_TYPES = 4 };

struct trace {
    struct reader *reader;
    struct json_reader *json;
    uint64_t events;
    struct buffer name, id, argument, detail; /* of the event being read */

    VECTOR(struct trace_thread) threads;
    struct intern_table thread_keys;
    id_vector process_names; /* by the string of a pid */
    id_vector frames;        /* by the string of a name */
    /* How many more spans were written right after their caller than right before it. */
    int64_t callers_first;

    struct v8 v8; /* has the nodes of all chunks */
    VECTOR(struct trace_chunk) chunks;
    VECTOR(int64_t) sample_ids, deltas_ns;
    VECTOR(int32_t) lines;
    struct intern_table profile_keys;

    struct intern_table stack_frame_keys;
    VECTOR(struct stack_frame) stack_frames;

    struct trace_types types;
    int64_t first_ns, last_ns; /* of all that was added to the profile */
    uint64_t omitted[OMISSIONS];
    uint64_t unclosed, overlapping, overstayed, lost_samples, untimed_samples;
    uint64_t malformed, first_malformed_line;
    bool has_overflowed; /* the tracer's buffer */
};
