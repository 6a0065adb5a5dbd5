/* The tables that a profile is built with, as they grow. */
#include "base/system/next_pages.h"
#include "model/profile.h"
#include "tests/support/harness.h"

TEST(frames_stay_where_they_are_and_equal_ones_share_an_id) {
    struct frame_table table = {0};
    assert_int_equal(frame_table_add(&table, (struct frame){.line = 0}), 0);
    const struct frame *first = frame_table_get(&table, 0);
    for (int round = 0; round < 2; round++)
        for (int32_t line = 0; line < 20 * FRAME_CHUNK; line++)
            assert_int_equal(frame_table_add(&table, (struct frame){.line = line}), line);
    assert_ptr_equal(frame_table_get(&table, 0), first);
    assert_int_equal(frame_table_append(&table, *first), 20 * FRAME_CHUNK);
    for (uint32_t id = 0; id < table.count; id++)
        assert_int_equal(frame_table_get(&table, id)->line, id % (20 * FRAME_CHUNK));
    frame_table_release(&table);
}

TEST(a_key_table_grows_ahead_by_its_progress_and_keeps_every_key) {
    enum { KEYS = 800000, MIB = 1 << 20 };
    /* 786,429 keys fill the first million slots, which are three quarters full at most. */
    static const struct {
        double progress;
        uint32_t slots;
    } cases[] = {{0, 2 * MIB}, {0.3, 4 * MIB}, {0.001, 8 * MIB}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct key_table table = {.progress = cases[i].progress};
        for (uint32_t key = 0; key < KEYS; key++)
            *key_table_pair(&table, key, 1) = key;
        assert_int_equal(table.mask + 1, cases[i].slots);
        assert_in_range(table.capacity, KEYS, 2 * KEYS);
        for (uint32_t key = 0; key < KEYS; key += 7)
            assert_int_equal(*key_table_pair(&table, key, 1), key);
        key_table_release(&table);
    }
}

TEST(keys_entered_together_share_entries_with_their_equals_while_the_table_grows) {
    enum { KEYS = 5000, DISTINCT = 3500, CLAIMED = 100 };
    struct key_table table = {0};
    struct key_entry keys[KEYS];
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = (struct key_entry){.key = key_mix(i % DISTINCT / 2), .check = i % 2};
    for (uint32_t i = 0; i < CLAIMED; i++)
        *key_table_claim(&table, keys[i]) = i + 7;
    key_table_enter(&table, keys, KEYS);
    assert_int_equal(table.used, DISTINCT);
    for (uint32_t i = 0; i < KEYS; i++) {
        const uint32_t first = i % DISTINCT;
        assert_int_equal(keys[i].value, first);
        assert_ptr_equal(key_table_claim(&table, keys[i]), &table.entries[first].value);
        assert_int_equal(table.entries[first].value, first < CLAIMED ? first + 7 : KEY_TABLE_NEW);
    }
    key_table_release(&table);
}

TEST(making_room_keeps_the_ids_of_what_is_interned) {
    struct intern_table table = {0};
    for (uint32_t count = 1; count < 5000; count *= 3) {
        intern_expect(&table, count / 2);
        for (uint32_t id = 0; id < count; id++)
            assert_int_equal(intern(&table, &id, sizeof id), id);
        intern_expect(&table, 5 * (size_t)count);
    }
    intern_release(&table);
}

TEST(an_array_may_be_filled_and_moved_while_its_pages_are_provided) {
    id_vector ids = {0};
    struct next_pages pages = {0};
    pool_set_threads(3);
    while (ids.count < 3000000) {
        NEXT_PAGES_ADD(&pages, ids.items, ids.count);
        next_pages_start(&pages);
        for (uint32_t id = (uint32_t)ids.count, end = id + 30000; id < end; id++)
            VECTOR_PUSH(ids, id);
    }
    assert_true(pages.blocks.count > 0);
    uint32_t same = 0;
    while (same < ids.count && ids.items[same] == same)
        same++;
    assert_int_equal(same, ids.count);
    VECTOR_RELEASE(ids);
    next_pages_release(&pages);
}

TEST(trimmed_samples_keep_their_columns_and_can_grow_again) {
    enum { COUNT = 300000 };
    struct samples samples = {0};
    samples_add_column(&samples);
    for (uint32_t i = 0; i < COUNT + 1; i++) {
        const size_t sample = samples_append(&samples, i, i + 1, i + 2);
        samples_column(&samples, 0)[sample] = i + 3;
        if (samples.count == COUNT) {
            samples_trim(&samples);
            assert_int_equal(samples.capacity, COUNT);
        }
    }
    uint32_t same = 0;
    while (same < samples.count && samples.node[same] == same && samples.labels[same] == same + 1 &&
           samples.time_ns[same] == same + 2 && samples.values.items[0][same] == same + 3)
        same++;
    assert_int_equal(same, COUNT + 1);
    samples_release(&samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_stay_where_they_are_and_equal_ones_share_an_id),
        cmocka_unit_test(a_key_table_grows_ahead_by_its_progress_and_keeps_every_key),
        cmocka_unit_test(
            keys_entered_together_share_entries_with_their_equals_while_the_table_grows),
        cmocka_unit_test(making_room_keeps_the_ids_of_what_is_interned),
        cmocka_unit_test(an_array_may_be_filled_and_moved_while_its_pages_are_provided),
        cmocka_unit_test(trimmed_samples_keep_their_columns_and_can_grow_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
