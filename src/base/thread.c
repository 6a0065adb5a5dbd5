#include "base/thread.h"

#include "base/favour.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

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

static void *begin(void *context) {
    const struct start start = *(struct start *)context;
    free(context);
    if (start.is_placed)
        sched_setaffinity(0, sizeof start.allowed, &start.allowed);
    favour_stand_back();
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
    favour_forbid_moves();
    const bool ok =
        create_elsewhere(&thread, start) || pthread_create(&thread, NULL, begin, start) == 0;
    favour_allow_moves();
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (ok)
        pthread_detach(thread);
    else
        free(start);
    return ok;
}
