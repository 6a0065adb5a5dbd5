#include "formats/perf_data/preamble.h"

#include "base/buffer.h"
#include "base/timestamp.h"

#include <inttypes.h>

enum {
    BUILD_ID_BYTES = 20,
    MISC_BUILD_ID_HAS_SIZE = 1 << 15,
    COMPRESSION_ZSTD = 1,
    UPDATE_NAME = 2,
    SMALLEST_ATTR_BYTES = 64,
};

#define HARDWARE_TRACE "a hardware trace"

uint32_t perf_preamble_spell_build_id(const struct perf_preamble *preamble, struct span bytes) {
    struct buffer text = {0};
    bool is_zero = true;
    buffer_add_hex(&text, bytes);
    for (size_t i = 0; i < bytes.length; i++)
        is_zero &= !bytes.data[i];
    const uint32_t id = is_zero ? 0 : builder_add_string(preamble->builder, buffer_span(&text));
    buffer_release(&text);
    return id;
}

uint32_t perf_preamble_build_id(const struct perf_preamble *preamble, uint32_t path) {
    return path < preamble->build_id_of_path.count ? preamble->build_id_of_path.items[path] : 0;
}

static bool add_build_id(struct perf_preamble *preamble, struct perf_record record) {
    perf_take_u32(&record.body); /* the machine */
    const struct span field = perf_take(&record.body, BUILD_ID_BYTES + 4, 1);
    const enum perf_mode mode = perf_record_mode(&record);
    if (record.body.has_overrun || mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
        return !record.body.has_overrun;
    size_t length = BUILD_ID_BYTES;
    if (record.misc & MISC_BUILD_ID_HAS_SIZE)
        length = MIN(length, (unsigned char)field.data[BUILD_ID_BYTES]);
    struct span path = perf_unpadded(record.body.rest);
    /* Where perf found the kernel's image, it gives that file's name. */
    if (mode == MODE_KERNEL && !span_starts_with(path, "[") &&
        span_find_text(span_basename(path), ".ko") == SPAN_NOT_FOUND &&
        !span_starts_with(path, "bpf_"))
        path = SPAN(KERNEL_PATH);
    const uint32_t id = perf_preamble_spell_build_id(preamble, span_head(field, length));
    *id_vector_slot(&preamble->build_id_of_path, builder_add_string(preamble->builder, path)) = id;
    return true;
}

static bool add_build_ids(struct perf_preamble *preamble, struct perf_cursor list) {
    while (list.rest.length >= RECORD_HEADER_BYTES) {
        const struct perf_record record = perf_record_at(list.rest, list.is_swapped);
        if (record.size > list.rest.length || !add_build_id(preamble, record))
            return false;
        perf_take(&list, record.size, 1);
    }
    return true;
}

/* Comments are worded as by perf script --header. */
static uint32_t add_comment(const struct perf_preamble *preamble, const char *key,
                            struct span text) {
    builder_note(preamble->builder, NOTE_COMMENT, "%s : %.*s", key, (int)text.length, text.data);
    return builder_add_string(preamble->builder, text);
}

static void add_number(const struct perf_preamble *preamble, const char *key, uint64_t number,
                       const char *unit) {
    builder_note(preamble->builder, NOTE_COMMENT, "%s : %" PRIu64 "%s", key, number, unit);
}

static void add_time(const struct perf_preamble *preamble, const char *key, uint64_t time_ns) {
    const uint64_t second = NANOSECONDS_PER_SECOND;
    builder_note(preamble->builder, NOTE_COMMENT, "%s : %" PRIu64 ".%06" PRIu64, key,
                 time_ns / second, time_ns % second / 1000);
}

static void add_sample_times(const struct perf_preamble *preamble, struct perf_cursor *times) {
    const uint64_t first_ns = perf_take_u64(times);
    const uint64_t last_ns = perf_take_u64(times);
    if (!first_ns || last_ns < first_ns)
        return;
    add_time(preamble, "time of first sample", first_ns);
    add_time(preamble, "time of last sample", last_ns);
    builder_note(preamble->builder, NOTE_COMMENT, "sample duration : %10.3f ms",
                 (double)(last_ns - first_ns) / NANOSECONDS_PER_MILLISECOND);
}

static void add_command_line(const struct perf_preamble *preamble, struct perf_cursor *words) {
    struct buffer line = {0};
    for (uint32_t count = perf_take_u32(words); count && !words->has_overrun; count--) {
        buffer_separate(&line, " ");
        buffer_add(&line, perf_take_string(words));
    }
    add_comment(preamble, "cmdline", buffer_span(&line));
    buffer_release(&line);
}

static void name_events(struct perf_preamble *preamble, struct perf_cursor *list) {
    const struct perf_attrs *attrs = &preamble->attrs;
    const uint32_t count = perf_take_u32(list);
    const uint32_t attr_bytes = perf_take_u32(list);
    for (uint32_t i = 0; i < count; i++) {
        perf_take(list, attr_bytes, 1);
        const uint32_t id_count = perf_take_u32(list);
        const struct span name = perf_take_string(list);
        const struct span ids = perf_take(list, id_count, sizeof(uint64_t));
        if (list->has_overrun)
            return;
        struct perf_attr *attr =
            ids.length ? perf_attrs_find(attrs, perf_word_at(ids.data, list->is_swapped)) : NULL;
        if (attr || i < attrs->all.count)
            perf_attr_rename(attr ? attr : &attrs->all.items[i], name);
        builder_note(preamble->builder, NOTE_COMMENT, "event : name = %.*s", SPAN_QUOTE(name));
    }
}

/* Tracing data holds the kernel's text that describes each tracepoint's arguments. */
static size_t find_next_pid_offset(struct span text) {
    static const char field[] = " next_pid;\toffset:";
    uint64_t offset = 0;
    text = span_from(text, span_find_text(text, "name: sched_switch\n"));
    text = span_from(span_from(text, span_find_text(text, field)), strlen(field));
    return span_take_unsigned(&text, 10, &offset) ? offset : 0;
}

static void add_clock(const struct perf_preamble *preamble, struct perf_cursor *clock) {
    perf_take(clock, 2, sizeof(uint32_t)); /* a version, and which clock */
    const uint64_t date_ns = perf_take_u64(clock);
    add_time(preamble, "reference time (TOD)", date_ns);
    add_time(preamble, "reference time (clock)", perf_take_u64(clock));
}

bool perf_preamble_reads(enum perf_feature feature) {
    return feature <= FEATURE_EVENT_NAMES || feature == FEATURE_SAMPLE_TIMES ||
           feature == FEATURE_COMPRESSION || feature == FEATURE_CLOCK;
}

bool perf_preamble_add_feature(struct perf_preamble *preamble, uint64_t feature,
                               struct perf_cursor contents) {
    switch (feature) {
    case FEATURE_TRACING_DATA:
        preamble->next_pid_offset = find_next_pid_offset(contents.rest);
        break;
    case FEATURE_BUILD_IDS:
        return add_build_ids(preamble, contents);
    case FEATURE_HOST:
        add_comment(preamble, "hostname", perf_take_string(&contents));
        break;
    case FEATURE_KERNEL_RELEASE:
        builder_metadata(preamble->builder)->kernel_release =
            add_comment(preamble, "os release", perf_take_string(&contents));
        break;
    case FEATURE_PERF_VERSION:
        add_comment(preamble, "perf version", perf_take_string(&contents));
        break;
    case FEATURE_ARCHITECTURE:
        preamble->architecture = add_comment(preamble, "arch", perf_take_string(&contents));
        break;
    case FEATURE_CPU_COUNTS: {
        const uint32_t available = perf_take_u32(&contents);
        add_number(preamble, "nrcpus online", perf_take_u32(&contents), "");
        add_number(preamble, "nrcpus avail", available, "");
        break;
    }
    case FEATURE_CPU_MODEL:
    case FEATURE_CPU_ID:
        /* Some architectures have nothing to say here. */
        if (contents.rest.length)
            add_comment(preamble, feature == FEATURE_CPU_ID ? "cpuid" : "cpudesc",
                        perf_take_string(&contents));
        break;
    case FEATURE_MEMORY:
        add_number(preamble, "total memory", perf_take_u64(&contents), " kB");
        break;
    case FEATURE_COMMAND_LINE:
        add_command_line(preamble, &contents);
        break;
    case FEATURE_EVENT_NAMES:
        name_events(preamble, &contents);
        break;
    case FEATURE_SAMPLE_TIMES:
        add_sample_times(preamble, &contents);
        break;
    case FEATURE_CLOCK:
        add_clock(preamble, &contents);
        break;
    case FEATURE_COMPRESSION:
        perf_take_u32(&contents); /* a version */
        if (perf_take_u32(&contents) > COMPRESSION_ZSTD)
            preamble->undecoded = "a compression other than zstd";
        break;
    case FEATURE_HARDWARE_TRACE:
        preamble->undecoded = HARDWARE_TRACE;
        break;
    default:
        preamble->has_parts |= feature == FEATURE_FOLDER;
        preamble->is_of_stat |= feature == FEATURE_STAT;
        preamble->is_of_simpleperf |= feature == FEATURE_SIMPLEPERF;
    }
    return !contents.has_overrun;
}

void perf_preamble_add_attr(struct perf_preamble *preamble, struct perf_cursor attr,
                            struct perf_cursor ids) {
    perf_attrs_add(&preamble->attrs, attr, ids);
    const struct perf_attr *added = &VECTOR_LAST(preamble->attrs.all);
    struct metadata *meta = builder_metadata(preamble->builder);
    meta->has_monotonic_clock |= added->has_monotonic_clock;
    if (added->defers_user_chains)
        preamble->undecoded = "deferred call chains";
}

static bool add_attr_record(struct perf_preamble *preamble, struct perf_cursor body) {
    struct perf_cursor size_field = perf_cursor_at(body, sizeof(uint32_t));
    const uint32_t size = perf_take_u32(&size_field);
    struct perf_cursor attr = body;
    attr.rest = perf_take(&body, MAX(size, SMALLEST_ATTR_BYTES), 1);
    if (!body.has_overrun)
        perf_preamble_add_attr(preamble, attr, body);
    return !body.has_overrun;
}

static bool update_event(struct perf_preamble *preamble, struct perf_cursor body) {
    const uint64_t kind = perf_take_u64(&body);
    struct perf_attr *attr = perf_attrs_find(&preamble->attrs, perf_take_u64(&body));
    if (attr && kind == UPDATE_NAME)
        perf_attr_rename(attr, perf_unpadded(body.rest));
    return !body.has_overrun;
}

bool perf_preamble_add_record(struct perf_preamble *preamble, struct perf_record record) {
    switch (record.type) {
    case RECORD_ATTR:
        return add_attr_record(preamble, record.body);
    case RECORD_TRACING_DATA:
        return perf_preamble_add_feature(preamble, FEATURE_TRACING_DATA, record.body);
    case RECORD_BUILD_ID:
        return add_build_id(preamble, record);
    case RECORD_EVENT_UPDATE:
        return update_event(preamble, record.body);
    case RECORD_FEATURE: {
        const uint64_t feature = perf_take_u64(&record.body);
        /* The list ends with an empty feature, whose number is the first that this perf lacks. */
        return !record.body.rest.length ||
               perf_preamble_add_feature(preamble, feature, record.body);
    }
    case RECORD_AUXTRACE_INFO:
    case RECORD_AUXTRACE:
        preamble->undecoded = HARDWARE_TRACE;
        return true;
    default:
        preamble->is_of_stat |= record.type == RECORD_STAT;
        return true;
    }
}

void perf_preamble_release(struct perf_preamble *preamble) {
    perf_attrs_release(&preamble->attrs);
    VECTOR_RELEASE(preamble->build_id_of_path);
}
