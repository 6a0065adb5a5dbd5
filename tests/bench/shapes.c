/* Writes a profile of an extreme shape, whose size is proportional to N: bench_shapes SHAPE N
 * Without arguments, it lists the shapes. "snapshot" is none of them: it is a heap at minute N.
 * "window" is the same with a duration, which makes its counts deltas. */
#include "base/buffer.h"
#include "base/memory.h"
#include "pprof.pb-c.h"

#include <stdio.h>

#define MESSAGE(name) .base = PROTOBUF_C_MESSAGE_INIT(&pprof__##name##__descriptor)

enum { MOST_TYPES = 250, SAMPLES_PER_TYPE = 200, NAME_BYTES_PER_STEP = 20 };

/* V8's format has a table of nodes, so it can hold a sample at every level of a long chain. Nodes
 * past the chain all hang from its end. */
static void write_chain(int chain, int leaves, int names, int first_sampled) {
    const int last = 1 + chain + leaves;
    fputs("{\"nodes\":[", stdout);
    for (int id = 1; id <= last; id++) {
        if (id == 1)
            fputs("{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}", stdout);
        else
            printf(",{\"id\":%d,\"callFrame\":{\"functionName\":\"f%d\",\"url\":\"a.js\","
                   "\"lineNumber\":%d}",
                   id, (id - 2) % names, (id - 2) % names);
        fputs(",\"children\":[", stdout);
        for (int child = id + 1; id <= chain + 1 && child <= (id <= chain ? id + 1 : last); child++)
            printf("%s%d", child == id + 1 ? "" : ",", child);
        fputs("]}", stdout);
    }
    printf("],\"startTime\":0,\"endTime\":%d000,\"samples\":[", last);
    for (int id = first_sampled; id <= last; id++)
        printf("%d%s", id, id < last ? "," : "],\"timeDeltas\":[");
    for (int id = first_sampled; id <= last; id++)
        fputs(id < last ? "1000," : "1000]}\n", stdout);
}

static void write_deep(int n) {
    write_chain(n, 0, n, n + 1);
}

static void write_wide(int n) {
    write_chain(1, n, n + 1, 2);
}

static void write_comb(int n) {
    write_chain(n, 0, n, 2);
}

static void write_recursive(int n) {
    write_chain(n, 0, 1, 2);
}

static void write_cycle(int n) {
    write_chain(n, 0, 7, 2);
}

static void write_broom(int n) {
    write_chain(n / 2, n / 2, n, n / 2 + 2);
}

static void write_long_names(int n) {
    static const char *const pieces[] = {"pkg/", "a::b<", "x.(*T)", "lambda$1"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        fputs("f0;f1", stdout);
        for (size_t bytes = 0; bytes < (size_t)n * NAME_BYTES_PER_STEP; bytes += strlen(pieces[i]))
            fputs(pieces[i], stdout);
        puts(" 5");
    }
}

/* Messages merge when concatenated, so each record is packed as a Profile of its own. */
static void write_part(Pprof__Profile part) {
    part.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    uint8_t *bytes = allocate(pprof__profile__get_packed_size(&part), 1);
    fwrite(bytes, 1, pprof__profile__pack(&part, bytes), stdout);
    free(bytes);
}

/* Appends the string, followed by the number unless that is negative. Returns its index. */
static int64_t write_string(const char *text, int number) {
    static int64_t count;
    char *whole = number < 0 ? string_copy(text) : string_format("%s%d", text, number);
    ProtobufCBinaryData bytes = {strlen(whole), (uint8_t *)whole};
    write_part((Pprof__Profile){.n_string_table = 1, .string_table = &bytes});
    free(whole);
    return count++;
}

/* Among N timed samples of two frames, how many there are of each thing. */
struct variety {
    int names, files, lines, values, threads, keys, types;
};

static void write_place(int place, struct variety variety) {
    const uint64_t id = (uint64_t)place + 1;
    const int64_t name = write_string("f", place ? 1 + place % variety.names : 0);
    Pprof__Function function = {MESSAGE(function), .id = id, .name = name, .start_line = 1,
                                .filename = write_string("src/file", place % variety.files)};
    Pprof__Line line = {MESSAGE(line), .function_id = id, .line = 1 + place % variety.lines};
    Pprof__Location location = {MESSAGE(location), .id = id, .n_line = 1,
                                .line = (Pprof__Line *[]){&line}};
    write_part((Pprof__Profile){.n_location = 1,
                                .location = (Pprof__Location *[]){&location},
                                .n_function = 1,
                                .function = (Pprof__Function *[]){&function}});
}

