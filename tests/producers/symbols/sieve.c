/* Computes until it is stopped. */
#include "mix.h"

#include <stdlib.h>

enum { COUNT = 4096 };

static unsigned values[COUNT];

static inline void strike(unsigned prime) {
    for (unsigned i = prime * 2; i < COUNT; i += prime)
        values[i] = mix(values[i], prime);
}

__attribute__((noinline)) static void sieve(unsigned limit) {
    if (limit >= COUNT)
        abort();
    for (unsigned prime = 2; prime < limit; prime++)
        strike(prime);
}

int main(int count, char **words) {
    (void)words;
    for (;;) {
        sieve(8 + (unsigned)count);
        values[0] = digest(values, COUNT);
    }
}
