#include "tests/support/constructed.h"

#include "formats/registry.h"

#define TOTAL_OF(path) shell_ok("profview top --format json %s | jq .total", path)

static const char *const packers[] = {"gzip -c", "zstd -qc", "lz4 -qc"};
static const char small[] = "main;a 1\nmain;b 2\n";

/* Hands its bytes over a few at a time. */
struct dribble {
    struct stream stream;
    struct span rest;
    size_t step;
};

static ssize_t read_dribble(struct stream *stream, char *bytes, size_t capacity,
                            struct error *error) {
    (void)error;
    struct dribble *self = (struct dribble *)stream;
    const struct span taken = span_head(self->rest, MIN(capacity, self->step));
    memcpy(bytes, taken.data, taken.length);
    self->rest = span_from(self->rest, taken.length);
    return (ssize_t)taken.length;
}

static void free_dribble(struct stream *stream) {
    (void)stream;
}

/* The total of the last sample type, or -1 if the bytes are refused. */
static int64_t total_of(struct span bytes, size_t step) {
    struct dribble dribble = {{.read = read_dribble, .free = free_dribble}, bytes, step};
    struct error error = {""};
    struct load_monitor monitor = {0};
    const struct profile *profile =
        builder_finish(registry_read(&dribble.stream, &(struct read_options){0}, &monitor, &error));
    const int64_t total = profile ? VECTOR_LAST(profile->types).total : -1;
    assert_true(profile || error.text[0]);
    profile_free(profile);
    return total;
}

static struct span output_of(const char *line) {
    shell_ok("{ %s; } >$SCRATCH/made", line);
    return read_whole_file(scratch_path("made"));
}

static struct span packed(const char *packer, const char *path) {
    return output_of(keep(string_format("%s %s", packer, path)));
}

TEST(compression_is_recognised_by_content) {
    const char *plain = text_file(small);
    const char *expected = shell_ok("profview top --format tsv shop.cpu.pprof");
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        shell_ok("%s %s >$SCRATCH/misnamed.txt", packers[i], plain);
        assert_string_equal(stacks_of("$SCRATCH/misnamed.txt", ""), small);
        assert_string_equal(
            shell_ok("gzip -dc shop.cpu.pprof | %s | profview top --format tsv", packers[i]),
            expected);
        assert_string_equal(shell_ok("profview top --format tsv <(%s shop.cpu.pprof)", packers[i]),
                            expected);
    }
}

TEST(layers_nest_up_to_a_limit) {
    const char *plain = text_file(small);
    assert_contains(shell_ok("lz4 -qc %s | zstd -q | gzip | gzip | profview info", plain),
                    "folded, gzip, gzip, zstd, lz4");
    assert_refused(
        shell("gzip -c %s |gzip|gzip|gzip|gzip|gzip|gzip|gzip|gzip | profview top", plain),
        "limit of 8");
}

TEST(members_join_even_inside_a_line_or_a_field) {
    assert_string_equal(stacks_of("<(printf 'main;a 1\\nma' | gzip; gzip </dev/null; printf 'in;b' "
                                  "| zstd -q; echo ' 2' | lz4 -q; head -c 9 /dev/zero)",
                                  ""),
                        small);
    assert_string_equal(TOTAL_OF("<(gzip -dc shop.cpu.pprof | split -b 997 --filter=gzip)"),
                        TOTAL_OF("shop.cpu.pprof"));
}

TEST(reads_may_end_anywhere) {
    const char *plain = text_file(small);
    const struct span raw = output_of("gzip -dc shop.heap.pprof");
    const int64_t heap = strtoll(TOTAL_OF("shop.heap.pprof"), NULL, 10);
    const struct span wide =
        output_of("printf '\\xff\\xfea\\0=\\xd8\\0\\xde \\0007\\0\\r\\0\\n\\0'");
    for (size_t step = 1; step < 24; step++) {
        assert_int_equal(total_of(raw, step), heap);
        assert_int_equal(total_of(wide, step), 7);
        assert_int_equal(total_of(SPAN("a;b 1\r\nb 2\r\n"), step), 3);
    }
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        const struct span twice =
            output_of(keep(string_format("%s %s; %s <%s", packers[i], plain, packers[i], plain)));
        const struct span nested = packed(packers[i], "shop.heap.pprof");
        for (size_t step = 1; step < 24; step++) {
            assert_int_equal(total_of(twice, step), 6);
            assert_int_equal(total_of(nested, step), heap);
        }
    }
}

TEST(compressed_data_cut_anywhere_is_refused) {
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        const struct span whole = packed(packers[i], text_file(small));
        for (size_t length = 4; length < whole.length; length++)
            assert_int_equal(total_of(span_head(whole, length), SIZE_MAX), -1);
    }
    assert_refused(shell("head -c 5000 shop.cpu.pprof | profview top"),
                   "standard input: the gzip data ends early, at byte 5000");
}

TEST(a_fault_in_gzip_data_is_placed_within_the_file) {
    const char *path = scratch_file(
        "fault.gz",
        SPAN(
            "\037\213\010\001t?nu2\020\002\022\037\012\001\002\022\002\334\200\003ta\326\271\007"));
    assert_refused(shell("profview top %s", path), "corrupt at or before byte 26:");
}

TEST(the_window_of_zstd_counts_as_memory) {
    shell_ok("echo 'a;b 1' | zstd -q --long=29 >$SCRATCH/long.zst");
    assert_refused(shell("profview top --max-memory 400MB $SCRATCH/long.zst"),
                   "memory limit of 400 MiB");
    assert_contains(shell_ok("profview top --max-memory 2GB $SCRATCH/long.zst"), "weight 1");
}

