#include "tests/support/perf_recording.h"

enum { ATTR_BYTES = 128, HEADER_BYTES = 104, FIRST_ID = 70, SAMPLE = 9, FIRST_OF_PERF = 64 };

static void put(const struct recording *recording, struct buffer *out, uint64_t number,
                size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        buffer_add_byte(out, (char)(number >> 8 * (recording->is_big_endian ? bytes - 1 - i : i)));
}

void recording_put(struct recording *recording, uint64_t number, size_t bytes) {
    put(recording, &recording->body, number, bytes);
}

void recording_put_text(struct recording *recording, const char *text) {
    buffer_add_text(&recording->body, text);
    recording_put(recording, 0, 8 - strlen(text) % 8);
}

static void put_thread(struct recording *recording) {
    recording_put(recording, recording->pid, 4);
    recording_put(recording, recording->tid, 4);
}

static void move_body(struct recording *recording, struct buffer *out) {
    buffer_add(out, buffer_span(&recording->body));
    buffer_clear(&recording->body);
}

void recording_end_record(struct recording *recording, uint32_t type, uint16_t misc) {
    if (type != SAMPLE && type < FIRST_OF_PERF) {
        put_thread(recording);
        recording_put(recording, recording->time, 8);
        recording_put(recording, FIRST_ID + recording->event, 8);
    }
    put(recording, &recording->records, type, 4);
    put(recording, &recording->records, misc, 2);
    put(recording, &recording->records, 8 + recording->body.length, 2);
    move_body(recording, &recording->records);
}

void recording_map(struct recording *recording, uint64_t start, uint64_t length, uint64_t offset,
                   const char *path) {
    put_thread(recording);
    recording_put(recording, start, 8);
    recording_put(recording, length, 8);
    recording_put(recording, offset, 8);
    recording_put_text(recording, path);
    recording_end_record(recording, 1, recording->pid == UINT32_MAX ? IN_KERNEL : IN_USER);
}

void recording_name(struct recording *recording, const char *name) {
    put_thread(recording);
    recording_put_text(recording, name);
    recording_end_record(recording, 3, IN_USER);
}

void recording_fork(struct recording *recording, uint32_t parent_pid, uint32_t parent_tid) {
    recording_put(recording, recording->pid, 4);
    recording_put(recording, parent_pid, 4);
    recording_put(recording, recording->tid, 4);
    recording_put(recording, parent_tid, 4);
    recording_put(recording, recording->time, 8);
    recording_end_record(recording, 7, 0);
}

void recording_begin_sample(struct recording *recording, uint64_t ip, uint64_t period,
                            struct words chain) {
    recording_put(recording, FIRST_ID + recording->event, 8);
    recording_put(recording, ip, 8);
    put_thread(recording);
    recording_put(recording, recording->time, 8);
    recording_put(recording, period, 8);
    recording_put(recording, chain.count, 8);
    for (size_t i = 0; i < chain.count; i++)
        recording_put(recording, chain.items[i], 8);
}

void recording_sample(struct recording *recording, uint64_t period, struct words addresses) {
    uint64_t *chain = allocate(addresses.count + 1, sizeof *chain);
    chain[0] = USER_PART;
    memcpy(chain + 1, addresses.items, addresses.count * sizeof *chain);
    recording_begin_sample(recording, chain[1], period, (struct words){chain, addresses.count + 1});
    recording_end_record(recording, SAMPLE, IN_USER);
    free(chain);
}

static size_t count_events(const struct recording *recording) {
    size_t count = 0;
    while (count < COUNT_OF(recording->events) && recording->events[count].name)
        count++;
    return count;
}

static uint64_t flag_bit(const struct recording *recording, unsigned flag) {
    return UINT64_C(1) << (recording->is_big_endian ? 63 - flag : flag);
}

static void put_attr(struct recording *recording, const struct recorded_event *event) {
    const uint64_t words[ATTR_BYTES / 8 - 1] = {[0] = event->config,
                                                [1] = 1000,
                                                [2] = USUAL_FIELDS | event->more_fields,
                                                [4] = flag_bit(recording, 18) |
                                                      flag_bit(recording, event->flag),
                                                [8] = event->branch_format};
    recording_put(recording, event->type, 4);
    recording_put(recording, ATTR_BYTES, 4);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        recording_put(recording, words[i], 8);
}

static void put_names(struct recording *recording) {
    recording_put(recording, count_events(recording), 4);
    recording_put(recording, ATTR_BYTES, 4);
    for (size_t i = 0; i < count_events(recording); i++) {
        put_attr(recording, &recording->events[i]);
        recording_put(recording, 1, 4);
        recording_put(recording, (strlen(recording->events[i].name) / 8 + 1) * 8, 4);
        recording_put_text(recording, recording->events[i].name);
        recording_put(recording, FIRST_ID + i, 8);
    }
}

static struct buffer begin_output(const struct recording *recording, uint64_t header_bytes) {
    struct buffer out = {0};
    buffer_add_text(&out, recording->is_big_endian ? "2ELIFREP" : "PERFILE2");
    put(recording, &out, header_bytes, 8);
    return out;
}

static const char *write_out(struct recording *recording, struct buffer *out, const char *name) {
    const char *path = scratch_file(name, buffer_span(out));
    buffer_release(out);
    buffer_release(&recording->records);
    buffer_release(&recording->body);
    return path;
}

const char *recording_as_file(struct recording *recording, const char *name) {
    const size_t count = count_events(recording);
    const uint64_t attrs = HEADER_BYTES + 8 * count;
    const uint64_t data = attrs + (ATTR_BYTES + 16) * count;
    const uint64_t fields[] = {ATTR_BYTES + 16,
                               attrs,
                               data - attrs,
                               data,
                               recording->records.length,
                               0,
                               0,
                               1 << 12,
                               0,
                               0,
                               0};
    struct buffer out = begin_output(recording, HEADER_BYTES);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        recording_put(recording, fields[i], 8);
    for (size_t i = 0; i < count; i++)
        recording_put(recording, FIRST_ID + i, 8);
    for (size_t i = 0; i < count; i++) {
        put_attr(recording, &recording->events[i]);
        recording_put(recording, HEADER_BYTES + 8 * i, 8);
        recording_put(recording, 8, 8);
    }
    move_body(recording, &out);
    buffer_add(&out, buffer_span(&recording->records));
    put_names(recording);
    put(recording, &out, out.length + 16, 8);
    put(recording, &out, recording->body.length, 8);
    move_body(recording, &out);
    return write_out(recording, &out, name);
}

const char *recording_as_pipe(struct recording *recording, const char *name) {
    struct buffer out = begin_output(recording, 16);
    struct buffer records = recording->records;
    recording->records = (struct buffer){0};
    for (size_t i = 0; i < count_events(recording); i++) {
        put_attr(recording, &recording->events[i]);
        recording_put(recording, FIRST_ID + i, 8);
        recording_end_record(recording, 64, 0);
    }
    recording_put(recording, 12, 8);
    put_names(recording);
    recording_end_record(recording, 80, 0);
    buffer_add(&out, buffer_span(&recording->records));
    buffer_add(&out, buffer_span(&records));
    buffer_release(&records);
    return write_out(recording, &out, name);
}
