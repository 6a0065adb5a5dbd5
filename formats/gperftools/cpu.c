#include "formats/gperftools/cpu.h"

#include "formats/common/legacy/memory_map.h"
#include "formats/common/scan.h"

enum { HEADER_WORDS = 5, PERIOD_WORD = 3, HANDLER_FRAMES = 2, STRAY_ONE_IN = 32 };

struct layout {
    size_t word_bytes;
    bool is_big_endian;
};

struct record {
    uint64_t count;
    size_t start, depth; /* in `addresses`, leaf first */
};

struct recording {
    struct reader *reader;
    struct layout layout;
    /* By `pprof --raw`, which has cleaned the stacks, and leaves no unit, trailer or map. */
    bool is_rewritten;
    VECTOR(struct record) records;
    VECTOR(uint64_t) addresses;
};

static uint64_t word_at(struct span bytes, struct layout layout, size_t index) {
    const unsigned char *word = (const unsigned char *)bytes.data + index * layout.word_bytes;
    uint64_t value = 0;
    for (size_t i = 0; i < layout.word_bytes; i++)
        value = value << 8 | word[layout.is_big_endian ? i : layout.word_bytes - 1 - i];
    return value;
}

/* The header is 0, 3, 0, the period in microseconds, 0. */
static bool find_layout(struct span head, struct layout *layout) {
    static const struct layout layouts[] = {{8, false}, {4, false}, {8, true}, {4, true}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *layout = layouts[i];
        if (head.length >= HEADER_WORDS * layout->word_bytes && word_at(head, *layout, 0) == 0 &&
            word_at(head, *layout, 1) == 3 && word_at(head, *layout, 2) == 0 &&
            word_at(head, *layout, PERIOD_WORD) > 0 && word_at(head, *layout, 4) == 0)
            return true;
    }
    return false;
}

static bool read_records(struct recording *recording) {
    struct reader *reader = recording->reader;
    struct input *input = reader->input;
    const struct layout layout = recording->layout;
    while (input_need(input, 2 * layout.word_bytes)) {
        const struct record record = {word_at(input->unread, layout, 0), recording->addresses.count,
                                      word_at(input->unread, layout, 1)};
        if (!reader_check_depth(reader, record.depth))
            return error_wrap(reader->error, "byte %ju", (uintmax_t)input->offset);
        const size_t length = (2 + record.depth) * layout.word_bytes;
        if (!input_need(input, length))
            break;
        for (size_t i = 0; i < record.depth; i++)
            VECTOR_PUSH(recording->addresses, word_at(input->unread, layout, 2 + i));
        input_consume(input, length);
        if (!record.count && record.depth == 1 && !VECTOR_LAST(recording->addresses))
            return true;
        VECTOR_PUSH(recording->records, record);
    }
    const bool ok =
        (recording->is_rewritten && !input->unread.length) ||
        reader_cut_short(reader,
                         "the CPU profile's records have no end; did the program exit normally?");
    input_consume(input, input->unread.length);
    return ok;
}

static void drop_second_frame(uint64_t *addresses, struct record *record) {
    addresses[record->start + 1] = addresses[record->start];
    record->start++;
    record->depth--;
}

/* A second frame that nearly every record shares is the profiler's own signal handler. */
static void drop_handler_frame(struct recording *recording) {
    uint64_t *addresses = recording->addresses.items;
    struct record *records = recording->records.items;
    const size_t count = recording->records.count;
    uint64_t commonest = 0; /* if any address has a majority, by Boyer and Moore's vote */
    size_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        if (records[i].depth < 2)
            continue;
        if (!lead)
            commonest = addresses[records[i].start + 1];
        lead = addresses[records[i].start + 1] == commonest ? lead + 1 : lead - 1;
    }
    size_t sharing = 0;
    for (size_t i = 0; i < count; i++)
        sharing += records[i].depth > 1 && addresses[records[i].start + 1] == commonest;
    for (size_t i = 0; sharing >= count - count / STRAY_ONE_IN && i < count; i++)
        if (records[i].depth > 1 && addresses[records[i].start + 1] == commonest)
            drop_second_frame(addresses, &records[i]);
}

static bool add_record(struct recording *recording, struct record record, id_vector *frames) {
    struct reader *reader = recording->reader;
    struct builder *builder = reader->builder;
    uint64_t *addresses = recording->addresses.items;
    const bool is_raw = !recording->is_rewritten;
    if (is_raw && record.depth > 1 && addresses[record.start] == addresses[record.start + 1])
        drop_second_frame(addresses, &record); /* from both the signal's context and the unwinder */
    frames->count = 0;
    for (size_t i = 0; i < record.depth; i++)
        VECTOR_PUSH(*frames, builder_add_frame(
                                 builder, (struct frame){.address = addresses[record.start + i] -
                                                                    (is_raw && i)}));
    int64_t values[2] = {(int64_t)record.count};
    if (record.count > INT64_MAX ||
        __builtin_mul_overflow(record.count, builder_metadata(builder)->period, &values[1]))
        return error_set(reader->error, "overflow: %ju samples' time does not fit 64 bits",
                         (uintmax_t)record.count);
    uint32_t node = 0;
    return scan_add_stack(reader, frames, &node) &&
           builder_add_sample(builder, node, 0, NO_TIME, values, reader->error);
}

static bool read_header(struct recording *recording, bool is_below_symbols) {
    struct reader *reader = recording->reader;
    struct builder *builder = reader->builder;
    input_need(reader->input, HEADER_WORDS * sizeof(uint64_t));
    if (!find_layout(reader->input->unread, &recording->layout))
        return error_set(reader->error, "the header is not that of a gperftools CPU profile");
    const uint64_t period = word_at(reader->input->unread, recording->layout, PERIOD_WORD);
    input_consume(reader->input, HEADER_WORDS * recording->layout.word_bytes);
    reader->input->line_number = 0; /* places are bytes from here on */
    recording->is_rewritten = is_below_symbols && period == 1;
    if (recording->is_rewritten) {
        builder_add_type(builder, "weight", "");
        builder_note(builder, NOTE_INFO,
                     "pprof --raw does not say whether it counts samples or bytes");
        return true;
    }
    if (__builtin_mul_overflow(period, 1000, &builder_metadata(builder)->period))
        return error_set(reader->error, "overflow: the sampling period does not fit 64 bits");
    builder_add_counter(builder, "samples");
    builder_add_type(builder, "cpu", "nanoseconds");
    builder_set_counter(builder, 1, 0);
    builder_metadata(builder)->period_type = builder_type(builder, 1)->name;
    builder_metadata(builder)->period_unit = builder_type(builder, 1)->unit;
    builder_metadata(builder)->drop_frames = builder_add_text(
        builder,
        "ProfileData::Add|(ProfileData|CpuProfiler)::prof_handler|__pthread_sighandler|__restore");
    return true;
}

bool cpu_profile_read(struct reader *reader, bool is_below_symbols) {
    struct recording recording = {.reader = reader};
    id_vector frames = {0};
    bool ok = read_header(&recording, is_below_symbols) && read_records(&recording);
    for (int i = 0; !recording.is_rewritten && i < HANDLER_FRAMES; i++)
        drop_handler_frame(&recording);
    for (size_t i = 0; ok && i < recording.records.count; i++)
        ok = add_record(&recording, recording.records.items[i], &frames);
    ok = ok && memory_map_read(reader);
    VECTOR_RELEASE(frames);
    VECTOR_RELEASE(recording.records);
    VECTOR_RELEASE(recording.addresses);
    return ok;
}

bool cpu_profile_starts(struct span head) {
    struct layout layout;
    return find_layout(head, &layout);
}
