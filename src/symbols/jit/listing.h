/* What a runtime says of the code that it generates: a perf-PID.map or a jitdump. */
#pragma once

#include "base/span.h"
#include "base/vector.h"

/* A function's stay at one place. Its texts are part of the file's bytes. */
struct jit_code {
    uint64_t start, size;
    int64_t time_ns; /* when it came there; 0 in a map */
    struct span name;
    size_t first_line, line_count;
};

/* It holds from an offset in the code up to the next line's. */
struct jit_line {
    uint64_t offset;
    struct span file;
    int32_t number;
};

struct jit_listing {
    VECTOR(struct jit_code) codes; /* in the order of the file */
    VECTOR(struct jit_line) lines;
    bool has_monotonic_times;
};

/* Returns how many lines were not "START SIZE NAME". */
size_t jit_listing_read_map(struct jit_listing *listing, struct span text);
/* False if it is no jitdump. A last record that is cut short is one that is still being written. */
bool jit_listing_read_dump(struct jit_listing *listing, struct span bytes);
void jit_listing_release(struct jit_listing *listing);

/* NULL if the code has no lines there. */
const struct jit_line *jit_listing_line(const struct jit_listing *listing,
                                        const struct jit_code *code, uint64_t address);
