/* Spends its time in threads, under qsort, and in a signal handler. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#define KEPT __attribute__((noinline))

static _Thread_local volatile unsigned long sink;

KEPT static void spin(int rounds) {
    for (int i = 0; i < rounds; i++)
        sink = sink * 31 + 7;
}

KEPT static int compare(const void *a, const void *b) {
    spin(50);
    return *(const int *)a - *(const int *)b;
}

KEPT static void on_signal(int number) {
    spin(50000);
    sink += (unsigned)number;
}

KEPT static void *work(void *result) {
    struct timespec used;
    do {
        int numbers[100];
        for (int i = 0; i < 100; i++)
            numbers[i] = i * 37 % 101;
        qsort(numbers, 100, sizeof *numbers, compare);
        raise(SIGUSR1);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (!used.tv_sec && used.tv_nsec < 100000000);
    return result;
}

int main(void) {
    signal(SIGUSR1, on_signal);
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    return pthread_join(thread, NULL);
}
