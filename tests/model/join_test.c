/* Builders that are filled at once and joined in order, and joins that fail. */
#include "base/pool.h"
#include "model/join.h"
#include "tests/support/constructed.h"
#include "tests/support/text_profiles.h"

enum { PARTS = 7, SAMPLES_PER_PART = 300 };

static void fill(struct builder *builder, uint64_t seed) {
    struct error error;
    if (!builder_profile(builder)->types.count)
        builder_add_type(builder, "cpu", "nanoseconds");
    for (int64_t i = 0; i < SAMPLES_PER_PART; i++) {
        uint32_t node = 0;
        for (uint64_t depth = random_next(&seed) % 5; depth--;) {
            const char name[] = {(char)('a' + random_next(&seed) % 6), 0};
            node = builder_add_child(
                builder, node,
                builder_add_frame(builder,
                                  (struct frame){.name = builder_add_text(builder, name)}));
        }
        struct label label =
            builder_text_label(builder, "tenant", random_next(&seed) % 2 ? SPAN("x") : SPAN("y"));
        const int64_t value = (int64_t)(random_next(&seed) % 100) - 10;
        if (!builder_add_sample(builder, node, builder_add_labels(builder, &label, 1), i, &value,
                                &error))
            abort();
    }
}

static void fill_part(void *parts, size_t index) {
    struct builder *part = ((struct builder **)parts)[index] = builder_new();
    fill(part, index);
}

TEST(parts_joined_in_order_equal_one_builder_for_any_number_of_threads) {
    struct builder *whole = builder_new();
    for (size_t i = 0; i < PARTS; i++)
        fill(whole, i);
    const struct profile *expected = builder_profile(whole);
    for (size_t threads = 1; threads <= 4; threads++) {
        struct builder *parts[PARTS];
        struct builder *joined = builder_new();
        struct error error;
        pool_set_threads(threads);
        pool_for_each(PARTS, fill_part, parts);
        for (size_t i = 0; i < PARTS; i++) {
            assert_true(
                builder_join(joined, builder_profile(parts[i]), &(struct join_options){0}, &error));
            builder_free(parts[i]);
        }
        const struct profile *profile = builder_profile(joined);
        assert_string_equal(text_samples(profile, "cpu"), text_samples(expected, "cpu"));
        assert_int_equal(profile->nodes.count, expected->nodes.count);
        assert_int_equal(profile->samples.count, PARTS * SAMPLES_PER_PART);
        assert_int_equal(profile->types.items[0].total, expected->types.items[0].total);
        assert_memory_equal(profile->samples.time_ns, expected->samples.time_ns,
                            profile->samples.count * sizeof(int64_t));
        builder_free(joined);
    }
    builder_free(whole);
}

struct column {
    const char *name, *unit;
    int64_t values[2];
};

/* Two samples. `columns` ends with a NULL name. */
static struct builder *two_samples(const struct column *columns) {
    struct builder *builder = builder_new();
    struct error error;
    int64_t values[2][4];
    for (size_t i = 0; columns[i].name; i++) {
        builder_add_type(builder, columns[i].name, columns[i].unit);
        values[0][i] = columns[i].values[0];
        values[1][i] = columns[i].values[1];
    }
    for (size_t i = 0; i < 2; i++)
        assert_true(builder_add_sample(builder, 0, 0, NO_TIME, values[i], &error));
    return builder;
}

static const char *describe(const struct profile *profile) {
    struct buffer text = {0};
    for (size_t i = 0; i < profile->types.count; i++)
        buffer_printf(&text, "%s/%s=%s ", profile_text(profile, profile->types.items[i].name),
                      profile_text(profile, profile->types.items[i].unit),
                      decimal_format((struct decimal){profile->types.items[i].total, 0}).text);
    buffer_printf(&text, "in %zu samples, %zu notes", profile->samples.count, profile->notes.count);
    return keep(buffer_detach(&text));
}

static void assert_joins(const struct column *first, const struct column *second, bool succeeds,
                         const char *expected) {
    struct builder *into = two_samples(first);
    struct builder *from = two_samples(second);
    struct error error;
    assert_int_equal(builder_join(into, builder_profile(from), &(struct join_options){0}, &error),
                     succeeds);
    assert_string_equal(describe(builder_profile(into)), expected);
    builder_free(into);
    builder_free(from);
}

TEST(a_join_that_fails_changes_nothing) {
    const struct column first[] = {
        {"lone", "count", {1, 1}}, {"cpu", "ms", {3, 4}}, {"n", "count", {INT64_MAX - 9, 0}}, {0}};
    const char *const unchanged =
        "lone/count=2 cpu/ms=7 n/count=9223372036854775798 in 2 samples, 0 notes";
    /* One type would be dropped and one converted, and only the last sample overflows. */
    assert_joins(first, (struct column[]){{"cpu", "us", {1, 1}}, {"n", "count", {9, 1}}, {0}},
                 false, unchanged);
    assert_joins(first, (struct column[]){{"cpu", "s", {INT64_MAX / 100, 0}}, {0}}, false,
                 unchanged);
    assert_joins(first, (struct column[]){{"cpu", "bytes", {1, 1}}, {0}}, false, unchanged);
    assert_joins(first, (struct column[]){{"cpu", "us", {1, 1}}, {"n", "count", {8, 1}}, {0}}, true,
                 "cpu/us=7002 n/count=9223372036854775807 in 4 samples, 1 notes");
}

