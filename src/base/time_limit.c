#include "base/time_limit.h"

#include "base/clock.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

/* Older C libraries have the field but not its name. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* It is ignored by default, so handling it takes nothing from the user. */
enum { TIME_IS_UP = SIGURG };

static _Thread_local sigjmp_buf *volatile way_out;

static void leave(int number, siginfo_t *cause, void *registers) {
    (void)number, (void)registers;
    if (way_out && cause->si_code == SI_TIMER)
        siglongjmp(*way_out, 1);
}

static void install_handler(void) {
    const struct sigaction action = {.sa_sigaction = leave, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(TIME_IS_UP, &action, NULL);
}

static bool run_until(timer_t timer, int64_t limit_ns, void (*work)(void *), void *context) {
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        way_out = NULL;
        return false;
    }
    way_out = &here;
    const struct itimerspec limit = {
        .it_value = {limit_ns / NANOSECONDS_PER_SECOND, limit_ns % NANOSECONDS_PER_SECOND}};
    timer_settime(timer, 0, &limit, NULL);
    work(context);
    way_out = NULL;
    return true;
}

bool run_within(int64_t limit_ns, void (*work)(void *context), void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIME_IS_UP};
    event.sigev_notify_thread_id = gettid();
    timer_t timer;
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer)) {
        work(context);
        return true;
    }
    /* Workers block signals. */
    sigset_t wanted, previous;
    sigemptyset(&wanted);
    sigaddset(&wanted, TIME_IS_UP);
    pthread_sigmask(SIG_UNBLOCK, &wanted, &previous);
    const bool has_finished = run_until(timer, limit_ns, work, context);
    timer_delete(timer);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return has_finished;
}
