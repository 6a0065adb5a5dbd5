/* Two threads that work, one of them through an inlined call, and a main thread that sleeps. */
#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>

static volatile unsigned long flour;

static inline __attribute__((always_inline)) void turn(long rounds) {
    for (long i = 0; i < rounds; i++)
        flour = flour * 31 + 7;
}

static __attribute__((noinline)) void grind(void) {
    turn(30000000);
}

static __attribute__((noinline)) void sift(void) {
    for (long i = 0; i < 15000000; i++)
        flour = flour * 17 + 3;
}

static void *miller(void *unused) {
    pthread_setname_np(pthread_self(), "miller");
    grind();
    return unused;
}

static void *sifter(void *unused) {
    pthread_setname_np(pthread_self(), "sifter");
    sift();
    return unused;
}

int main(void) {
    pthread_t threads[2];
    usleep(50000);
    pthread_create(&threads[0], NULL, miller, NULL);
    pthread_create(&threads[1], NULL, sifter, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
