#include "tests/support/timed_profiles.h"

#include "tests/support/constructed.h"

#include <inttypes.h>

enum { START_S = 1704164400, NOISE_BYTES = 256 << 10, MEGABYTE = 1 << 20 };

const char *timed_spike(void) {
    struct buffer text = {0};
    buffer_add_text(&text, "time\tapp_service\tprofile_event_type\tprofile_value_unit\t"
                           "profile_location_str\tprofile_value\n");
    for (int second = 0; second < 40; second++) {
        const int time = START_S + 240 + second;
        buffer_printf(&text, "%d\tshop\ton-cpu\tmicroseconds\tmain;work\t10000\n", time);
        if (second >= 20 && second < 25)
            buffer_printf(&text, "%d\tcart\ton-cpu\tmicroseconds\tmain;spike\t50000\n", time);
    }
    return scratch_file("spike.tsv", span_of(keep(buffer_detach(&text))));
}

/* The strings are: 1 the type, 2 its unit, 3 "tag", then each function and its tag. */
static void begin_snapshot(struct buffer *notation, int minute, const char *type) {
    buffer_printf(notation, "1{1:1 2:2} 9:%d000000000 6'' 6'%s' 6'bytes' 6'tag' ",
                  START_S + 60 * minute, type);
}

static void add_allocation(struct buffer *notation, int tag, uint64_t bytes) {
    buffer_printf(notation, "6'f%d' 6't%d' 5{1:%d 2:%d} 4{1:%d 4{1:%d}} ", tag, tag, tag + 1,
                  4 + 2 * tag, tag + 1, tag + 1);
    if (bytes)
        buffer_printf(notation, "2{1:%d 2:%" PRIu64 " 3{1:3 2:%d}} ", tag + 1, bytes, 5 + 2 * tag);
}

static const char *end_snapshot(struct buffer *notation, const char *name) {
    return scratch_file(name, proto_bytes(keep(buffer_detach(notation))));
}

const char *timed_leak(uint64_t seed) {
    shell_ok("mkdir -p $SCRATCH/heaps");
    for (int minute = 0; minute < LEAK_SNAPSHOTS; minute++) {
        struct buffer notation = {0};
        begin_snapshot(&notation, minute, "inuse_space");
        for (int tag = 0; tag < LEAK_TAGS; tag++) {
            uint64_t bytes = (uint64_t)(1 + tag % 3) * MEGABYTE - NOISE_BYTES +
                             random_next(&seed) % (2 * (uint64_t)NOISE_BYTES);
            bytes += tag == 17 ? (uint64_t)minute * LEAK_BYTES_PER_SNAPSHOT : 0;
            bytes += tag == 3 && minute == 15 ? 8 * MEGABYTE : 0;
            add_allocation(&notation, tag, tag == 9 && minute >= 10 ? 0 : bytes);
        }
        end_snapshot(&notation, keep(string_format("heaps/%d.pb", LEAK_SNAPSHOTS - minute)));
    }
    return scratch_path("heaps");
}

const char *timed_snapshot(const char *name, int minute, const char *type, int value) {
    struct buffer notation = {0};
    begin_snapshot(&notation, minute, type);
    add_allocation(&notation, 0, (uint64_t)value);
    return end_snapshot(&notation, name);
}
