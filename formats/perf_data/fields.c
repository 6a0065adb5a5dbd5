#include "formats/perf_data/fields.h"

enum {
    READ_TIME_ENABLED = 1 << 0,
    READ_TIME_RUNNING = 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4,

    BRANCH_CALL_STACK = 1 << 11,
    BRANCH_HARDWARE_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,

    REGISTERS_32_BIT = 1,
    FIELDS_AFTER_TRAILING_TIME = FIELD_ID | FIELD_STREAM_ID | FIELD_CPU | FIELD_IDENTIFIER,
};

static size_t count_bits(uint64_t bits) {
    return (size_t)__builtin_popcountll(bits);
}

uint64_t perf_fields_time(const struct perf_attr *attr, const struct perf_record *record) {
    if (!(attr->fields & FIELD_TIME) || (record->type != RECORD_SAMPLE && !attr->has_trailers))
        return 0;
    /* In a record that is too short, the difference wraps round to beyond its end. */
    struct perf_cursor time = perf_cursor_at(
        record->body, record->type == RECORD_SAMPLE
                          ? perf_attr_bytes(attr, FIELD_IDENTIFIER | FIELD_IP | FIELD_TID)
                          : record->body.rest.length -
                                perf_attr_bytes(attr, FIELD_TIME | FIELDS_AFTER_TRAILING_TIME));
    return perf_take_u64(&time);
}

static inline uint64_t take_field(struct perf_cursor *body, const struct perf_attr *attr,
                                  enum perf_field field, uint64_t otherwise) {
    return attr->fields & field ? perf_take_u64(body) : otherwise;
}

static inline void take_pair(struct perf_cursor *body, const struct perf_attr *attr,
                             enum perf_field field, uint32_t *first, uint32_t *second) {
    *first = attr->fields & field ? perf_take_u32(body) : PERF_NO_ID;
    *second = attr->fields & field ? perf_take_u32(body) : PERF_NO_ID;
}

static size_t count_times(uint64_t read_format) {
    return count_bits(read_format & (READ_TIME_ENABLED | READ_TIME_RUNNING));
}

/* A group has its times once, ahead of its counters; a lone counter has them after its value. */
static size_t counter_bytes(uint64_t format) {
    return sizeof(uint64_t) * (1 + count_bits(format & (READ_ID | READ_LOST)) +
                               (format & READ_GROUP ? 0 : count_times(format)));
}

static struct span take_counters(struct perf_cursor *body, uint64_t format) {
    const uint64_t count = format & READ_GROUP ? perf_take_u64(body) : 1;
    perf_take(body, format & READ_GROUP ? count_times(format) : 0, sizeof(uint64_t));
    const struct span counters = perf_take(body, count, counter_bytes(format));
    return format & READ_ID ? counters : SPAN("");
}

bool perf_fields_take_counter(struct perf_fields *fields, uint64_t *id, uint64_t *value) {
    const uint64_t format = fields->attr->read_format;
    struct perf_cursor counter = {fields->counters, fields->is_swapped, false};
    fields->counters = span_from(fields->counters, counter_bytes(format));
    *value = perf_take_u64(&counter);
    perf_take(&counter, format & READ_GROUP ? 0 : count_times(format), sizeof(uint64_t));
    *id = perf_take_u64(&counter);
    return !counter.has_overrun;
}

/* Other branch stacks list recent jumps, which are no callers. */
static struct span take_calls(struct perf_cursor *body, uint64_t format) {
    const uint64_t count = perf_take_u64(body);
    perf_take(body, format & BRANCH_HARDWARE_INDEX ? 1 : 0, sizeof(uint64_t));
    const struct span branches = perf_take(body, count, BRANCH_BYTES);
    perf_take(body, format & BRANCH_COUNTERS ? count : 0, sizeof(uint64_t));
    return format & BRANCH_CALL_STACK ? branches : SPAN("");
}

