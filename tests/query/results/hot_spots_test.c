/* Hot spots and the trees of one function, on seeded stacks, against sums over the stacks
 * themselves. */
#include "query/results/hot_spots.h"
#include "query/results/row_search.h"
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

enum { FUNCTIONS = 7, OWN = 4, STACKS = 60, MANY_STACKS = 70000, DEEPEST = 9, ROUNDS = 25 };
static const char *const names[FUNCTIONS] = {
    "main.a", "main.b", "main.c", "main.d", "sort.Slice", "runtime.memmove", "runtime.mallocgc"};
static const enum origin origins[FUNCTIONS] = {[4] = ORIGIN_LIBRARY, ORIGIN_RUNTIME, ORIGIN_MEMORY};

struct stack {
    size_t depth;
    size_t frames[DEEPEST];
    int64_t weight;
};

static size_t stack_count = STACKS;
static bool is_mostly_library; /* only the root of a stack may be the user's */

/* Odd seeds hide one function, and the stacks are then given back without it. */
static const struct answer *open_stacks(uint64_t seed, struct stack *stacks) {
    const size_t hidden = seed % 2 ? seed % FUNCTIONS : FUNCTIONS;
    struct buffer text = {0};
    for (struct stack *stack = stacks; stack < stacks + stack_count; stack++) {
        *stack = (struct stack){.weight = 1 + (int64_t)(random_next(&seed) % 1000)};
        const uint64_t depth = is_mostly_library ? DEEPEST : 1 + random_next(&seed) % DEEPEST;
        for (uint64_t left = depth; left--;) {
            const size_t least = is_mostly_library && left + 1 < depth ? OWN : 0;
            const size_t function = least + random_next(&seed) % (FUNCTIONS - least);
            buffer_printf(&text, "%s%s", names[function], left ? ";" : "");
            if (function != hidden)
                stack->frames[stack->depth++] = function;
        }
        buffer_printf(&text, " %d\n", (int)stack->weight);
    }
    if (hidden < FUNCTIONS)
        screen_open(80, 24, "%s --hide '^%s$'", text_file(buffer_text(&text)), names[hidden]);
    else
        screen_open(80, 24, "%s", text_file(buffer_text(&text)));
    buffer_release(&text);
    return screen_app()->session.answer;
}

static uint32_t row_of(const struct answer *answer, size_t function) {
    return rows_find(&answer->analysis->rows, ROW_FRAME, span_of(names[function]));
}

static void check_spot(const struct answer *answer, const struct hot_spot *spot,
                       const struct stack *stacks) {
    int64_t by_origin[ORIGIN_COUNT] = {0};
    int64_t by_callee[FUNCTIONS + 1] = {0}; /* the last is its own code */
    int64_t total = 0;
    for (const struct stack *stack = stacks; stack < stacks + stack_count; stack++) {
        size_t end = stack->depth;
        while (end && stack->frames[end - 1] >= OWN)
            end--;
        if (!end || row_of(answer, stack->frames[end - 1]) != spot->row)
            continue;
        total += stack->weight;
        by_origin[origins[stack->frames[stack->depth - 1]]] += stack->weight;
        by_callee[end < stack->depth ? stack->frames[end] : FUNCTIONS] += stack->weight;
    }
    size_t most = FUNCTIONS;
    for (size_t callee = OWN; callee < FUNCTIONS; callee++)
        most = by_callee[callee] > by_callee[most] ? callee : most;
    assert_int_equal(spot->total[SIDE_BASE], total);
    assert_memory_equal(spot->by_origin, by_origin, sizeof by_origin);
    assert_int_equal(spot->callee, most == FUNCTIONS ? ROW_ALL : row_of(answer, most));
    assert_int_equal(spot->callee_size, most == FUNCTIONS ? 0 : by_callee[most]);
}

TEST(each_stack_is_charged_to_its_innermost_own_function) {
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        struct stack stacks[STACKS];
        const struct answer *answer = open_stacks(seed, stacks);
        const struct hot_spots *spots = &answer->hot_spots;
        assert_in_range(spots->own_count, OWN - 1, OWN);
        for (size_t i = 0; i < spots->all.count; i++) {
            const struct hot_spot *spot = &spots->all.items[i];
            if (i < spots->own_count)
                check_spot(answer, spot, stacks);
            assert_true(!i || i == spots->own_count || spot->size <= spot[-1].size);
            const uint32_t call = hot_spot_call(spot, answer->tree);
            assert_int_equal(calltree_get(answer->tree, call).row, spot->row);
        }
    }
}

/* The weight of the stacks in which `next` stands beside the outermost call of `function`. */
static int64_t weight_beside(const struct stack *stacks, size_t function, size_t next,
                             bool is_caller) {
    int64_t weight = 0;
    for (const struct stack *stack = stacks; stack < stacks + stack_count; stack++) {
        size_t at = 0;
        while (at < stack->depth && stack->frames[at] != function)
            at++;
        const size_t beside = is_caller ? at - 1 : at + 1;
        weight += at < stack->depth && beside < stack->depth && stack->frames[beside] == next
                      ? stack->weight
                      : 0;
    }
    return weight;
}

