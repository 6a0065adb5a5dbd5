/* What a recording says of itself: its events, its machine and its binaries' build ids. A file has
 * these in sections, and a pipe in records. */
#pragma once

#include "formats/perf_data/attrs.h"
#include "model/builder.h"

enum perf_feature {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_PERF_VERSION = 5,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_CPU_COUNTS = 7,
    FEATURE_CPU_MODEL = 8,
    FEATURE_CPU_ID = 9,
    FEATURE_MEMORY = 10,
    FEATURE_COMMAND_LINE = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_HARDWARE_TRACE = 18,
    FEATURE_STAT = 19,
    FEATURE_SAMPLE_TIMES = 21,
    FEATURE_FOLDER = 24,
    FEATURE_COMPRESSION = 27,
    FEATURE_CLOCK = 29,
    FEATURE_SIMPLEPERF = 129,
    FEATURE_COUNT = 256,
};

#define KERNEL_PATH "[kernel.kallsyms]"

/* Start with {.builder}, which holds its strings and takes its comments. */
struct perf_preamble {
    struct builder *builder;
    struct perf_attrs attrs;
    id_vector build_id_of_path; /* strings by string */
    uint32_t architecture;
    size_t next_pid_offset; /* in the arguments of sched_switch; 0 if unknown */
    bool has_parts, is_of_stat, is_of_simpleperf;
    const char *undecoded; /* what it holds that only perf decodes, or NULL */
};

/* Whether the contents of a feature matter. */
bool perf_preamble_reads(enum perf_feature feature);
/* False if its contents are damaged. */
bool perf_preamble_add_feature(struct perf_preamble *preamble, uint64_t feature,
                               struct perf_cursor contents);
void perf_preamble_add_attr(struct perf_preamble *preamble, struct perf_cursor attr,
                            struct perf_cursor ids);
/* For any record of perf's own. False if it is damaged. */
bool perf_preamble_add_record(struct perf_preamble *preamble, struct perf_record record);

/* The string that spells an id; 0 for one of no bytes or all zeroes. */
uint32_t perf_preamble_spell_build_id(const struct perf_preamble *preamble, struct span bytes);
/* 0 if none was recorded. */
uint32_t perf_preamble_build_id(const struct perf_preamble *preamble, uint32_t path);

void perf_preamble_release(struct perf_preamble *preamble);
