/* libFuzzer's entry. FUZZ_TARGET names the target; without it, the targets are listed. */
#include "base/pool.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int fuzzer_start(const int *count, char ***arguments) __asm__("LLVMFuzzerInitialize");
int fuzzer_try(const char *data, size_t length) __asm__("LLVMFuzzerTestOneInput");

int fuzzer_start(const int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    pool_set_threads(1); /* so that an input always covers the same code */
    const char *name = getenv("FUZZ_TARGET");
    if (name && fuzz_target_run(name, SPAN("")))
        return 0;
    for (size_t i = 0; fuzz_target_name(i); i++)
        puts(fuzz_target_name(i));
    exit(name ? 2 : 0);
}

int fuzzer_try(const char *data, size_t length) {
    fuzz_target_run(getenv("FUZZ_TARGET"), (struct span){data, length});
    return 0;
}
