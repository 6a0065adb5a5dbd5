/* Writes a synthetic service profile: bench_generate pprof|timed|folded SAMPLES SEED
 *
 * The program is fixed: 20,000 functions with four call sites each, some of them inlining a callee
 * or calling themselves. The seed chooses only the samples. Each one leaves an earlier stack near
 * its leaf and makes a few calls of its own, so stacks share long prefixes and keep branching, as
 * in a profile merged from a fleet. All hold the same stacks. "timed" is pprof in which each
 * is one sample of one of 16 threads, with its time. */
#include "base/buffer.h"
#include "base/vector.h"
#include "pprof.pb-c.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { FUNCTIONS = 20000, SITES_EACH = 4, SITES = FUNCTIONS * SITES_EACH, FUNCTIONS_IN_FILE = 10 };
enum { TENANTS = 200, ENDPOINTS = 50, PERIOD_NS = 10000000, LARGEST_COUNT = 40 };
enum { SHARED_DEPTH = 16, DEEPEST = 120, CALLEES_EACH = 12, MOST_RETURNS = 6, MOST_CALLS = 7 };
enum { NOT_INLINING = FUNCTIONS, THREADS = 16 };

/* Indexes into the string table. */
enum {
    TEXT_SAMPLES = 1,
    TEXT_COUNT,
    TEXT_CPU,
    TEXT_NANOSECONDS,
    TEXT_TENANT,
    TEXT_ENDPOINT,
    TEXT_THREAD,
    TEXT_TIME,
    TEXT_BINARY,
    FIRST_TENANT,
    FIRST_ENDPOINT = FIRST_TENANT + TENANTS,
    FIRST_NAME = FIRST_ENDPOINT + ENDPOINTS,
    FIRST_FILE = FIRST_NAME + FUNCTIONS,
};

struct call {
    uint32_t caller, site, depth;
};

struct generator {
    bool is_timed;
    int64_t written; /* samples */
    uint64_t draws;
    string_vector strings;
    VECTOR(struct call) calls;
    struct buffer out;
};

struct sample {
    uint64_t locations[DEEPEST]; /* leaf first; a location is its site plus one */
    size_t depth;
    int64_t count, tenant, endpoint;
};

static uint64_t scramble(uint64_t x) {
    for (int round = 0; round < 2; round++)
        x = (x ^ x >> 32) * 0xd6e8feb86659fd93U + 1;
    return x ^ x >> 32;
}

static uint64_t draw(struct generator *generator) {
    return scramble(generator->draws++);
}

/* Below `count`, where k is about 1/k times as likely as 0. */
static uint32_t zipf(uint64_t bits, uint32_t count) {
    return (uint32_t)expm1(ldexp((double)(bits >> 11), -53) * log1p(count));
}

static uint32_t inlined_function(uint32_t site) {
    const uint64_t bits = scramble(site);
    return bits % 8 ? NOT_INLINING : (uint32_t)(bits / 8 % FUNCTIONS);
}

/* A site has a few callees, one of them its favourite. Half of all calls go to common helpers. */
static uint32_t next_site(struct generator *generator, uint32_t site) {
    const uint64_t edge =
        scramble((site + UINT64_C(1)) << 32 | zipf(draw(generator), CALLEES_EACH));
    if (edge % 100 < 2)
        return site;
    return edge % 100 < 51 ? zipf(edge, SITES) : (uint32_t)(edge / 100 % SITES);
}

static uint32_t add_call(struct generator *generator, uint32_t caller, uint32_t site) {
    const struct call call = {caller, site, generator->calls.items[caller].depth + 1};
    VECTOR_PUSH(generator->calls, call);
    return (uint32_t)generator->calls.count - 1;
}

static void take_sample(struct generator *generator, struct sample *sample) {
    uint32_t at = 1 + (uint32_t)(draw(generator) % (generator->calls.count - 1));
    for (uint32_t left = zipf(draw(generator), MOST_RETURNS); left && at > 1; left--)
        at = generator->calls.items[at].caller;
    for (uint64_t left = draw(generator) % MOST_CALLS;
         left && generator->calls.items[at].depth < DEEPEST; left--)
        at = add_call(generator, at, next_site(generator, generator->calls.items[at].site));
    for (sample->depth = 0; at; at = generator->calls.items[at].caller)
        sample->locations[sample->depth++] = generator->calls.items[at].site + 1;
    sample->count = 1 + zipf(draw(generator), LARGEST_COUNT);
    sample->tenant = zipf(draw(generator), TENANTS);
    sample->endpoint = zipf(draw(generator), ENDPOINTS);
}

