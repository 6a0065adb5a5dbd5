#include "tests/support/mutants.h"

#include "tests/support/exercise.h"
#include "tests/support/harness.h"

size_t load_mutants(const char *format, struct span original, size_t rounds) {
    assert_true(exercise_input(format, original));
    uint64_t seed = 1;
    size_t refused = 0;
    char *copy = keep(allocate(original.length, 1));
    for (size_t round = 0; round < rounds; round++) {
        memcpy(copy, original.data, original.length);
        const size_t length = round % 8 ? original.length : random_next(&seed) % original.length;
        /* A byte from elsewhere in the file is more often accepted, and so gets further. */
        for (size_t changes = round % 4; changes; changes--) {
            const uint64_t choice = random_next(&seed);
            copy[random_next(&seed) % original.length] =
                (char)(choice % 2 ? (char)(choice >> 8)
                                  : original.data[choice / 2 % original.length]);
        }
        refused += !exercise_input(format, (struct span){copy, length});
    }
    return refused;
}
