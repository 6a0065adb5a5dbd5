/* However stacks are ordered, and however they are planned, each gets a node that spells it. */
#include "formats/common/text_stacks.h"
#include "tests/support/harness.h"

enum { STACK_COUNT = 12000, ROUND = 700 };

/* Names that are each other's beginnings, and one with a semicolon of its own. */
static struct span *draw_stacks(uint64_t seed) {
    static const char filler[] =
        "a_name_so_long_that_a_few_frames_fill_the_chunks_in_which_a_stack_is_hashed";
    static const char *const names[] = {"a", "a.b", "ab", "[u8; 2]", "[u8", filler};
    struct span *stacks = keep(allocate(STACK_COUNT, sizeof *stacks));
    for (size_t i = 0; i < STACK_COUNT; i++) {
        struct buffer text = {0};
        for (uint64_t depth = 1 + random_next(&seed) % 9; depth; depth--) {
            buffer_separate(&text, ";");
            buffer_add_text(&text, names[random_next(&seed) % COUNT_OF(names)]);
        }
        stacks[i] = span_of(keep(buffer_detach(&text)));
    }
    return stacks;
}

static int compare_stacks(const void *left, const void *right) {
    return span_compare(*(const struct span *)left, *(const struct span *)right);
}

static void assert_spells(const struct profile *profile, uint32_t node, struct span stack) {
    for (; node; node = profile->nodes.items[node].parent) {
        const char *name =
            profile_text(profile, profile_frame(profile, profile->nodes.items[node].frame)->name);
        assert_true(span_ends_with(stack, name));
        stack.length -= MIN(stack.length, strlen(name) + 1);
    }
    assert_int_equal(stack.length, 0);
}

/* Returns the number of nodes. With `intrusions`, a stack is now and then looked up between those
 * of a plan. */
static size_t add_all(const struct span *stacks, bool intrusions) {
    struct text_stacks table = {.builder = builder_new()};
    const struct profile *profile = builder_profile(table.builder);
    struct path_plan plan = {0};
    for (size_t i = 0; i < STACK_COUNT; i++) {
        if (i % ROUND == 0)
            text_stacks_plan(&table, stacks + i, MIN(ROUND, STACK_COUNT - i), &plan);
        if (intrusions && i % 97 == 0) {
            const struct span *other = &stacks[MIN(i + i % 3, STACK_COUNT - 1)];
            uint32_t node = 0;
            text_stacks_resolve(&table, other, 1, &node);
            assert_spells(profile, node, *other);
        }
        assert_spells(profile, text_stacks_follow(&table, &plan), stacks[i]);
    }
    const size_t count = profile->nodes.count;
    path_plan_release(&plan);
    text_stacks_release(&table);
    builder_free(table.builder);
    return count;
}

static size_t count_prefixes(const struct span *stacks) {
    struct intern_table prefixes = {0};
    for (size_t i = 0; i < STACK_COUNT; i++)
        for (size_t end = 0; end <= stacks[i].length; end++)
            if (!end || end == stacks[i].length ||
                (stacks[i].data[end] == ';' && stacks[i].data[end + 1] != ' '))
                intern(&prefixes, stacks[i].data, end);
    const size_t count = intern_count(&prefixes);
    intern_release(&prefixes);
    return count;
}

TEST(each_prefix_has_one_node_in_no_order_or_sorted) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct span *stacks = draw_stacks(seed);
        const size_t prefixes = count_prefixes(stacks);
        assert_int_equal(add_all(stacks, false), prefixes);
        assert_int_equal(add_all(stacks, true), prefixes);
        qsort(stacks, 1000, sizeof *stacks, compare_stacks);
        assert_int_equal(add_all(stacks, false), prefixes);
        qsort(stacks, STACK_COUNT, sizeof *stacks, compare_stacks);
        assert_int_equal(add_all(stacks, false), prefixes);
    }
}

TEST(a_long_order_that_breaks_makes_a_node_at_most_twice) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct span *stacks = draw_stacks(seed);
        const size_t prefixes = count_prefixes(stacks);
        qsort(stacks, STACK_COUNT / 2, sizeof *stacks, compare_stacks);
        assert_in_range(add_all(stacks, false), prefixes, 2 * prefixes);
        qsort(stacks, STACK_COUNT, sizeof *stacks, compare_stacks);
        assert_in_range(add_all(stacks, true), prefixes, 2 * prefixes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_prefix_has_one_node_in_no_order_or_sorted),
        cmocka_unit_test(a_long_order_that_breaks_makes_a_node_at_most_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
