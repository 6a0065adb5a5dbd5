/* The shared library of sieve.c. */
#include "mix.h"

__attribute__((noinline)) static unsigned fold(const unsigned *values, unsigned count,
                                               unsigned step) {
    unsigned state = step;
    for (unsigned i = 0; i < count; i += step)
        state = mix(state, values[i]);
    return state;
}

unsigned digest(const unsigned *values, unsigned count) {
    return mix(fold(values, count, 1), fold(values, count, 3));
}