TEST(corrupt_data_is_never_misread) {
    uint64_t seed = 1;
    const char *path = scratch_file("raw", output_of("gzip -dc shop.heap.pprof"));
    const int64_t right = total_of(read_whole_file(path), SIZE_MAX);
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        const struct span whole = packed(packers[i], path);
        for (int round = 0; round < 100; round++) {
            char *copy = span_copy(whole);
            copy[4 + random_next(&seed) % (whole.length - 4)] ^= (char)(1 << round % 7);
            const int64_t total = total_of((struct span){copy, whole.length}, SIZE_MAX);
            assert_true(total == -1 || total == right);
            free(copy);
        }
    }
    assert_refused(shell("{ head -c -8 shop.cpu.pprof; printf 12345678; } | profview top"),
                   "the checksum is wrong");
    assert_refused(shell("{ cat shop.cpu.pprof; echo junk; } | profview top"),
                   "not compressed follows");
}

TEST(damaged_plain_data_gets_a_profile_or_a_message) {
    const struct span inputs[] = {
        output_of("gzip -dc shop.heap.pprof"),
        SPAN("Run 1\n\n# a\n\"a;\"\"b\",1.500,2\nc<[u8; 2]>,3e2,-4\nTotal,5,6\n"),
    };
    uint64_t seed = 2;
    size_t refused = 0;
    for (int round = 0; round < 2000; round++) {
        const struct span whole = inputs[round % 2];
        char *copy = span_copy(whole);
        for (int flips = round % 3; flips >= 0; flips--)
            copy[random_next(&seed) % whole.length] = (char)random_next(&seed);
        refused += total_of((struct span){copy, round % 5 ? whole.length
                                                          : random_next(&seed) % whole.length},
                            SIZE_MAX) < 0;
        free(copy);
    }
    assert_in_range(refused, 1, 1999);
}

TEST(a_second_thread_changes_nothing) {
    /* About 10 MB, with some lines longer than a block's margin and one longer than a block. */
    shell_ok("cd $SCRATCH; awk 'BEGIN { for (long = \"x\"; length(long) < 2e6;) long = long long; "
             "for (i = 1; i <= 60000; i++) print \"main;f\" i %% 977 \";\" substr(long, 1, i == "
             "30000 ? 2e6 : i %% 2000 ? 80 + i %% 7 : 1e5), i }' >big; "
             "profview convert big -o big.pb; profview top big --format tsv --threads 1 >expected; "
             "gzip -1k big big.pb; zstd -q big; lz4 -q big big.lz4");
    assert_string_equal(shell_ok("awk '$1 == \"main\" { print $3 }' $SCRATCH/expected"),
                        "1800030000\n");
    shell_ok(
        "cd $SCRATCH; for file in big big.{gz,zst,lz4,pb,pb.gz}; do for threads in 1 2; do "
        "profview top $file --format tsv --threads $threads | cmp - expected || exit; done; done; "
        "cat big | profview top --format tsv | cmp - expected");
    assert_refused(shell("cd $SCRATCH; head -c -9 big.gz >cut; profview top --threads 2 cut"),
                   "cut: the gzip data ends early");
}

TEST(text_may_be_utf16_or_utf32) {
    static const char *const encodings[] = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32"};
    const char *text = "main;a_name_of_some_length;more_of_the_same 1\nmain;日本😀 2\n";
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        assert_string_equal(stacks_of(keep(string_format("<(iconv -f UTF-8 -t %s %s | gzip)",
                                                         encodings[i], text_file(text))),
                                      ""),
                            text);
    assert_string_equal(stacks_of(scratch_file("be", SPAN("\xfe\xff\0a\0 \0"
                                                          "1")),
                                  ""),
                        "a 1\n");
    assert_refused(shell("printf '\\xff\\xfea\\0 \\0001\\0\\n' | profview top"),
                   "byte 8: the UTF-16LE text ends inside a character");
}

TEST(unknown_files_are_told_what_they_look_like) {
    static const char *const cases[][2] = {
        {"printf '\\xfd7zXZ\\0\\0'", "xz -dc"},
        {"printf 'MOJ\\3\\1\\2\\3'", "mojo2austin"},
        {"echo '404 page not found'", "a web server's error reply"},
        {"echo '<!DOCTYPE html>' | gzip", "a web page"},
        {"echo '{\"error\": 404}'", "JSON"},
        {"printf 'hello\\nthe year 2024\\n'", "it starts \"hello\""},
        {"printf '\\7\\1\\2\\3'", "binary data, but not a known profile: it starts 07 01 02 03"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("%s | profview top", cases[i][0]), cases[i][1]);
    assert_refused(shell("profview top missing"), "missing: cannot open: No such file");
    assert_refused(shell("profview top --input-format x shop.cpu.pprof"),
                   "no input format \"x\"; there are");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compression_is_recognised_by_content),
        cmocka_unit_test(layers_nest_up_to_a_limit),
        cmocka_unit_test(members_join_even_inside_a_line_or_a_field),
        cmocka_unit_test(reads_may_end_anywhere),
        cmocka_unit_test(compressed_data_cut_anywhere_is_refused),
        cmocka_unit_test(a_fault_in_gzip_data_is_placed_within_the_file),
        cmocka_unit_test(the_window_of_zstd_counts_as_memory),
        cmocka_unit_test(corrupt_data_is_never_misread),
        cmocka_unit_test(damaged_plain_data_gets_a_profile_or_a_message),
        cmocka_unit_test(a_second_thread_changes_nothing),
        cmocka_unit_test(text_may_be_utf16_or_utf32),
        cmocka_unit_test(unknown_files_are_told_what_they_look_like),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
