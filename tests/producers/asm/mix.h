static inline unsigned long mix(unsigned long x) {
    return x % 999983 * 7919;
}
