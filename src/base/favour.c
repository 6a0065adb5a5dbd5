#include "base/favour.h"

#include "base/clock.h"
#include "base/timestamp.h"

#include <pthread.h>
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

static _Atomic pid_t favourite;
static _Atomic clockid_t favourite_clock; /* of its processor time */
static atomic_int awaited_fd = NONE;
/* Where it last woke, and until when it may be at work there. */
static atomic_int favourite_processor;
static _Atomic int64_t at_work_until_ns;
static pthread_mutex_t moving = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local bool stands_back;
static _Thread_local int64_t next_look_ns, last_seen_work_ns;

static void ask_for_slice(uint64_t slice_ns) {
    struct scheduling scheduling = {0};
    if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0 ||
        (scheduling.policy != SCHED_OTHER && scheduling.policy != SCHED_BATCH))
        return;
    scheduling.slice_ns = slice_ns;
    syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

void favour_caller(void) {
    clockid_t clock = CLOCK_MONOTONIC;
    pthread_getcpuclockid(pthread_self(), &clock);
    favourite_clock = clock;
    favourite = gettid();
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
    stands_back = favourite != 0;
    if (stands_back)
        ask_for_slice(OTHER_SLICE_NS);
}

void favour_forbid_moves(void) {
    pthread_mutex_lock(&moving);
}

void favour_allow_moves(void) {
    pthread_mutex_unlock(&moving);
}

static bool has_stood_still(void) {
    const int64_t before_ns = last_seen_work_ns;
    last_seen_work_ns = clock_read_ns(favourite_clock);
    return last_seen_work_ns == before_ns;
}

/* Linux would leave it in the queue behind another program for milliseconds. The only way to move a
 * thread is to forbid it the other processors for a moment. */
static void move_favourite_to(int processor) {
    cpu_set_t allowed;
    if (processor < 0 || pthread_mutex_trylock(&moving) != 0)
        return;
    if (sched_getaffinity(favourite, sizeof allowed, &allowed) == 0 &&
        CPU_ISSET((size_t)processor, &allowed)) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET((size_t)processor, &one);
        favourite_processor = processor;
        sched_setaffinity(favourite, sizeof one, &one);
        sched_setaffinity(favourite, sizeof allowed, &allowed);
    }
    pthread_mutex_unlock(&moving);
}

void favour_give_way(void) {
    if (!stands_back || monotonic_ns() < next_look_ns)
        return;
    struct pollfd awaited = {.fd = awaited_fd, .events = POLLIN};
    const bool is_called = awaited.fd != NONE && poll(&awaited, 1, 0) > 0;
    const bool is_at_work = awaited.fd == NONE && monotonic_ns() < at_work_until_ns;
    if ((is_called || is_at_work) && has_stood_still())
        move_favourite_to(sched_getcpu());
    /* On a busy machine a yield costs a whole slice, so there must be a reason. */
    if (is_called || (is_at_work && favourite_processor == sched_getcpu()))
        sched_yield();
    next_look_ns = monotonic_ns() + LOOK_EVERY_NS;
}
