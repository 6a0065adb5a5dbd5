#include "formats/perf_data/attrs.h"

#include "base/timestamp.h"
#include "formats/perf/event.h"

#include <inttypes.h>
#include <time.h>

enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT };
enum { SOFTWARE_TASK_CLOCK = 1, SOFTWARE_SWITCHES = 3, SOFTWARE_DUMMY = 9 };

enum flag {
    FLAG_INHERIT = 1,
    FLAG_EXCLUDE_USER = 4,
    FLAG_EXCLUDE_KERNEL = 5,
    FLAG_FREQUENCY = 10,
    FLAG_SAMPLE_ID_ALL = 18,
    FLAG_USE_CLOCKID = 25,
    FLAG_CONTEXT_SWITCH = 26,
    FLAG_DEFER_CALLCHAIN = 38,
};

/* The start of a perf_event_attr. */
struct counter {
    uint32_t type;
    uint64_t config, period_or_frequency, flags;
    bool is_big_endian;
};

/* Flags are bit fields, which a big-endian compiler lays out from the top. */
static bool has_flag(const struct counter *counter, enum flag flag) {
    return counter->flags >> (counter->is_big_endian ? 63 - flag : flag) & 1;
}

/* For a recording that lost its names, as one does when perf is killed. */
static char *make_up_name(const struct counter *counter) {
    static const char *const hardware[] = {"cycles",
                                           "instructions",
                                           "cache-references",
                                           "cache-misses",
                                           "branches",
                                           "branch-misses",
                                           "bus-cycles",
                                           "stalled-cycles-frontend",
                                           "stalled-cycles-backend",
                                           "ref-cycles"};
    static const char *const software[] = {
        "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
        "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};
    const uint32_t event = (uint32_t)counter->config; /* the upper half is a kind of core */
    const char *modifier = has_flag(counter, FLAG_EXCLUDE_KERNEL) ? ":u"
                           : has_flag(counter, FLAG_EXCLUDE_USER) ? ":k"
                                                                  : "";
    if (counter->type == TYPE_HARDWARE && event < COUNT_OF(hardware))
        return string_format("%s%s", hardware[event], modifier);
    if (counter->type == TYPE_SOFTWARE && event < COUNT_OF(software))
        return string_format("%s%s", software[event], modifier);
    if (counter->type == TYPE_TRACEPOINT)
        return string_format("tracepoint-%" PRIu64, counter->config);
    return string_format("event-%" PRIu32 "-0x%" PRIx64 "%s", counter->type, counter->config,
                         modifier);
}

static enum perf_role role_of(const struct counter *counter) {
    if (counter->type != TYPE_SOFTWARE)
        return ROLE_PLAIN;
    if (counter->config <= SOFTWARE_TASK_CLOCK)
        return ROLE_CLOCK;
    if (counter->config == SOFTWARE_SWITCHES)
        return ROLE_SWITCH;
    return counter->config == SOFTWARE_DUMMY ? ROLE_DUMMY : ROLE_PLAIN;
}

static uint64_t period_of(const struct counter *counter) {
    if (!has_flag(counter, FLAG_FREQUENCY))
        return counter->period_or_frequency;
    return role_of(counter) == ROLE_CLOCK && counter->period_or_frequency
               ? (uint64_t)NANOSECONDS_PER_SECOND / counter->period_or_frequency
               : 1;
}

/* Fields that an older kernel lacks read as 0. */
static struct perf_attr parse_attr(struct perf_cursor bytes) {
    struct counter counter = {.is_big_endian =
                                  bytes.is_swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)};
    struct perf_attr attr = {0};
    counter.type = perf_take_u32(&bytes);
    perf_take_u32(&bytes); /* its size */
    counter.config = perf_take_u64(&bytes);
    counter.period_or_frequency = perf_take_u64(&bytes);
    attr.fields = perf_take_u64(&bytes);
    attr.read_format = perf_take_u64(&bytes);
    counter.flags = perf_take_u64(&bytes);
    perf_take(&bytes, 3, sizeof(uint64_t)); /* wake-ups and breakpoints */
    attr.branch_format = perf_take_u64(&bytes);
    attr.user_registers = perf_take_u64(&bytes);
    perf_take_u32(&bytes); /* the size of stack copies, which each sample repeats */
    const uint32_t clock = perf_take_u32(&bytes);
    perf_take(&bytes, 3, sizeof(uint32_t)); /* for hardware traces */
    attr.most_frames = perf_take_u16(&bytes);

    attr.name = make_up_name(&counter);
    attr.role = role_of(&counter);
    attr.period = period_of(&counter);
    attr.has_trailers = has_flag(&counter, FLAG_SAMPLE_ID_ALL);
    attr.is_inherited = has_flag(&counter, FLAG_INHERIT);
    attr.records_switches = has_flag(&counter, FLAG_CONTEXT_SWITCH);
    attr.defers_user_chains = has_flag(&counter, FLAG_DEFER_CALLCHAIN);
    attr.has_monotonic_clock = has_flag(&counter, FLAG_USE_CLOCKID) && clock == CLOCK_MONOTONIC;
    return attr;
}

