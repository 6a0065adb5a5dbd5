/* What is kept of a file while it is read. Members come in any order, so nothing is resolved until
 * the end. Texts are ids in `strings`, and only those that a sample needs reach the profile. */
#pragma once

#include "base/intern.h"
#include "formats/firefox/table.h"

struct library {
    uint32_t name, path, code_id, breakpad_id;
    uint64_t start, end, offset; /* in a raw profile */
};

typedef VECTOR(struct library) library_vector;

enum code_table {
    TABLE_STACKS,
    TABLE_FRAMES,
    TABLE_FUNCS,
    TABLE_RESOURCES,
    TABLE_SOURCES,
    CODE_TABLE_COUNT,
};

/* What stacks are made of. Versions differ in which parts a thread has, and which all share. */
struct code_tables {
    struct table tables[CODE_TABLE_COUNT];
    id_vector strings;
    library_vector libraries;
};

enum event_table { TABLE_SAMPLES, TABLE_JS_ALLOCATIONS, TABLE_ALLOCATIONS, EVENT_TABLE_COUNT };

struct thread {
    uint32_t name, process_name, tid, pid;
    size_t number;  /* among its process's threads, from 0 */
    size_t process; /* index in the document */
    struct table events[EVENT_TABLE_COUNT];
    struct code_tables code;
};

struct meta {
    bool is_read;
    bool is_firefox; /* and not another program that writes its format */
    int64_t version; /* of the processed format; 0 if raw */
    int64_t interval_ns, start_ns;
    uint32_t product;
    uint32_t cpu_unit;
    id_vector categories;
};

/* A raw profile holds one more for each child process. A processed one is a single one. */
struct process {
    size_t parent;
    bool is_listed; /* in "processes", and not the value of "profile" */
    struct meta meta;
    struct code_tables shared;
};

/* A zeroed document is empty. */
struct document {
    struct intern_table strings;
    VECTOR(struct process) processes; /* parents first */
    VECTOR(struct thread) threads;    /* those that are whole, and have events */
    bool has_threads;
    uint64_t markers, counters; /* that were passed over */
};

/* After a failure, the document has what came before it. */
bool document_read(struct document *document, struct json_reader *json);
void document_release(struct document *document);
void thread_release(struct thread *thread);

static inline struct span document_string(const struct document *document, uint32_t string) {
    return intern_span(&document->strings, string);
}
