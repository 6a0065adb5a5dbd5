static inline __attribute__((always_inline)) unsigned mix(unsigned sum, unsigned value) {
    return sum * 31 + (value ^ sum >> 7);
}