static void write_varied(int n, struct variety variety) {
    int64_t values[MOST_TYPES];
    write_string("", -1);
    const int64_t unit = write_string("nanoseconds", -1);
    const int64_t thread_key = write_string("thread", -1);
    const int64_t time_key = write_string("end_timestamp_ns", -1);
    for (int i = 0; i < variety.types; i++) {
        Pprof__ValueType type = {MESSAGE(value_type), .type = write_string("cpu", i), .unit = unit};
        write_part(
            (Pprof__Profile){.n_sample_type = 1, .sample_type = (Pprof__ValueType *[]){&type}});
        values[i] = 1000;
    }
    write_place(0, variety);
    for (int i = 0; i < n; i++) {
        write_place(i + 1, variety);
        Pprof__Label labels[] = {
            {MESSAGE(label), .key = time_key, .num = 1000 * (int64_t)(i + 1)},
            {MESSAGE(label), .key = thread_key, .str = write_string("t", i % variety.threads)},
            {MESSAGE(label), .key = write_string("key", i % variety.keys)}};
        labels[2].str = write_string("v", i % variety.values);
        Pprof__Sample sample = {MESSAGE(sample),
                                .n_location_id = 2,
                                .location_id = (uint64_t[]){(uint64_t)i + 2, 1},
                                .n_value = (size_t)variety.types,
                                .value = values,
                                .n_label = COUNT_OF(labels),
                                .label = (Pprof__Label *[]){labels, labels + 1, labels + 2}};
        write_part((Pprof__Profile){.n_sample = 1, .sample = (Pprof__Sample *[]){&sample}});
    }
}

static void write_values(int n) {
    write_varied(n, (struct variety){n, 1, 1, .values = n, 1, 1, 1});
}

static void write_keys(int n) {
    write_varied(n, (struct variety){9, 1, 1, 1, 1, .keys = n, 1});
}

static void write_threads(int n) {
    write_varied(n, (struct variety){n, 1, 1, 1, .threads = n, 1, 1});
}

static void write_lines(int n) {
    write_varied(n, (struct variety){1, 1, .lines = n, 1, 1, 1, 1});
}

static void write_namesakes(int n) {
    write_varied(n, (struct variety){1, .files = n, 1, 1, 1, 1, 1});
}

static void write_types(int n) {
    const int types = MAX(MIN(n / SAMPLES_PER_TYPE, MOST_TYPES), 1);
    write_varied(10 * SAMPLES_PER_TYPE, (struct variety){n, 1, 1, 1, 1, 1, types});
}

static void write_snapshot(int64_t minute, bool is_window) {
    enum { SIDE = 55, STACKS = 3000 };
    static const char *const names[] = {"alloc_objects", "alloc_space", "inuse_objects",
                                        "inuse_space"};
    write_string("", -1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Pprof__ValueType type = {MESSAGE(value_type), .type = write_string(names[i], -1)};
        type.unit = write_string(i % 2 ? "bytes" : "count", -1);
        write_part(
            (Pprof__Profile){.n_sample_type = 1, .sample_type = (Pprof__ValueType *[]){&type}});
    }
    write_part((Pprof__Profile){.time_nanos = (1700000000 + 60 * minute) * 1000000000,
                                .duration_nanos = is_window ? INT64_C(60000000000) : 0});
    for (int place = 0; place <= 2 * SIDE; place++)
        write_place(place, (struct variety){.names = 2 * SIDE, .files = SIDE, .lines = SIDE});
    for (int64_t i = 0; i < STACKS; i++) {
        /* A scaled estimate may dip, as one of these does in every file. */
        const int64_t made = (minute + 1) * (i % 9 + 1) / (i == minute % STACKS ? 2 : 1);
        const int64_t held = (i + minute) % 7;
        Pprof__Sample sample = {MESSAGE(sample), .n_location_id = 3,
                                .location_id = (uint64_t[]){(uint64_t)(2 + SIDE + i % SIDE),
                                                            (uint64_t)(2 + i / SIDE), 1},
                                .n_value = COUNT_OF(names),
                                .value = (int64_t[]){made, 64 * made, held, 64 * held}};
        write_part((Pprof__Profile){.n_sample = 1, .sample = (Pprof__Sample *[]){&sample}});
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(int n);
    } shapes[] = {{"deep", write_deep},
                  {"wide", write_wide},
                  {"comb", write_comb},
                  {"recursive", write_recursive},
                  {"cycle", write_cycle},
                  {"broom", write_broom},
                  {"long-names", write_long_names},
                  {"values", write_values},
                  {"keys", write_keys},
                  {"threads", write_threads},
                  {"lines", write_lines},
                  {"namesakes", write_namesakes},
                  {"types", write_types}};
    const bool is_window = argc == 3 && strcmp(argv[1], "window") == 0;
    if (is_window || (argc == 3 && strcmp(argv[1], "snapshot") == 0)) {
        write_snapshot(strtol(argv[2], NULL, 10), is_window);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (argc != 3) {
            puts(shapes[i].name);
        } else if (strcmp(argv[1], shapes[i].name) == 0) {
            shapes[i].write((int)MAX(strtol(argv[2], NULL, 10), 2));
            return 0;
        }
    }
    return argc == 3;
}
