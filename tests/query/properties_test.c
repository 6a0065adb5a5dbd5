/* Laws that hold for any profile, tried on seeded random ones. */
#include "query/results/calltree.h"
#include "tests/support/constructed.h"

enum { PROFILES = 8, FUNCTIONS = 6, LOCATIONS = 10, SAMPLES = 60, DEEPEST = 12 };

static struct {
    const char *path;
    int64_t total;
} profiles[PROFILES];

static unsigned below(uint64_t *seed, unsigned count) {
    return (unsigned)(random_next(seed) % count);
}

/* Few functions, so that stacks recur and overlap; a label is present, absent or repeated. */
static const char *random_profile(uint64_t seed, int64_t *total) {
    struct buffer text = {0};
    for (unsigned i = 0; i < SAMPLES; i++) {
        const unsigned value = below(&seed, 5) ? below(&seed, 1000) : 0;
        *total += value;
        buffer_printf(&text, "2{2[%u] 1[", value);
        for (unsigned depth = 1 + below(&seed, DEEPEST); depth; depth--)
            buffer_printf(&text, "%u ", 1 + below(&seed, LOCATIONS));
        buffer_add_text(&text, "] ");
        for (unsigned labels = below(&seed, 3); labels; labels--)
            buffer_printf(&text, "3{1:7 2:%u} ", 1 + below(&seed, 3));
        buffer_printf(&text, "3{1:8 3:%u}} ", below(&seed, 4));
    }
    for (unsigned id = 1; id <= LOCATIONS; id++) {
        buffer_printf(&text, "4{1:%u 3:%u ", id, id * 16);
        for (unsigned lines = 1 + below(&seed, 2); lines; lines--)
            buffer_printf(&text, "4{1:%u 2:%u} ", 1 + below(&seed, FUNCTIONS), 1 + below(&seed, 3));
        buffer_add_text(&text, "} ");
    }
    for (unsigned id = 1; id <= FUNCTIONS; id++)
        buffer_printf(&text, "5{1:%u 2:%u} ", id, id);
    return proto_file("1{1:9} %s 6'' 6'a' 6'b' 6'c' 6'd' 6'e' 6'f' 6'who' 6'size' 6'cost'",
                      (char *)keep(buffer_detach(&text)));
}

/* The sum of a TSV column over the rows that meet an awk condition. */
static int64_t sum_of(size_t builder, const char *command, const char *condition, int column) {
    return strtoll(shell_ok("profview %s --format tsv %s | awk -F'\\t' 'NR > 1 && %s { sum += $%d "
                            "} END { print sum + 0 }'",
                            command, profiles[builder].path, condition, column),
                   NULL, 10);
}

static void assert_sums_to_total(const char *command, const char *condition, int column) {
    for (size_t i = 0; i < PROFILES; i++)
        assert_int_equal(sum_of(i, command, condition, column), profiles[i].total);
}

TEST(selves_sum_to_the_total) {
    assert_sums_to_total("top", "1", 2);
    assert_sums_to_total("top --granularity line --no-inlines --prune-from c", "1", 2);
    assert_sums_to_total("tree", "1", 3);
}

TEST(the_groups_of_a_key_sum_to_the_total) {
    assert_sums_to_total("top --group-by who", "1", 2);
    assert_sums_to_total("tree --group-by who,size", "$1 == 0", 4);
    assert_sums_to_total("labels", "$1 == \"size\"", 3);
}

TEST(inverting_and_folding_keep_the_total) {
    assert_sums_to_total("tree --invert", "$1 == 0", 4);
    assert_sums_to_total("tree --fold-recursion", "$1 == 0", 4);
    assert_sums_to_total("tree --invert --fold-recursion --group-by who", "1", 3);
}

TEST(folding_keeps_every_self_and_total) {
    for (size_t i = 0; i < PROFILES; i++)
        assert_string_equal(
            shell_ok("profview top --format tsv --fold-recursion %s", profiles[i].path),
            shell_ok("profview top --format tsv %s", profiles[i].path));
}