static void take_user_state(struct perf_cursor *body, struct perf_fields *fields) {
    const struct perf_attr *attr = fields->attr;
    const uint64_t abi = take_field(body, attr, FIELD_REGS_USER, 0);
    fields->is_32_bit = abi == REGISTERS_32_BIT;
    fields->registers =
        perf_take(body, abi ? count_bits(attr->user_registers) : 0, sizeof(uint64_t));
    fields->stack = perf_take(body, take_field(body, attr, FIELD_STACK_USER, 0), 1);
    fields->stack_asked = (uint32_t)fields->stack.length;
    if (fields->stack.length)
        fields->stack = span_head(fields->stack, perf_take_u64(body));
}

/* Newer perf writes a wait from a BPF program, so the sample's own fields are not the thread's. */
static bool take_embedded_wait(struct perf_fields *fields) {
    struct perf_cursor raw = {fields->raw, fields->is_swapped, false};
    fields->pid = perf_take_u32(&raw);
    fields->tid = perf_take_u32(&raw);
    fields->period = perf_take_u64(&raw);
    fields->chain = perf_take(&raw, perf_take_u64(&raw), sizeof(uint64_t));
    fields->mode = MODE_USER;
    fields->ip = 0;
    return !raw.has_overrun;
}

bool perf_fields_of_sample(const struct perf_attr *attr, const struct perf_record *record,
                           struct perf_fields *fields) {
    struct perf_cursor body = record->body;
    uint32_t spare = 0;
    fields->attr = attr;
    fields->mode = perf_record_mode(record);
    fields->is_swapped = body.is_swapped;
    take_field(&body, attr, FIELD_IDENTIFIER, 0);
    fields->ip = take_field(&body, attr, FIELD_IP, 0);
    take_pair(&body, attr, FIELD_TID, &fields->pid, &fields->tid);
    fields->time = take_field(&body, attr, FIELD_TIME, 0);
    perf_take(&body, perf_attr_bytes(attr, FIELD_ADDR | FIELD_ID | FIELD_STREAM_ID), 1);
    take_pair(&body, attr, FIELD_CPU, &fields->cpu, &spare);
    fields->period = take_field(&body, attr, FIELD_PERIOD, attr->period);
    fields->counters =
        attr->fields & FIELD_READ ? take_counters(&body, attr->read_format) : SPAN("");
    fields->chain = perf_take(&body, take_field(&body, attr, FIELD_CALLCHAIN, 0), sizeof(uint64_t));
    fields->raw = perf_take(&body, attr->fields & FIELD_RAW ? perf_take_u32(&body) : 0, 1);
    fields->calls =
        attr->fields & FIELD_BRANCH_STACK ? take_calls(&body, attr->branch_format) : SPAN("");
    take_user_state(&body, fields);
    return !body.has_overrun &&
           (attr->role != ROLE_OFF_CPU || !fields->raw.length || take_embedded_wait(fields));
}

struct perf_fields perf_fields_of_trailer(const struct perf_attr *attr,
                                          const struct perf_record *record) {
    struct perf_fields fields = {
        .attr = attr, .pid = PERF_NO_ID, .tid = PERF_NO_ID, .cpu = PERF_NO_ID};
    const size_t bytes = perf_attr_bytes(attr, FIELD_TID | FIELD_TIME | FIELDS_AFTER_TRAILING_TIME);
    if (!attr->has_trailers || record->body.rest.length < bytes)
        return fields;
    struct perf_cursor trailer = perf_cursor_at(record->body, record->body.rest.length - bytes);
    uint32_t spare = 0;
    take_pair(&trailer, attr, FIELD_TID, &fields.pid, &fields.tid);
    fields.time = take_field(&trailer, attr, FIELD_TIME, 0);
    perf_take(&trailer, perf_attr_bytes(attr, FIELD_ID | FIELD_STREAM_ID), 1);
    take_pair(&trailer, attr, FIELD_CPU, &fields.cpu, &spare);
    return fields;
}
