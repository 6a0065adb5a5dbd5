#include "base/favour.h"
#include "base/pool.h"
#include "base/timestamp.h"
#include "tests/support/harness.h"

#include <sched.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Many times as long as from one look to the next. */
enum { STRETCH_NS = 10000000, MOST_TRIES = 500 };

enum deed { YIELD, MOVE, DEEDS };
static _Thread_local unsigned done[DEEDS];

/* These two stand in for the C library's, to count the calls. */
int sched_yield(void) {
    done[YIELD]++;
    return (int)syscall(SYS_sched_yield);
}

int sched_setaffinity(pid_t pid, size_t cpusetsize, const cpu_set_t *cpuset) {
    done[MOVE] += pid == getpid() && CPU_COUNT_S(cpusetsize, cpuset) == 1 &&
                  CPU_ISSET_S((size_t)sched_getcpu(), cpusetsize, cpuset);
    return (int)syscall(SYS_sched_setaffinity, pid, cpusetsize, cpuset);
}

/* Work that goes on until it has had a stretch with the deed, or one without. */
struct trial {
    enum deed deed;
    bool seeks_deed, forbids_moves, has_found;
    int tries, done_fd;
};

static void work(void *context) {
    struct trial *trial = context;
    if (trial->forbids_moves)
        favour_forbid_moves();
    for (int i = 0; i < trial->tries && !trial->has_found; i++) {
        done[trial->deed] = 0;
        for (const int64_t end_ns = monotonic_ns() + STRETCH_NS; monotonic_ns() < end_ns;)
            task_is_cancelled();
        trial->has_found = (done[trial->deed] > 0) == trial->seeks_deed;
    }
    if (trial->forbids_moves)
        favour_allow_moves();
    eventfd_write(trial->done_fd, 1);
}

/* Meanwhile the favoured thread wakes that often. */
static bool run_trial(struct trial trial, int wake_ms) {
    trial.done_fd = eventfd(0, EFD_CLOEXEC);
    struct task task = {.run = work, .context = &trial, .kind = TASK_BACKGROUND};
    pool_begin_wait();
    task_start(&task);
    for (struct pollfd end = {.fd = trial.done_fd, .events = POLLIN}; !end.revents;) {
        favour_wait(&end, 1, wake_ms);
        poll(NULL, 0, 1); /* as if it had been displaced */
    }
    task_finish(&task);
    pool_end_wait();
    close(trial.done_fd);
    return trial.has_found;
}

TEST(work_fetches_a_favoured_thread_that_stands_still_and_leaves_it_all_its_processors) {
    cpu_set_t before;
    cpu_set_t after;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    favour_caller();
    assert_true(run_trial((struct trial){MOVE, true, .tries = MOST_TRIES}, 1));
    assert_true(run_trial((struct trial){MOVE, false, .tries = MOST_TRIES}, -1));
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
}

TEST(the_favoured_thread_is_not_moved_while_that_is_forbidden) {
    favour_caller();
    assert_false(run_trial((struct trial){MOVE, true, .forbids_moves = true, .tries = 10}, 1));
}

TEST(favouring_a_thread_keeps_its_policy_and_its_niceness) {
    enum { NICEST = 19 };
    assert_int_equal(setpriority(PRIO_PROCESS, 0, NICEST), 0);
    const int policy = sched_getscheduler(0);
    favour_caller();
    assert_int_equal(getpriority(PRIO_PROCESS, 0), NICEST);
    assert_int_equal(sched_getscheduler(0), policy);
}

TEST(work_gives_way_to_the_favoured_thread_only_while_that_may_want_its_processor) {
    cpu_set_t all;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    favour_caller();
    assert_true(run_trial((struct trial){YIELD, true, .tries = MOST_TRIES}, 1));
    assert_true(run_trial((struct trial){YIELD, false, .tries = MOST_TRIES}, -1));
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

int main(void) {
    /* The first confines the worker to its own processor, so it must be the one to start it. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            work_gives_way_to_the_favoured_thread_only_while_that_may_want_its_processor),
        cmocka_unit_test(
            work_fetches_a_favoured_thread_that_stands_still_and_leaves_it_all_its_processors),
        cmocka_unit_test(the_favoured_thread_is_not_moved_while_that_is_forbidden),
        cmocka_unit_test(favouring_a_thread_keeps_its_policy_and_its_niceness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
