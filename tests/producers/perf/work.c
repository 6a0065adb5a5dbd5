/* Spends time in known functions, on two threads with awkward names. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/random.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void mix(unsigned long rounds) {
    for (unsigned long i = 0; i < rounds; i++)
        sink = sink * 31 + i;
}

static __attribute__((noinline)) void hash(unsigned long rounds) {
    mix(rounds);
    sink++;
}

static __attribute__((noinline)) void draw(void) {
    static char bytes[1 << 20];
    for (int i = 0; i < 8; i++)
        sink += (unsigned long)getrandom(bytes, sizeof bytes, 0);
}

static __attribute__((noinline)) void *serve(void *name) {
    prctl(PR_SET_NAME, name);
    hash(30000000);
    draw();
    sink++;
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, serve, "[ET_NET 0]");
    pthread_create(&threads[1], NULL, serve, "pool 1: io 22");
    hash(20000000);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