TEST(a_filter_and_its_opposite_partition_the_total) {
    for (size_t i = 0; i < PROFILES; i++) {
        const int64_t focused = sum_of(i, "top --focus b", "1", 2);
        assert_int_equal(focused, sum_of(i, "top", "$1 == \"b\"", 3));
        assert_int_equal(focused + sum_of(i, "top --ignore b", "1", 2), profiles[i].total);
        assert_int_equal(sum_of(i, "top --where who=a", "1", 2) +
                             sum_of(i, "top --where-not who=a", "1", 2),
                         profiles[i].total);
    }
}

TEST(saving_and_reloading_changes_nothing) {
    static const char *const queries[] = {"", "--hide a --where size=0..2",
                                          "--show-from b --prune-from c", "--no-inlines"};
    for (size_t i = 0; i < PROFILES; i++) {
        const char *path = profiles[i].path;
        const char *query = queries[i % COUNT_OF(queries)];
        const char *by_label = "--granularity address --group-by who,size";
        shell_ok("for out in saved.pb.gz saved.folded; do profview convert %s %s --force -o "
                 "$SCRATCH/$out || exit; done",
                 path, query);
        assert_string_equal(stacks_of("$SCRATCH/saved.folded", ""), stacks_of(path, query));
        assert_string_equal(stacks_of("$SCRATCH/saved.pb.gz", by_label),
                            stacks_of(path, keep(string_format("%s %s", query, by_label))));
    }
}

/* Only large indexed profiles are ever reordered. */
TEST(ordering_samples_changes_no_total) {
    enum { MANY = 100000, FRAMES = 400 };
    struct builder *builder = builder_new();
    struct error error;
    int64_t expected[2] = {0};
    uint64_t seed = 7;
    builder_add_type(builder, "first", "");
    builder_add_type(builder, "second", "");
    for (int64_t i = 0; i < MANY; i++) {
        uint32_t stack[2];
        for (size_t j = 0; j < 2; j++)
            stack[j] = builder_add_frame(
                builder,
                (struct frame){
                    .name = builder_add_text(
                        builder,
                        decimal_format((struct decimal){(int64_t)(random_next(&seed) % FRAMES), 0})
                            .text)});
        struct label label = builder_number_label(builder, "odd", i % 2, "");
        const int64_t values[] = {i % 13, i % 7};
        assert_true(builder_add_sample(builder, builder_add_stack(builder, stack, 2),
                                       builder_add_labels(builder, &label, 1), i, values, &error));
        const bool is_kept =
            i % 2 && i >= MANY / 2 &&
            span_is(
                builder_string(builder, profile_frame(builder_profile(builder), stack[0])->name),
                "5");
        for (size_t type = 0; type < 2; type++)
            expected[type] += is_kept ? values[type] : 0;
    }
    const struct indexed_profile *indexed = indexed_profile_new_ordered(builder);
    struct run_set run_set = {0};
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    for (size_t type = 0; type < 2; type++) {
        struct query query = {.type = string_copy(type ? "second" : "first"),
                              .since = string_copy("+50us")};
        query_add_filter(&query, FILTER_WHERE, "odd=1");
        const struct analysis *analysis = analysis_new(&run_set, &query, &error);
        struct calltree *tree = calltree_new(analysis, false);
        const uint32_t call =
            calltree_child(tree, CALL_ROOT, rows_find(&analysis->rows, ROW_FRAME, SPAN("5")));
        assert_int_equal(calltree_get(tree, call).total[SIDE_BASE], expected[type]);
        calltree_free(tree);
        analysis_free(analysis);
        query_release(&query);
    }
    run_set_release(&run_set);
    indexed_profile_release(indexed);
}

int main(void) {
    for (size_t i = 0; i < PROFILES; i++)
        profiles[i].path = random_profile(i, &profiles[i].total);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordering_samples_changes_no_total),
        cmocka_unit_test(selves_sum_to_the_total),
        cmocka_unit_test(the_groups_of_a_key_sum_to_the_total),
        cmocka_unit_test(inverting_and_folding_keep_the_total),
        cmocka_unit_test(folding_keeps_every_self_and_total),
        cmocka_unit_test(a_filter_and_its_opposite_partition_the_total),
        cmocka_unit_test(saving_and_reloading_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
