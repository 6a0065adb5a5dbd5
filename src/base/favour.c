#include "base/favour.h"

#include "base/timestamp.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From 6.12 on, Linux mostly runs the thread whose time slice would end first. */
enum { FAVOURED_SLICE_NS = 3000000, OTHER_SLICE_NS = 16000000 };
enum { LOOK_EVERY_NS = 200000, NONE = -1 };

/* The kernel's sched_attr, which older C libraries lack. */
struct scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline_ns, period_ns;
};

static atomic_bool has_favourite;
static atomic_int awaited_fd = NONE;
/* Where it last woke, and until when it may be at work there. */
static atomic_int favourite_processor;
static _Atomic int64_t at_work_until_ns;

static _Thread_local bool stands_back;
static _Thread_local int64_t next_look_ns;

static void ask_for_slice(uint64_t slice_ns) {
    struct scheduling scheduling = {0};
    if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0 ||
        (scheduling.policy != SCHED_OTHER && scheduling.policy != SCHED_BATCH))
        return;
    scheduling.slice_ns = slice_ns;
    syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

void favour_caller(void) {
    has_favourite = true;
    ask_for_slice(FAVOURED_SLICE_NS);
}

void favour_wait(struct pollfd *fds, size_t count, int timeout_ms) {
    awaited_fd = fds[0].fd;
    poll(fds, count, timeout_ms);
    favourite_processor = sched_getcpu();
    at_work_until_ns = monotonic_ns() + FAVOURED_SLICE_NS;
    awaited_fd = NONE;
}

void favour_stand_back(void) {
    /* Such a thread has its usual share, but displaces none when it wakes. */
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    stands_back = has_favourite;
    if (stands_back)
        ask_for_slice(OTHER_SLICE_NS);
}

/* On a busy machine a yield costs a whole slice, so there must be a reason. */
static bool may_be_in_the_way(void) {
    struct pollfd awaited = {.fd = awaited_fd, .events = POLLIN};
    if (awaited.fd == NONE)
        return favourite_processor == sched_getcpu() && monotonic_ns() < at_work_until_ns;
    return poll(&awaited, 1, 0) > 0;
}

void favour_give_way(void) {
    if (!stands_back || monotonic_ns() < next_look_ns)
        return;
    if (may_be_in_the_way())
        sched_yield();
    next_look_ns = monotonic_ns() + LOOK_EVERY_NS;
}
