/* A series kept file by file, so that adding or removing one costs the same however many there are.
 *
 * Files are joined to one builder as usual. After each, its samples and notes move from there to a
 * page, and the builder keeps only the tables that they refer to. */
#pragma once

#include "base/key_table.h"
#include "model/builder.h"

#include <stdatomic.h>

/* One file. It never changes, so threads may share it. */
struct history_page {
    char *name;
    int64_t time_ns; /* of its snapshot; NO_TIME for a file that was skipped */
    bool is_running; /* its cumulative types hold all that its process has counted */
    uint32_t count, type_count;
    uint32_t *rows;              /* by sample */
    int64_t *values;             /* by type, then by sample */
    struct weight_sums *weights; /* by type; zero unless it is counted */
    VECTOR(struct note) notes;
    struct metadata meta; /* of which only what joining adds up is this file's */
    atomic_uint references;
};

static inline const int64_t *history_page_values(const struct history_page *page, uint32_t type) {
    return page->values + (size_t)type * page->count;
}

void history_page_release(struct history_page *page);

/* What samples of different snapshots share. */
struct history_row {
    uint32_t node, labels;
    uint32_t stack; /* as model/readings.h counts them */
};

/* A running count is said again by the next page of its process, and is no less there. The
 * exceptions are listed, in order of sample, so that of most pages nothing else need be read. */
struct history_entry {
    struct history_page *page;
    bool starts_process; /* it is running, and so is some page before it */
    id_vector low;       /* samples of stacks that the page before lacks, or has more of */
    id_vector leaving;   /* samples of stacks that the page after lacks */
};

/* Some of a page's samples, in order. */
struct history_choice {
    const uint32_t *samples; /* NULL for the first `count` */
    size_t count;
};

static inline uint32_t history_chosen(struct history_choice choice, size_t index) {
    return choice.samples ? choice.samples[index] : (uint32_t)index;
}

/* A zeroed one is empty. */
struct history {
    VECTOR(struct history_entry) entries; /* in order of time */
    VECTOR(struct history_row) rows;
    uint32_t stack_count;
    /* Of the values that simply add up over pages, as levels and running counts do not. */
    VECTOR(int64_t) sums; /* by row, then by type */
    id_vector sum_counts; /* by row: how many values its sums hold */
    /* Something came that pages cannot hold: a change of sample types, a negative value, a table of
     * calls, or a file that is a series itself. The history is of no more use. */
    bool is_spoilt;

    struct key_table row_ids, stack_ids;
    struct intern_table sizeless_sets;
    id_vector sizeless; /* by label set */
    VECTOR(struct sample_type) types;
    size_t snapshot_count;
};

void history_release(struct history *history);

/* Takes what has been joined to `sum` since the last call, which may be only notes. `time_ns` is
 * that of the snapshot, if one was added. */
void history_take(struct history *history, struct builder *sum, const char *name, int64_t time_ns);
/* NULL if no page has that name. */
const struct history_page *history_find(const struct history *history, const char *name);
void history_remove(struct history *history, struct builder *sum, const struct history_page *page);
