/* Replays the fuzzers' seeds, and the inputs with which they found faults. */
#include "tests/fuzz/targets.h"
#include "tests/support/harness.h"

TEST(every_target_has_inputs_and_survives_them) {
    shell_ok("'%s/tests/fuzz/seed' $SCRATCH/seeds", SOURCE_DIR);
    size_t count = 0;
    for (const char *target; (target = fuzz_target_name(count)); count++) {
        struct span paths = span_of(shell_ok("ls -d $SCRATCH/seeds/%s/*", target));
        while (paths.length) {
            const char *path = keep(span_copy(span_take_until(&paths, '\n')));
            const struct span file = read_whole_file(path);
            /* In memory of just its size, so that a sanitizer sees a read past the end. */
            const char *bytes = memcpy(keep(allocate(file.length, 1)), file.data, file.length);
            print_message("%s/%s\n", target, span_basename(span_of(path)).data);
            assert_true(fuzz_target_run(target, (struct span){bytes, file.length}));
        }
    }
    /* A folder that is named after no target would never be replayed. */
    assert_int_equal(strtoul(shell_ok("ls $SCRATCH/seeds | wc -l"), NULL, 10), count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_has_inputs_and_survives_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
