/* The kinds of record in perf.data. The kernel's own header would do for some, but it is only as
 * new as the machine that builds this. */
#pragma once

#include "formats/perf_data/cursor.h"

enum perf_record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_EXIT = 4,
    RECORD_THROTTLE = 5,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    RECORD_KSYMBOL = 17,

    /* From here on they are perf's own, and have no time. */
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_STAT = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};

/* Whose code was running: the lowest bits of `misc`. */
enum perf_mode {
    MODE_UNKNOWN,
    MODE_KERNEL,
    MODE_USER,
    MODE_HYPERVISOR,
    MODE_GUEST_KERNEL,
    MODE_GUEST_USER,
    MODE_MASK = 7,
};

enum { RECORD_HEADER_BYTES = 8 };

struct perf_record {
    uint32_t type;
    uint16_t misc;
    uint16_t size; /* with the header */
    struct perf_cursor body;
};

/* `bytes` start with a whole header. The body is as much of it as they hold. */
static inline struct perf_record perf_record_at(struct span bytes, bool is_swapped) {
    struct perf_cursor header = {{bytes.data, RECORD_HEADER_BYTES}, is_swapped, false};
    struct perf_record record;
    record.type = perf_take_u32(&header);
    record.misc = perf_take_u16(&header);
    record.size = perf_take_u16(&header);
    record.body = (struct perf_cursor){
        span_from(span_head(bytes, record.size), RECORD_HEADER_BYTES), is_swapped, false};
    return record;
}

static inline enum perf_mode perf_record_mode(const struct perf_record *record) {
    return (enum perf_mode)(record->misc & MODE_MASK);
}
