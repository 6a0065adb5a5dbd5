/* The events of a recording: what each counts, and which fields its records have. */
#pragma once

#include "base/intern.h"
#include "formats/perf_data/record.h"

enum perf_field {
    FIELD_IP = 1 << 0,
    FIELD_TID = 1 << 1,
    FIELD_TIME = 1 << 2,
    FIELD_ADDR = 1 << 3,
    FIELD_READ = 1 << 4,
    FIELD_CALLCHAIN = 1 << 5,
    FIELD_ID = 1 << 6,
    FIELD_CPU = 1 << 7,
    FIELD_PERIOD = 1 << 8,
    FIELD_STREAM_ID = 1 << 9,
    FIELD_RAW = 1 << 10,
    FIELD_BRANCH_STACK = 1 << 11,
    FIELD_REGS_USER = 1 << 12,
    FIELD_STACK_USER = 1 << 13,
    FIELD_IDENTIFIER = 1 << 16,
};

enum perf_role {
    ROLE_PLAIN,
    ROLE_CLOCK,
    ROLE_DUMMY,   /* it only carries mappings and names */
    ROLE_SWITCH,  /* it is sampled as a thread leaves the CPU */
    ROLE_OFF_CPU, /* of perf record --off-cpu */
};

struct perf_attr {
    char *name; /* as perf prints it; made up from the rest until the recording gives one */
    enum perf_role role;
    uint64_t period; /* of a sample that has none of its own */
    uint64_t fields; /* enum perf_field */
    uint64_t read_format, branch_format, user_registers;
    uint16_t most_frames;    /* 0 for the kernel's default */
    bool has_trailers;       /* records other than samples end with some of the fields */
    bool is_inherited;       /* by the threads that a thread starts */
    bool records_switches;   /* as with --switch-events */
    bool defers_user_chains; /* to records of their own */
    bool has_monotonic_clock;
};

struct perf_attrs {
    VECTOR(struct perf_attr) all;
    struct intern_table ids;
    id_vector attr_of_id;
};

/* `ids` holds the event's ids and nothing else. */
void perf_attrs_add(struct perf_attrs *attrs, struct perf_cursor attr, struct perf_cursor ids);
void perf_attrs_release(struct perf_attrs *attrs);

/* NULL if no event has the id. */
struct perf_attr *perf_attrs_find(const struct perf_attrs *attrs, uint64_t id);
/* The event of a record of the kernel's; NULL if it names none that is known. */
const struct perf_attr *perf_attrs_of_record(const struct perf_attrs *attrs,
                                             const struct perf_record *record);

void perf_attr_rename(struct perf_attr *attr, struct span name);

/* So many bytes do these fields take, of those that the event has. */
static inline size_t perf_attr_bytes(const struct perf_attr *attr, uint64_t fields) {
    size_t bytes = 0;
    for (fields &= attr->fields; fields; fields &= fields - 1)
        bytes += sizeof(uint64_t);
    return bytes;
}