TEST(the_trees_of_a_function_count_each_stack_once) {
    for (uint64_t seed = 2; seed <= ROUNDS; seed++) {
        struct stack stacks[STACKS];
        const struct answer *answer = open_stacks(seed, stacks);
        const size_t function = (seed + 1) % FUNCTIONS;
        for (int is_inverted = 0; is_inverted < 2; is_inverted++) {
            struct calltree *tree =
                calltree_new_around(answer->analysis, row_of(answer, function), is_inverted);
            for (size_t next = 0; next < FUNCTIONS; next++) {
                const uint32_t call = calltree_child(tree, CALL_ROOT, row_of(answer, next));
                assert_int_equal(call == NO_CALL ? 0 : calltree_get(tree, call).total[SIDE_BASE],
                                 weight_beside(stacks, function, next, is_inverted));
            }
            calltree_free(tree);
        }
    }
}

TEST(only_the_largest_are_kept) {
    shell_ok("seq 1000 | awk '{ print \"main.f\" $1, ($1 * 37) %% 1000 + 1 }' >$SCRATCH/many");
    screen_open(80, 24, "$SCRATCH/many");
    const struct hot_spots *spots = &screen_app()->session.answer->hot_spots;
    assert_int_equal(spots->all.count, MOST_HOT_SPOTS);
    for (size_t i = 0; i < MOST_HOT_SPOTS; i++)
        assert_int_equal(spots->all.items[i].size, 1000 - i);
}

static bool holds(const struct stack *stack, size_t function) {
    for (size_t i = 0; i < stack->depth; i++)
        if (stack->frames[i] == function)
            return true;
    return false;
}

static int64_t weight_holding(const struct stack *stacks, size_t function) {
    int64_t held = 0;
    for (size_t i = 0; i < stack_count; i++)
        held += holds(&stacks[i], function) ? stacks[i].weight : 0;
    return held;
}

static void check_answer(const struct stack *stacks) {
    const struct answer *answer = screen_app()->session.answer;
    size_t own_count = 0;
    for (size_t function = 0; function < OWN; function++)
        own_count += weight_holding(stacks, function) > 0;
    assert_int_equal(answer->hot_spots.own_count, own_count);
    for (size_t i = 0; i < answer->hot_spots.own_count; i++)
        check_spot(answer, &answer->hot_spots.all.items[i], stacks);
    const struct row_search *search = row_search_new_for_row(answer->analysis, row_of(answer, 0));
    assert_int_equal(search->matched[SIDE_BASE], weight_holding(stacks, 0));
    assert_int_equal(search->match_count, 1);
    row_search_free(search);
}

static void remove_function(struct stack *stacks, size_t function) {
    for (struct stack *stack = stacks; stack < stacks + stack_count; stack++) {
        size_t kept = 0;
        for (size_t i = 0; i < stack->depth; i++)
            if (stack->frames[i] != function)
                stack->frames[kept++] = stack->frames[i];
        stack->depth = kept;
    }
}

/* The tree has many slices, and each answer starts from what the one before has left. */
TEST(what_an_answer_keeps_serves_only_where_it_holds) {
    struct stack *stacks = keep(allocate(MANY_STACKS, sizeof *stacks));
    stack_count = MANY_STACKS;
    open_stacks(2, stacks);
    check_answer(stacks);
    screen_keys("R");
    check_answer(stacks);
    screen_keys("R:ignore main.d<Enter>");
    for (size_t i = 0; i < stack_count; i++)
        stacks[i].weight = holds(&stacks[i], 3) ? 0 : stacks[i].weight;
    check_answer(stacks);
    screen_keys(":hide Slice<Enter>");
    remove_function(stacks, 4);
    check_answer(stacks);
    screen_keys(":show main.[ab]|runtime<Enter>");
    remove_function(stacks, 2);
    check_answer(stacks);
    stack_count = STACKS;
}

/* Climbing from each end would take longer than a pass down the tree, which then takes over. */
TEST(the_users_code_may_be_far_from_the_ends_of_stacks) {
    struct stack *stacks = keep(allocate(MANY_STACKS, sizeof *stacks));
    stack_count = MANY_STACKS;
    is_mostly_library = true;
    for (uint64_t seed = 4; seed <= 5; seed++) {
        open_stacks(seed, stacks);
        check_answer(stacks);
        screen_keys(":hide Slice<Enter>");
        remove_function(stacks, 4);
        check_answer(stacks);
    }
    is_mostly_library = false;
    stack_count = STACKS;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stack_is_charged_to_its_innermost_own_function),
        cmocka_unit_test(the_trees_of_a_function_count_each_stack_once),
        cmocka_unit_test(the_users_code_may_be_far_from_the_ends_of_stacks),
        cmocka_unit_test(only_the_largest_are_kept),
        cmocka_unit_test(what_an_answer_keeps_serves_only_where_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