static void make_program(struct generator *generator) {
    static const char *const fixed[] = {
        "",       "samples",  "count",  "cpu",          "nanoseconds",
        "tenant", "endpoint", "thread", "timestamp_ns", "backend"};
    static const char *const verbs[] = {"Get",        "Encode", "serveRequest", "Wait",
                                        "writeBatch", "Decode", "resolve"};
    string_vector *strings = &generator->strings;
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VECTOR_PUSH(*strings, string_copy(fixed[i]));
    for (unsigned i = 0; i < TENANTS; i++)
        VECTOR_PUSH(*strings, string_format("tenant-%u", i));
    for (unsigned i = 0; i < ENDPOINTS; i++)
        VECTOR_PUSH(*strings, string_format("/api/v1/route%u", i));
    for (unsigned i = 0; i < FUNCTIONS; i++)
        VECTOR_PUSH(*strings,
                    string_format("%spkg%u.%s%s%u", i % 3 ? "example.org/backend/" : "", i / 50,
                                  i % 3 ? "(*Table)." : "", verbs[i % COUNT_OF(verbs)], i));
    for (unsigned i = 0; i < FUNCTIONS / FUNCTIONS_IN_FILE; i++)
        VECTOR_PUSH(*strings, string_format("backend/pkg%u/file%u.go", i / 5, i));
    VECTOR_PUSH(generator->calls, (struct call){0});
    for (uint32_t i = 0; i < SHARED_DEPTH; i++)
        add_call(generator, i, (uint32_t)(scramble(SITES + i) % SITES));
}

static void add_name(struct generator *generator, uint32_t function) {
    buffer_separate(&generator->out, ";");
    buffer_add_text(&generator->out, generator->strings.items[FIRST_NAME + function]);
}

static void write_line(struct generator *generator, const struct sample *sample) {
    buffer_clear(&generator->out);
    for (size_t i = sample->depth; i--;) {
        const uint32_t site = (uint32_t)sample->locations[i] - 1;
        add_name(generator, site / SITES_EACH);
        if (inlined_function(site) != NOT_INLINING)
            add_name(generator, inlined_function(site));
    }
    printf("%s %" PRId64 "\n", buffer_text(&generator->out), sample->count);
}

/* Messages merge when concatenated, so each record is packed as a Profile of its own. */
static void write_part(struct generator *generator, Pprof__Profile part) {
    part.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    char *bytes = buffer_reserve(&generator->out, pprof__profile__get_packed_size(&part));
    fwrite(bytes, 1, pprof__profile__pack(&part, (uint8_t *)bytes), stdout);
}

#define MESSAGE(name) .base = PROTOBUF_C_MESSAGE_INIT(&pprof__##name##__descriptor)

static void write_header(struct generator *generator) {
    Pprof__ValueType count = {MESSAGE(value_type), .type = TEXT_SAMPLES, .unit = TEXT_COUNT};
    Pprof__ValueType cpu = {MESSAGE(value_type), .type = TEXT_CPU, .unit = TEXT_NANOSECONDS};
    write_part(generator, (Pprof__Profile){.n_sample_type = 2,
                                           .sample_type = (Pprof__ValueType *[]){&count, &cpu},
                                           .duration_nanos = INT64_C(6000) * PERIOD_NS,
                                           .period_type = &cpu,
                                           .period = PERIOD_NS});
}

