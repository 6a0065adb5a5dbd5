/* The pool's places, waits and cancellation. Tasks meet through pipes, so nothing here is timed. */
#include "base/paths/order.h"
#include "base/sort.h"
#include "base/system/discards.h"
#include "base/system/relay.h"
#include "base/thread.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { ITEMS = 200 };

struct crowd {
    atomic_size_t inside, most;
    size_t awaited; /* nobody leaves until this many have been inside at once */
    atomic_int visits[ITEMS];
};

static void enter(struct crowd *crowd) {
    const size_t inside = ++crowd->inside;
    for (size_t most = crowd->most;
         most < inside && !atomic_compare_exchange_weak(&crowd->most, &most, inside);)
        continue;
    do
        sched_yield();
    while (crowd->most < crowd->awaited);
    crowd->inside--;
}

static void visit(void *context, size_t index) {
    struct crowd *crowd = context;
    crowd->visits[index]++;
    enter(crowd);
}

static void visit_all(void *crowd, size_t index) {
    (void)index;
    pool_for_each(ITEMS, visit, crowd);
}

TEST(exactly_as_many_threads_compute_as_were_asked_for) {
    static const size_t counts[] = {1, 2, 5, 3, 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct crowd crowd = {.awaited = counts[i]};
        pool_set_threads(counts[i]);
        pool_for_each(4, visit_all, &crowd);
        assert_int_equal(crowd.most, counts[i]);
        for (size_t item = 0; item < ITEMS; item++)
            assert_int_equal(crowd.visits[item], 4);
    }
}

static void note_thread(void *thread) {
    *(pthread_t *)thread = pthread_self();
}

TEST(a_task_without_a_place_is_done_by_its_starter_or_withdrawn) {
    pthread_t thread = 0;
    struct task task = {.run = note_thread, .context = &thread};
    pool_set_threads(1);
    task_start(&task);
    assert_true(task_withdraw(&task));
    task_finish(&task);
    assert_int_equal(thread, 0);
    task_start(&task);
    task_finish(&task);
    assert_true(pthread_equal(thread, pthread_self()));
    assert_false(task_withdraw(&task));
}

static void signal_pipe(void *ends) {
    if (write(((const int *)ends)[1], "x", 1) != 1)
        abort();
}

TEST(a_wait_gives_its_place_up_and_a_timer_needs_none) {
    int ends[2];
    char byte = 0;
    assert_int_equal(pipe(ends), 0);
    pool_set_threads(1);
    struct task task = {.run = signal_pipe, .context = ends, .kind = TASK_TIMER};
    task_start(&task);
    assert_int_equal(read(ends[0], &byte, 1), 1); /* while holding the only place */
    task_finish(&task);
    task.kind = TASK_BACKGROUND;
    task_start(&task);
    assert_true(pool_wait_for(ends[0], -1));
    task_finish(&task);
    close(ends[0]);
    close(ends[1]);
}

struct sharing {
    atomic_bool has_shared, is_part_done;
    pthread_t part_thread;
};

static void do_part(void *context) {
    struct sharing *sharing = context;
    sharing->part_thread = pthread_self();
    sharing->is_part_done = true;
}

static void share_and_keep_busy(void *context) {
    struct sharing *sharing = context;
    struct task part = {.run = do_part, .context = sharing};
    task_start(&part);
    sharing->has_shared = true;
    while (!sharing->is_part_done)
        sched_yield();
    task_finish(&part);
}

TEST(a_thread_that_waits_for_a_task_first_does_what_that_has_shared_out) {
    struct sharing sharing = {0};
    struct task task = {.run = share_and_keep_busy, .context = &sharing};
    pool_set_threads(2);
    task_start(&task);
    while (!sharing.has_shared)
        sched_yield();
    task_finish(&task);
    assert_true(pthread_equal(sharing.part_thread, pthread_self()));
}

struct family {
    int ends[2];
    bool was_cancelled_at_first, had_input, passed_check;
    struct error error;
};

static void wait_for_ever(void *context) {
    struct family *family = context;
    family->was_cancelled_at_first = task_is_cancelled();
    pool_begin_wait(); /* so that it is waiting by the time that it is cancelled */
    signal_pipe(family->ends);
    family->had_input = pool_wait_for(-1, -1);
    pool_end_wait();
    family->passed_check = task_check(&family->error);
}

static void start_child(void *family) {
    struct task child = {.run = wait_for_ever, .context = family};
    task_start(&child);
    task_finish(&child);
}

TEST(cancelling_ends_the_waits_of_a_task_and_of_those_that_it_started) {
    for (size_t threads = 1; threads <= 3; threads++) {
        struct family family = {0};
        assert_int_equal(pipe(family.ends), 0);
        pool_set_threads(threads);
        struct task parent = {.run = start_child, .context = &family, .kind = TASK_BACKGROUND};
        task_start(&parent);
        assert_true(pool_wait_for(family.ends[0], -1));
        task_stop(&parent);
        assert_false(family.was_cancelled_at_first || family.had_input || family.passed_check);
        assert_string_equal(family.error.text, "cancelled");
        assert_false(task_is_cancelled());
        close(family.ends[0]);
        close(family.ends[1]);
    }
}

