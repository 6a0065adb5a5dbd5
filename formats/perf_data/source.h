/* Cuts one file or pipe into records, and unpacks those that perf record -z has packed. */
#pragma once

#include "formats/io/input.h"
#include "formats/perf_data/record.h"

/* Start with {.input, .is_swapped, .end}. */
struct perf_source {
    struct input *input; /* at the first record */
    bool is_swapped;
    uint64_t end; /* the offset at which records stop, or UINT64_MAX for the input's end */

    /* Why it stopped early, if it did. */
    const char *flaw;
    bool is_cut;

    uint64_t bytes_to_skip;
    struct ZSTD_DCtx_s *zstd;
    size_t zstd_bytes;    /* the most that it has held */
    struct span packed;   /* in the input's window */
    bool may_unpack_more; /* without more input */
    struct buffer unpacked;
    size_t unpacked_taken;
};

enum perf_source_step {
    SOURCE_RECORD,
    SOURCE_NEEDS_INPUT, /* call input_more, and then again */
    SOURCE_ENDED,
};

/* It never reads. The record lasts until the next call; its header lies just before its body,
 * except that the body of tracing data is the data. */
enum perf_source_step perf_source_next(struct perf_source *source, struct perf_record *record);
/* Leaves the input to its owner. */
void perf_source_release(struct perf_source *source);
