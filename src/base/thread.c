#include "base/thread.h"

#include "base/memory.h"

#include <signal.h>

pthread_t thread_start(void *(*run)(void *argument), void *argument) {
    static const int asynchronous[] = {SIGHUP, SIGINT, SIGQUIT, SIGWINCH, SIGTSTP, SIGCONT};
    sigset_t blocked;
    sigset_t previous;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(asynchronous); i++)
        sigaddset(&blocked, asynchronous[i]);
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const int failure = pthread_create(&thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (failure)
        memory_exhausted();
    return thread;
}

static bool is_single_threaded;

void thread_set_single(bool is_single) {
    is_single_threaded = is_single;
}

struct share {
    void (*work)(void *context, unsigned half);
    void *context;
};

static void *run_second_half(void *argument) {
    const struct share *share = argument;
    share->work(share->context, 1);
    return NULL;
}

void thread_share(void (*work)(void *context, unsigned half), void *context) {
    if (is_single_threaded) {
        work(context, 0);
        work(context, 1);
        return;
    }
    struct share share = {work, context};
    const pthread_t thread = thread_start(run_second_half, &share);
    work(context, 0);
    pthread_join(thread, NULL);
}
