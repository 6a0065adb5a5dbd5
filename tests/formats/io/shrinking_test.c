#include "formats/io/file_stream.h"
#include "formats/registry.h"
#include "tests/support/constructed.h"
#include "tests/support/harness.h"

#include <unistd.h>

/* Cuts the file after it has been opened, and returns the error. */
static const char *read_while_cut(const char *path, off_t length) {
    struct load_monitor monitor = {0};
    struct error *error = keep(allocate_zeroed(1, sizeof *error));
    struct stream *stream = file_stream_open(path, &monitor, error);
    assert_non_null(stream);
    assert_int_equal(truncate(path, length), 0);
    assert_null(builder_finish(registry_read(stream, &(struct read_options){0}, &monitor, error)));
    return error->text;
}

TEST(whole_lines_of_a_file_that_shrank_are_not_taken_for_all_of_it) {
    static const off_t lengths[] = {0, 6, 600000}; /* the last is read by a second thread */
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        shell_ok("awk 'BEGIN { for (i = 0; i < 200000; i++) print \"a;b 1\" }' >$SCRATCH/lines");
        assert_contains(
            read_while_cut(scratch_path("lines"), lengths[i]),
            keep(string_format("the file shrank from 1200000 to %jd bytes", (intmax_t)lengths[i])));
    }
}

TEST(a_compressed_file_that_shrank_is_not_called_corrupt) {
    shell_ok("seq -f 'main;f%%g 1' 50000 | gzip >$SCRATCH/packed");
    assert_contains(read_while_cut(scratch_path("packed"), 1000),
                    "to 1000 bytes while it was being read");
}

TEST(a_small_file_has_been_read_whole_once_it_is_open) {
    const char *path = text_file("a;b 1\na;c 2\n");
    struct load_monitor monitor = {0};
    struct error error;
    struct stream *stream = file_stream_open(path, &monitor, &error);
    assert_non_null(stream);
    assert_int_equal(truncate(path, 6), 0);
    struct builder *builder = registry_read(stream, &(struct read_options){0}, &monitor, &error);
    assert_non_null(builder);
    assert_int_equal(builder_type(builder, 0)->total, 3);
    builder_free(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_lines_of_a_file_that_shrank_are_not_taken_for_all_of_it),
        cmocka_unit_test(a_compressed_file_that_shrank_is_not_called_corrupt),
        cmocka_unit_test(a_small_file_has_been_read_whole_once_it_is_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
