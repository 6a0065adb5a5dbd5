/* Symbols among which perf must choose, and calls through stubs. */
#include <stdlib.h>

int __tally(int n) { return n + atoi(getenv("N")); }
extern int tally(int) __attribute__((weak, alias("__tally")));

static int inner_count(int n) { return n * rand(); }
extern int __count(int) __attribute__((alias("inner_count")));

int sum(int n) { return n - rand(); }
extern int summed(int) __attribute__((alias("sum")));
extern int _summed_at_length(int) __attribute__((alias("sum")));

__asm__(".text\n.globl sizeless\nsizeless:\n.fill 32, 1, 0\n"
        ".type brief, %function\nbrief:\n.fill 8, 1, 0\n.size brief, 8\n.fill 8, 1, 0\n"
        ".type restorer, %function\nrestorer:\n.fill 8, 1, 0\n.size restorer, 8\n");
