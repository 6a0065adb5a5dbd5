/* Decodes the fields that an event asked for: a sample's, and those that end other records. */
#pragma once

#include "formats/perf_data/attrs.h"

#define PERF_NO_ID UINT32_MAX /* also what the kernel says of a thread that has all but ended */

enum { BRANCH_BYTES = 24 };

/* Spans lie in the record. */
struct perf_fields {
    const struct perf_attr *attr;
    enum perf_mode mode;
    bool is_swapped;
    uint32_t pid, tid, cpu; /* or PERF_NO_ID */
    uint64_t time;          /* or 0 */

    /* The rest is only a sample's. */
    uint64_t ip, period;
    struct span counters; /* for perf_fields_take_counter */
    struct span chain;    /* words, leaf first */
    struct span raw;
    struct span calls; /* the hardware's call stack, innermost first: from, to and flags */
    struct span registers, stack;
    uint32_t stack_asked;
    bool is_32_bit;
};

/* 0 if the record has no time. */
uint64_t perf_fields_time(const struct perf_attr *attr, const struct perf_record *record);

/* False if the record is too short for its fields. */
bool perf_fields_of_sample(const struct perf_attr *attr, const struct perf_record *record,
                           struct perf_fields *fields);
struct perf_fields perf_fields_of_trailer(const struct perf_attr *attr,
                                          const struct perf_record *record);

/* Takes the next of the running counts that a sample has read. False if there is none. */
bool perf_fields_take_counter(struct perf_fields *fields, uint64_t *id, uint64_t *value);
