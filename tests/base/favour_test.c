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

static _Thread_local unsigned yields;

/* Stands in for the C library's, to count the calls. */
int sched_yield(void) {
    yields++;
    return (int)syscall(SYS_sched_yield);
}

/* Work that goes on until it has had a stretch with yields, or one without. */
struct trial {
    bool seeks_yields, has_found;
    int done_fd;
};

static void work(void *context) {
    struct trial *trial = context;
    for (int i = 0; i < MOST_TRIES && !trial->has_found; i++) {
        yields = 0;
        for (const int64_t end_ns = monotonic_ns() + STRETCH_NS; monotonic_ns() < end_ns;)
            task_is_cancelled();
        trial->has_found = (yields > 0) == trial->seeks_yields;
    }
    eventfd_write(trial->done_fd, 1);
}

/* Meanwhile the favoured thread wakes that often. */
static bool run_trial(bool seeks_yields, int wake_ms) {
    struct trial trial = {seeks_yields, .done_fd = eventfd(0, EFD_CLOEXEC)};
    struct task task = {.run = work, .context = &trial, .kind = TASK_BACKGROUND};
    pool_begin_wait();
    task_start(&task);
    for (struct pollfd done = {.fd = trial.done_fd, .events = POLLIN}; !done.revents;) {
        favour_wait(&done, 1, wake_ms);
        poll(NULL, 0, 1); /* as if it had been displaced */
    }
    task_finish(&task);
    pool_end_wait();
    close(trial.done_fd);
    return trial.has_found;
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
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    favour_caller();
    assert_true(run_trial(true, 1));
    assert_true(run_trial(false, -1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            work_gives_way_to_the_favoured_thread_only_while_that_may_want_its_processor),
        cmocka_unit_test(favouring_a_thread_keeps_its_policy_and_its_niceness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
