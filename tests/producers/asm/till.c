/* Has inlined code, a cold part, a clone, recursion, and calls through a stub and a pointer. */
#include "mix.h"

#define KEEP __attribute__((noinline))

long labs(long);
volatile unsigned long sink;

KEEP __attribute__((cold)) void complain(unsigned long x) {
    sink = x;
}

KEEP void digest(long n) {
    unsigned long x = sink;
    for (long i = 0; i < n; i++) {
        x = mix(x + i);
        if (x == (unsigned long)n)
            complain(x);
    }
    sink = x;
}

KEEP static void weigh(long n, long step) {
    for (long i = 0; i < n; i += step)
        sink = mix(sink) + 1;
}

KEEP void descend(int depth) {
    if (depth)
        descend(depth - 1);
    else
        weigh(90000000, 3);
    sink++;
}

KEEP void audit(void) {
#ifdef __x86_64__
    __asm__ volatile("kmovd %k0, %eax; vpternlogd $0x96, 64(%rdi), %zmm5, %zmm1; .byte 0x06");
#else
    __asm__ volatile(".inst 0xffffffff");
#endif
    sink = 0;
}

void (*volatile hook)(long) = digest;

int main(int count, char **words) {
    if (count > 9 && words)
        audit();
    digest(50000000);
    hook(20000000);
    descend(4);
    for (long i = 0; i < 20000000; i++)
        sink = labs(i);
    return 0;
}
