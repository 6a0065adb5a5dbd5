/* Spends time and memory in known functions. */
#include <stdlib.h>

static volatile unsigned long sink;
static void *volatile kept;

static __attribute__((noinline)) void spin(unsigned long rounds) {
    for (unsigned long i = 0; i < rounds; i++)
        sink = sink * 31 + i;
}

/* 1,000 blocks of 4,096 bytes stay live. */
static __attribute__((noinline)) void cache(void) {
    for (int i = 0; i < 1000; i++)
        kept = malloc(4096);
    spin(100000000);
    sink++;
}

/* 2,000 blocks of 1,024 bytes are freed again. */
static __attribute__((noinline)) void churn(void) {
    for (int i = 0; i < 2000; i++) {
        kept = malloc(1024);
        free(kept);
    }
    spin(50000000);
    sink++;
}

int main(void) {
    cache();
    churn();
    return 0;
}