TEST(types_pair_by_name_wherever_they_stand_and_never_by_a_guess) {
    const struct column first[] = {{"a", "bytes", {1, 2}}, {"b", "bytes", {3, 4}}, {0}};
    const struct column twins[] = {{"a", "bytes", {1, 2}}, {"a", "bytes", {3, 4}}, {0}};
    assert_joins(first,
                 (struct column[]){{"b", "bytes", {10, 20}}, {"a", "bytes", {100, 200}}, {0}}, true,
                 "a/bytes=303 b/bytes=37 in 4 samples, 0 notes");
    assert_joins(twins, twins, true, "a/bytes=6 a/bytes=14 in 4 samples, 0 notes");
    assert_joins(first, (struct column[]){{"bytes", "bytes", {10, 20}}, {0}}, false,
                 "a/bytes=3 b/bytes=7 in 2 samples, 0 notes");
}

TEST(a_file_that_is_skipped_adds_nothing) {
    const struct outcome top =
        shell("mkdir $SCRATCH/f && cd $SCRATCH && echo 'a 9223372036854775800' >f/1 && "
              "printf 'b 5\\nc 5\\n' >f/2 && printf 'd 1\\ne 99999999999999999999\\n' >f/3 && echo "
              "'g 2' >f/4 && profview top --merge --format tsv f | cut -f1-3");
    assert_string_equal(top.out,
                        "name\tflat\tcum\na\t9223372036854775800\t9223372036854775800\ng\t2\t2\n");
    assert_contains(top.err, "skipped f/2: overflow");
    assert_contains(top.err, "skipped f/3: line 2: overflow");
}

static void assert_sum_in_either_order(const char *a, const char *b, const char *expected) {
    for (int turn = 0; turn < 2; turn++)
        assert_string_equal(shell_ok("profview info --format json %s %s | jq -c '[.type, (.types | "
                                     "sort_by(.name)[] | .name, .total)]'",
                                     turn ? b : a, turn ? a : b),
                            expected);
}

TEST(synonyms_are_added_one_to_one) {
#define NAMES "6'' 6'bytes' 6'space' 6'inuse_space' 6'heap-live-size' 6'alloc-size' 6'alloc_space'"
    const char *space = proto_file("1{1:2 2:1} 2{2[700]} " NAMES);
    const char *inuse = proto_file("1{1:3 2:1} 2{2[50]} " NAMES);
    assert_sum_in_either_order(space, inuse, "[\"inuse_space\",\"inuse_space\",750]\n");
    /* The same name comes before a synonym, and no value is added twice. */
    assert_sum_in_either_order(proto_file("1{1:3 2:1} 1{1:2 2:1} 2{2[1 2]} " NAMES), inuse,
                               "[\"inuse_space\",\"inuse_space\",51]\n");
    assert_sum_in_either_order(proto_file("1{1:4 2:1} 1{1:2 2:1} 2{2[1 2]} " NAMES), inuse,
                               "[\"inuse_space\",\"inuse_space\",52]\n");
    /* A default that is declared outlasts its name. */
    assert_sum_in_either_order(proto_file("1{1:5 2:1} 1{1:4 2:1} 2{2[1 2]} 14:5 " NAMES),
                               proto_file("1{1:6 2:1} 1{1:3 2:1} 2{2[10 20]} " NAMES),
                               "[\"alloc_space\",\"alloc_space\",11,\"inuse_space\",22]\n");
}

TEST(a_skipped_file_adds_nothing) {
    const struct outcome outcome =
        shell("mkdir $SCRATCH/runs && cd $SCRATCH/runs && echo 'steady 9000000000000000000' >a && "
              "printf 'ghost 500\\nhuge 9000000000000000000\\n' >b && echo 'small 7' >c && "
              "profview convert --merge . --to folded | sort");
    assert_contains(outcome.err, "skipped ./b");
    assert_string_equal(outcome.out, "small 7\nsteady 9000000000000000000\n");
}

/* The kernel's files say so, and reading some of them never ends. This one looks like stacks. */
TEST(a_file_in_a_folder_that_says_it_is_empty_is_not_read) {
    shell_ok("mkdir $SCRATCH/kernel && cd $SCRATCH/kernel && echo 'f 1' >a && "
             "ln -s /proc/vmstat b && echo 'f 2' >c");
    for (int threads = 1; threads <= 2; threads++) {
        const struct outcome outcome =
            shell("profview convert $SCRATCH/kernel --to folded --threads %d", threads);
        assert_string_equal(outcome.out, "f 3\n");
        assert_contains(outcome.err, "b: the file is empty");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_joined_in_order_equal_one_builder_for_any_number_of_threads),
        cmocka_unit_test(a_join_that_fails_changes_nothing),
        cmocka_unit_test(types_pair_by_name_wherever_they_stand_and_never_by_a_guess),
        cmocka_unit_test(a_file_that_is_skipped_adds_nothing),
        cmocka_unit_test(synonyms_are_added_one_to_one),
        cmocka_unit_test(a_skipped_file_adds_nothing),
        cmocka_unit_test(a_file_in_a_folder_that_says_it_is_empty_is_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