void perf_attrs_add(struct perf_attrs *attrs, struct perf_cursor attr, struct perf_cursor ids) {
    while (ids.rest.length >= sizeof(uint64_t)) {
        const uint64_t id = perf_take_u64(&ids);
        *id_vector_slot(&attrs->attr_of_id, intern(&attrs->ids, &id, sizeof id)) =
            (uint32_t)attrs->all.count;
    }
    VECTOR_PUSH(attrs->all, parse_attr(attr));
}

void perf_attrs_release(struct perf_attrs *attrs) {
    for (size_t i = 0; i < attrs->all.count; i++)
        free(attrs->all.items[i].name);
    VECTOR_RELEASE(attrs->all);
    intern_release(&attrs->ids);
    VECTOR_RELEASE(attrs->attr_of_id);
}

struct perf_attr *perf_attrs_find(const struct perf_attrs *attrs, uint64_t id) {
    const uint32_t known = intern_find(&attrs->ids, &id, sizeof id);
    return known == INTERN_NONE ? NULL : &attrs->all.items[attrs->attr_of_id.items[known]];
}

/* perf sees to it that all events have their id in one place. 0 if the record has none. */
static uint64_t id_of(const struct perf_attr *any, const struct perf_record *record) {
    const bool is_outermost = any->fields & FIELD_IDENTIFIER;
    if (!is_outermost && !(any->fields & FIELD_ID))
        return 0;
    size_t offset = 0;
    if (record->type != RECORD_SAMPLE) {
        const size_t from_end = perf_attr_bytes(
            any, is_outermost ? FIELD_IDENTIFIER : FIELD_ID | FIELD_STREAM_ID | FIELD_CPU);
        if (!any->has_trailers || record->body.rest.length < from_end)
            return 0;
        offset = record->body.rest.length - from_end;
    } else if (!is_outermost) {
        offset = perf_attr_bytes(any, FIELD_IP | FIELD_TID | FIELD_TIME | FIELD_ADDR);
    }
    struct perf_cursor id = perf_cursor_at(record->body, offset);
    return perf_take_u64(&id);
}

const struct perf_attr *perf_attrs_of_record(const struct perf_attrs *attrs,
                                             const struct perf_record *record) {
    if (attrs->all.count <= 1)
        return attrs->all.items;
    /* Records that perf made up have the id 0. */
    const uint64_t id = id_of(attrs->all.items, record);
    return id ? perf_attrs_find(attrs, id) : attrs->all.items;
}

void perf_attr_rename(struct perf_attr *attr, struct span name) {
    if (!name.length)
        return;
    free(attr->name);
    attr->name = span_copy(name);
    const struct span bare = span_head(perf_event_without_modifiers(name), span_find(name, '/'));
    if (span_is(bare, "sched:sched_switch"))
        attr->role = ROLE_SWITCH;
    else if (span_is(bare, PERF_OFF_CPU_EVENT))
        attr->role = ROLE_OFF_CPU;
}
