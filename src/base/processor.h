/* Vector instructions that not every processor has. Code that uses them has a plain twin, which
 * GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 chooses on any processor. */
#pragma once

#include <stdbool.h>

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <immintrin.h>
#include <sys/platform/x86.h>

#define MAY_HAVE_AVX2
#define USES_AVX2 __attribute__((target("avx2")))

/* It costs a call, so ask once. */
static inline bool processor_has_avx2(void) {
    return CPU_FEATURE_ACTIVE(AVX2);
}
#else
static inline bool processor_has_avx2(void) {
    return false;
}
#endif
