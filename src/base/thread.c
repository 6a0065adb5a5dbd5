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
