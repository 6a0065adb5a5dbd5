#include "base/spare_blocks.h"
#include "tests/support/harness.h"

#include "base/key_table.h"

enum { MIB = 1 << 20 };

static void *give_new(size_t bytes) {
    void *block = malloc(bytes); /* allocate would take one */
    if (!block)
        memory_exhausted();
    spare_block_give(memset(block, 0xff, bytes));
    return block;
}

TEST(the_nearest_in_size_is_taken_and_small_ones_are_not_kept) {
    give_new(MIB);
    assert_null(spare_block_take(MIB));
    const void *small = give_new((size_t)3 * MIB);
    const void *large = give_new((size_t)9 * MIB);
    const void *middle = give_new((size_t)5 * MIB);
    give_new((size_t)8 * MIB);
    assert_ptr_equal(keep(spare_block_take((size_t)8 * MIB)), large);
    assert_ptr_equal(keep(spare_block_take((size_t)8 * MIB)), middle);
    assert_ptr_equal(keep(spare_block_take((size_t)8 * MIB)), small);
    assert_null(spare_block_take((size_t)8 * MIB));
}

TEST(no_large_block_is_made_beside_spare_ones) {
    give_new((size_t)4 * MIB);
    give_new((size_t)4 * MIB);
    const char *zeroes = keep(allocate_zeroed(4, MIB));
    assert_null(memchr(zeroes, 0xff, (size_t)4 * MIB));
    assert_null(spare_block_take((size_t)4 * MIB));
}

TEST(a_table_that_grows_into_a_used_block_has_only_its_own_keys) {
    enum { KEYS = 200000 };
    struct key_table table = {0};
    uint32_t key = 0;
    for (; table.mask < (1 << 18) - 1 || table.used < table.capacity; key++)
        *key_table_pair(&table, key, 0) = key;
    assert_in_range(key, 1, KEYS - 1);
    give_new((size_t)4 * MIB);
    for (; key < KEYS; key++)
        *key_table_pair(&table, key, 0) = key;
    for (key = 0; key < KEYS; key++)
        assert_int_equal(*key_table_pair(&table, key, 0), key);
    assert_int_equal(table.used, KEYS);
    key_table_release(&table);
}

TEST(none_is_kept_after_the_end) {
    give_new((size_t)4 * MIB);
    spare_blocks_end();
    give_new((size_t)4 * MIB);
    assert_null(spare_block_take((size_t)4 * MIB));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_in_size_is_taken_and_small_ones_are_not_kept),
        cmocka_unit_test(no_large_block_is_made_beside_spare_ones),
        cmocka_unit_test(a_table_that_grows_into_a_used_block_has_only_its_own_keys),
        cmocka_unit_test(none_is_kept_after_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