TEST(a_sort_in_parts_is_stable_and_loses_nothing) {
    enum { COUNT = 400003, SPREAD = 7919, KEYS = 100003 };
    struct keyed_id *items = allocate(COUNT, sizeof *items);
    for (size_t threads = 1; threads <= 3; threads++) {
        pool_set_threads(threads);
        for (uint32_t id = 0; id < COUNT; id++)
            items[id] = (struct keyed_id){id * SPREAD % KEYS, id};
        sort_by_key(items, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            assert_int_equal(items[i].key, items[i].id * SPREAD % KEYS);
            assert_true(i == 0 || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].id < items[i].id));
        }
        uint32_t *keys = allocate(COUNT, sizeof *keys);
        for (uint32_t id = 0; id < COUNT; id++)
            keys[id] = id * SPREAD % KEYS;
        assert_memory_equal(keep(sort_indexes(keys, COUNT)), items, COUNT * sizeof *items);
        free(keys);
    }
    free(items);
}

TEST(paths_are_put_in_order_and_know_what_they_share) {
    enum { COUNT = 30000, LONGEST = 23 };
    char *bytes = keep(allocate(COUNT, LONGEST));
    struct span *paths = keep(allocate(COUNT, sizeof *paths));
    uint64_t seed = 5;
    for (size_t i = 0; i < (size_t)COUNT * LONGEST; i++)
        bytes[i] = (char)(random_next(&seed) % 4 ? 0x81 : 1 + random_next(&seed) % 2);
    for (size_t i = 0; i < COUNT; i++)
        paths[i] = (struct span){bytes + i * LONGEST, random_next(&seed) % (LONGEST + 1)};
    pool_set_threads(3);
    const struct keyed_id *order = keep(paths_order(paths, COUNT));
    bool *is_listed = keep(allocate_zeroed(COUNT, sizeof *is_listed));
    is_listed[order->id] = true;
    for (size_t i = 1; i < COUNT; i++) {
        const struct span before = paths[order[i - 1].id];
        const struct span path = paths[order[i].id];
        size_t shared = 0;
        while (shared < before.length && shared < path.length &&
               before.data[shared] == path.data[shared])
            shared++;
        assert_true(span_compare(before, path) <= 0 && !is_listed[order[i].id]);
        assert_int_equal(MIN(order[i].key, path.length), shared);
        assert_int_equal(paths_shared_length(before, path), shared);
        is_listed[order[i].id] = true;
    }
}

/* Each step depends on all before it. */
static void chain_step(void *sums, size_t number) {
    ((size_t *)sums)[number + 1] += ((size_t *)sums)[number];
}

TEST(a_relay_does_its_steps_in_order_on_any_number_of_threads) {
    enum { STEPS = 3000, LEAD = 5 };
    for (size_t threads = 1; threads <= 3; threads++) {
        size_t sums[STEPS + 1] = {0};
        struct relay relay;
        pool_set_threads(threads);
        relay_start(&relay, chain_step, sums);
        for (size_t posted = 1; posted <= STEPS; posted++) {
            const size_t awaited = posted - MIN(posted, LEAD);
            sums[posted] = posted;
            relay_post(&relay);
            relay_await(&relay, awaited);
            assert_int_equal(sums[awaited], awaited * (awaited + 1) / 2);
        }
        relay_stop(&relay);
    }
}

static size_t discarded_count;

static void note_turn(void *turn) {
    *(size_t *)turn = ++discarded_count;
}

TEST(discards_are_freed_once_and_in_order_on_any_number_of_threads) {
    enum { COUNT = 3000 };
    for (size_t threads = 1; threads <= 3; threads++) {
        size_t turns[COUNT] = {0};
        struct discards discards = NO_DISCARDS;
        pool_set_threads(threads);
        discarded_count = 0;
        for (size_t i = 0; i < COUNT; i++) {
            discards_add(&discards, note_turn, &turns[i]);
            discards_add(&discards, note_turn, NULL);
            if (i % ITEMS == 0)
                pool_wait_for(-1, 1); /* so that it is also empty at times */
        }
        discards_finish(&discards);
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(turns[i], i + 1);
    }
}

static atomic_size_t processors_of_thread;

static void count_processors(void) {
    processors_of_thread = thread_processors();
}

static size_t processors_of_new_thread(void) {
    processors_of_thread = 0;
    assert_true(thread_start(count_processors));
    while (!processors_of_thread)
        sched_yield();
    return processors_of_thread;
}

TEST(threads_keep_to_the_processors_that_the_process_may_use) {
    cpu_set_t all;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(processors_of_new_thread(), CPU_COUNT(&all));
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    const size_t confined = processors_of_new_thread();
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(confined, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_as_many_threads_compute_as_were_asked_for),
        cmocka_unit_test(a_task_without_a_place_is_done_by_its_starter_or_withdrawn),
        cmocka_unit_test(a_thread_that_waits_for_a_task_first_does_what_that_has_shared_out),
        cmocka_unit_test(a_wait_gives_its_place_up_and_a_timer_needs_none),
        cmocka_unit_test(cancelling_ends_the_waits_of_a_task_and_of_those_that_it_started),
        cmocka_unit_test(a_sort_in_parts_is_stable_and_loses_nothing),
        cmocka_unit_test(a_relay_does_its_steps_in_order_on_any_number_of_threads),
        cmocka_unit_test(discards_are_freed_once_and_in_order_on_any_number_of_threads),
        cmocka_unit_test(paths_are_put_in_order_and_know_what_they_share),
        cmocka_unit_test(threads_keep_to_the_processors_that_the_process_may_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
