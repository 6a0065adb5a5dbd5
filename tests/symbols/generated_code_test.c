/* Names for code generated at run time, from constructed maps and dumps. */
#include "tests/support/named_addresses.h"

enum { LOAD, MOVE, LINES, CLOCK_ZERO_NS = 5000 };

static const struct asked_mapping mapped = {
    {.limit = UINT64_MAX}, "/tmp/perf-0.map", .kind = FRAME_JIT};

static void put(struct buffer *out, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        buffer_add_byte(out, (char)(number >> 8 * i));
}

static struct buffer start_dump(uint32_t mark) {
    struct buffer dump = {0};
    const uint32_t fields[] = {0x4a695444, 1, 40, 62, mark, 7, 0, 0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(&dump, fields[i], 4);
    return dump;
}

static void add_record(struct buffer *dump, uint32_t kind, uint64_t time_ns, struct buffer *body) {
    put(dump, kind, 4);
    put(dump, 16 + body->length, 4);
    put(dump, time_ns, 8);
    buffer_add(dump, buffer_span(body));
    buffer_release(body);
}

static struct buffer words_of(const uint64_t *words, size_t count) {
    struct buffer body = {0};
    for (size_t i = 0; i < count; i++)
        put(&body, words[i], 8);
    return body;
}

/* The code is 0x100 bytes long, and numbered by its time. */
static void add_load(struct buffer *dump, uint64_t time_ns, uint64_t address, const char *name) {
    struct buffer body = words_of((uint64_t[]){0, address, address, 0x100, time_ns}, 5);
    buffer_add(&body, (struct span){name, strlen(name) + 1});
    add_record(dump, LOAD, time_ns, &body);
}

/* Lines 3 and 4, from 0 and 0x10 bytes past `first`. */
static void add_lines(struct buffer *dump, uint64_t address, uint64_t first, struct span file,
                      struct span next) {
    struct buffer body = words_of((uint64_t[]){address, 2, first, 3}, 4);
    buffer_add(&body, file);
    put(&body, 0, 1);
    put(&body, first + 0x10, 8);
    put(&body, 4, 8);
    buffer_add(&body, next);
    put(&body, 0, 8 - body.length % 8);
    add_record(dump, LINES, 0, &body);
}

static struct asked_mapping save_dump(struct buffer *dump) {
    struct asked_mapping mapping = mapped;
    mapping.symbols_path = scratch_file("jit-7.dump", buffer_span(dump));
    buffer_release(dump);
    return mapping;
}

TEST(a_map_names_code_in_any_order) {
    scratch_file("perf-0.map", SPAN("0x2000 0x10 Ljava/lang/String;indexOf(II)I\n"
                                    "not a line\n"
                                    "1000 20 JS:*render app.js:3\n"
                                    "3000 10 first\n"
                                    "3000 8 second\n"
                                    "4000"));
    struct builder *builder = asking_start();
    const uint64_t addresses[] = {0x101f, 0x1020, 0x2000, 0x3000, 0x3008};
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        asking_add(builder, &mapped, addresses[i], (int64_t)i);
    const struct answers answers = asking_finish(builder, ".");
    assert_string_equal(
        answers.stacks,
        "JS:*render app.js:3\n?\njava.lang.String.indexOf(int, int)\nsecond\nfirst\n");
    assert_contains(answers.warnings, "were skipped: 1\n");
    assert_contains(answers.warnings, "several functions at 1 of 4 sampled addresses");
}

static struct asked_mapping write_history(void) {
    struct buffer dump = start_dump(0);
    add_lines(&dump, 0x1000, 0x1000, SPAN("/srv/Cart.java"), SPAN("\xff"));
    add_load(&dump, 100, 0x1000, "total");
    struct buffer move = words_of((uint64_t[]){0, 0x8000, 0x1000, 0x8000, 0x100, 100}, 6);
    add_record(&dump, MOVE, 200, &move);
    add_load(&dump, 300, 0x1000, "discount");
    return save_dump(&dump);
}

static struct answers ask_history(const struct asked_mapping *mapping, bool has_clock) {
    struct builder *builder = asking_start();
    builder_metadata(builder)->has_monotonic_clock = has_clock;
    builder_metadata(builder)->monotonic_zero_ns = CLOCK_ZERO_NS;
    asking_add(builder, mapping, 0x100f, CLOCK_ZERO_NS + 150);
    asking_add(builder, mapping, 0x8010, CLOCK_ZERO_NS + 299);
    asking_add(builder, mapping, 0x100f, CLOCK_ZERO_NS + 300);
    return asking_finish(builder, NULL);
}

TEST(a_dump_tells_moved_and_reused_code_apart_by_time) {
    const struct asked_mapping mapping = write_history();
    struct answers answers = ask_history(&mapping, true);
    assert_string_equal(answers.stacks, "total Cart.java:3\ntotal Cart.java:4\ndiscount\n");
    assert_string_equal(answers.warnings, "");
    answers = ask_history(&mapping, false);
    assert_string_equal(answers.stacks, "discount\ntotal Cart.java:4\ndiscount\n");
    assert_contains(answers.warnings, "record with -k mono");
}

TEST(the_lines_of_v8_are_shifted_and_may_have_no_readable_file) {
    struct buffer dump = start_dump(0xdeadbeef);
    const struct span freed = SPAN("\xc4\xc2\xfd:\0\0\0\0cP^");
    add_lines(&dump, 0x1000, 0x1040, freed, freed);
    add_load(&dump, 1, 0x1000, "JS:*render /srv/app.js:1:16");
    add_lines(&dump, 0x2000, 0x2040, SPAN("/srv/app.js"), SPAN("/srv/inlined.js"));
    add_load(&dump, 2, 0x2000, "JS:*draw /srv/app.js:9:1");
    const struct asked_mapping mapping = save_dump(&dump);
    assert_string_equal(ask_one(&mapping, 0x100f, NULL).stacks,
                        "JS:*render /srv/app.js:1:16 app.js:3\n");
    assert_string_equal(ask_one(&mapping, 0x1010, NULL).stacks,
                        "JS:*render /srv/app.js:1:16 app.js:4\n");
    assert_string_equal(ask_one(&mapping, 0x2010, NULL).stacks,
                        "JS:*draw /srv/app.js:9:1 inlined.js:4\n");
}

TEST(a_dump_that_is_gone_or_damaged_does_no_harm) {
    struct asked_mapping mapping = write_history();
    const struct span intact = read_whole_file(mapping.symbols_path);
    char *bytes = keep(allocate(intact.length, 1));
    uint64_t seed = 3;
    for (int round = 0; round < 1000; round++) {
        memcpy(bytes, intact.data, intact.length);
        if (round % 2)
            memcpy(bytes + 16, (const unsigned char[]){0xef, 0xbe, 0xad, 0xde}, 4);
        for (int flip = 0; flip < 3; flip++)
            bytes[random_next(&seed) % intact.length] = (char)random_next(&seed);
        scratch_file(
            "jit-7.dump",
            (struct span){bytes, round % 5 ? intact.length : random_next(&seed) % intact.length});
        assert_true(strlen(ask_history(&mapping, true).stacks) >= 3);
    }
    scratch_file("jit-7.dump", SPAN("words"));
    assert_contains(ask_history(&mapping, true).warnings, "jit-7.dump is not a jitdump");
    mapping.symbols_path = "/gone/jit-8.dump";
    assert_contains(ask_history(&mapping, true).warnings,
                    "jit-8.dump, which names generated code, is gone");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_names_code_in_any_order),
        cmocka_unit_test(a_dump_tells_moved_and_reused_code_apart_by_time),
        cmocka_unit_test(the_lines_of_v8_are_shifted_and_may_have_no_readable_file),
        cmocka_unit_test(a_dump_that_is_gone_or_damaged_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