static void write_sample(struct generator *generator, struct sample *sample) {
    Pprof__Label tenant = {MESSAGE(label), .key = TEXT_TENANT,
                           .str = FIRST_TENANT + sample->tenant};
    Pprof__Label endpoint = {MESSAGE(label), .key = TEXT_ENDPOINT,
                             .str = FIRST_ENDPOINT + sample->endpoint};
    Pprof__Label thread = {MESSAGE(label), .key = TEXT_THREAD,
                           .str = FIRST_ENDPOINT + generator->written % THREADS};
    Pprof__Label time = {MESSAGE(label), .key = TEXT_TIME,
                         .num = 1 + generator->written++ * (PERIOD_NS / THREADS)};
    const int64_t count = generator->is_timed ? 1 : sample->count;
    Pprof__Sample message = {MESSAGE(sample),
                             .n_location_id = sample->depth,
                             .location_id = sample->locations,
                             .n_value = 2,
                             .value = (int64_t[]){count, count * PERIOD_NS},
                             .n_label = 2,
                             .label = generator->is_timed ? (Pprof__Label *[]){&thread, &time}
                                                          : (Pprof__Label *[]){&tenant, &endpoint}};
    write_part(generator, (Pprof__Profile){.n_sample = 1, .sample = (Pprof__Sample *[]){&message}});
}

static void write_location(struct generator *generator, uint32_t site) {
    const bool inlines = inlined_function(site) != NOT_INLINING;
    Pprof__Line inner = {MESSAGE(line), .function_id = inlined_function(site) + 1, .line = 5};
    Pprof__Line outer = {MESSAGE(line), .function_id = site / SITES_EACH + 1,
                         .line = 10 + site % (SITES_EACH * FUNCTIONS_IN_FILE) * 9};
    Pprof__Line *lines[] = {&inner, &outer};
    Pprof__Location location = {MESSAGE(location),         .id = site + 1,
                                .mapping_id = 1,           .address = 0x401000 + site * 64,
                                .n_line = inlines ? 2 : 1, .line = inlines ? lines : lines + 1};
    write_part(generator,
               (Pprof__Profile){.n_location = 1, .location = (Pprof__Location *[]){&location}});
}

/* The tables come last, as in the profiles of Go's runtime. */
static void write_tables(struct generator *generator) {
    Pprof__Mapping mapping = {MESSAGE(mapping),         .id = 1,
                              .memory_start = 0x400000, .memory_limit = 0x1000000,
                              .filename = TEXT_BINARY,  .has_functions = true,
                              .has_filenames = true,    .has_line_numbers = true,
                              .has_inline_frames = true};
    write_part(generator,
               (Pprof__Profile){.n_mapping = 1, .mapping = (Pprof__Mapping *[]){&mapping}});
    for (uint32_t site = 0; site < SITES; site++)
        write_location(generator, site);
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        Pprof__Function function = {MESSAGE(function), .id = i + 1, .name = FIRST_NAME + i,
                                    .system_name = FIRST_NAME + i,
                                    .filename = FIRST_FILE + i / FUNCTIONS_IN_FILE};
        write_part(generator,
                   (Pprof__Profile){.n_function = 1, .function = (Pprof__Function *[]){&function}});
    }
    for (size_t i = 0; i < generator->strings.count; i++) {
        char *text = generator->strings.items[i];
        write_part(generator, (Pprof__Profile){.n_string_table = 1,
                                               .string_table = &(ProtobufCBinaryData){
                                                   strlen(text), (uint8_t *)text}});
    }
}

static bool parse_number(const char *text, uint64_t *number) {
    struct span rest = span_of(text);
    return span_take_unsigned(&rest, 10, number) && !rest.length;
}

int main(int argc, char **argv) {
    uint64_t samples = 0;
    uint64_t seed = 0;
    const bool is_timed = argc == 4 && strcmp(argv[1], "timed") == 0;
    const bool is_pprof = is_timed || (argc == 4 && strcmp(argv[1], "pprof") == 0);
    if (argc != 4 || (!is_pprof && strcmp(argv[1], "folded") != 0) ||
        !parse_number(argv[2], &samples) || !parse_number(argv[3], &seed)) {
        fputs("usage: bench_generate pprof|timed|folded SAMPLES SEED\n", stderr);
        return 2;
    }
    struct generator generator = {.is_timed = is_timed, .draws = scramble(seed)};
    make_program(&generator);
    if (is_pprof)
        write_header(&generator);
    for (struct sample sample; samples-- && !ferror(stdout);) {
        take_sample(&generator, &sample);
        if (is_pprof)
            write_sample(&generator, &sample);
        else
            write_line(&generator, &sample);
    }
    if (is_pprof)
        write_tables(&generator);
    string_vector_release(&generator.strings);
    VECTOR_RELEASE(generator.calls);
    buffer_release(&generator.out);
    return ferror(stdout) || fflush(stdout) != 0 ? 2 : 0;
}
