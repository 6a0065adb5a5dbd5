/* Sleeps for 60 ms in one function and for 20 ms in another, with some work between. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned long sink;

static __attribute__((noinline)) void nap(long milliseconds) {
    syscall(SYS_nanosleep, &(struct timespec){0, milliseconds * 1000000}, NULL);
    sink++;
}

static __attribute__((noinline)) void wait_for_disk(void) {
    nap(60);
    sink++;
}

static __attribute__((noinline)) void wait_for_lock(void) {
    nap(20);
    sink++;
}

int main(void) {
    wait_for_disk();
    for (unsigned long i = 0; i < 20000000; i++)
        sink = sink * 31 + i;
    wait_for_lock();
    return 0;
}
