#include "base/thread.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux runs the thread whose time slice would end first, and leaves it alone until then. A longer
 * one for the others would make waits for them no rarer, and longer. */
enum { FAVOURED_SLICE_NS = 3000000, OTHER_SLICE_NS = 16000000 };

/* The kernel's sched_attr, which older C libraries lack. */
struct scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline_ns, period_ns;
};

static atomic_bool has_favourite;

struct start {
    void (*run)(void);
    bool is_placed;
    cpu_set_t allowed;
};

size_t thread_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
    return (size_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

static void ask_for_slice(uint64_t slice_ns) {
    struct scheduling scheduling = {0};
    if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0 ||
        (scheduling.policy != SCHED_OTHER && scheduling.policy != SCHED_BATCH))
        return;
    scheduling.slice_ns = slice_ns;
    syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

void thread_favour_caller(void) {
    has_favourite = true;
    ask_for_slice(FAVOURED_SLICE_NS);
}

static void *begin(void *context) {
    const struct start start = *(struct start *)context;
    free(context);
    if (start.is_placed)
        sched_setaffinity(0, sizeof start.allowed, &start.allowed);
    /* Such a thread has its usual share, but on waking does not displace the one that takes keys.
     */
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    if (has_favourite)
        ask_for_slice(OTHER_SLICE_NS);
    start.run();
    return NULL;
}

/* Linux may start a thread on its creator's processor though others are idle, and take longer to
 * move it than an everyday profile takes to load. So it starts on any other, and is then free. */
static bool create_elsewhere(pthread_t *thread, struct start *start) {
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof start->allowed, &start->allowed) != 0)
        return false;
    cpu_set_t others = start->allowed;
    CPU_CLR((size_t)here, &others);
    pthread_attr_t attributes;
    if (!CPU_COUNT(&others) || pthread_attr_init(&attributes) != 0)
        return false;
    start->is_placed = true;
    const bool ok = pthread_attr_setaffinity_np(&attributes, sizeof others, &others) == 0 &&
                    pthread_create(thread, &attributes, begin, start) == 0;
    pthread_attr_destroy(&attributes);
    return ok;
}

bool thread_start(void (*run)(void)) {
    static const int asynchronous[] = {SIGHUP, SIGINT, SIGQUIT, SIGWINCH, SIGTSTP, SIGCONT};
    sigset_t blocked;
    sigset_t previous;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(asynchronous); i++)
        sigaddset(&blocked, asynchronous[i]);
    struct start *start = allocate_zeroed(1, sizeof *start);
    start->run = run;
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const bool ok =
        create_elsewhere(&thread, start) || pthread_create(&thread, NULL, begin, start) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (ok)
        pthread_detach(thread);
    else
        free(start);
    return ok;
}
