#pragma once

static inline unsigned rotate(unsigned value, unsigned bits) {
    return value << bits | value >> (32 - bits);
}

static inline unsigned mix(unsigned state, unsigned value) {
    state = rotate(state ^ value, 13);
    return state * 2654435761U + rotate(value, 7);
}

unsigned digest(const unsigned *values, unsigned count);
