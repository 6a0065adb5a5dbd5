#include "tests/support/constructed.h"

static const char *fresh_folder(const char *name) {
    shell_ok("mkdir $SCRATCH/%s", name);
    return scratch_path(name);
}

TEST(the_extension_chooses_format_and_compression) {
    static const char *const cases[][2] = {{"gz", "gzip"}, {"zst", "zstd"}, {"lz4", "lz4"}};
    const char *expected = shell_ok("profview convert --to folded shop.cpu.pprof");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(
            shell_ok(
                "out=$SCRATCH/a.folded.%s; profview convert shop.cpu.pprof -o $out && %s -dc $out",
                cases[i][0], cases[i][1]),
            expected);
        shell_ok("out=$SCRATCH/a.pb.%s; profview convert shop.cpu.pprof -o $out && %s -dc $out | "
                 "cmp - <(profview convert --to pprof shop.cpu.pprof)",
                 cases[i][0], cases[i][1]);
    }
    assert_refused(shell("profview convert shop.cpu.pprof"), "needs --to");
    assert_refused(shell("profview convert shop.cpu.pprof --to png"), "no output format \"png\"");
    assert_refused(shell("profview convert shop.cpu.pprof -o $SCRATCH/a.gz"),
                   "does not say which format");
}

TEST(nothing_is_overwritten_unasked) {
    const char *input = text_file("a 1\n");
    const char *old = scratch_file("old.folded", SPAN("precious\n"));
    shell_ok("cd $SCRATCH; chmod 600 old.folded; ln -s old.folded link.folded");
    assert_refused(shell("profview convert %s -o %s", input, old), "--force replaces it");
    assert_refused(shell("profview convert %s -o $SCRATCH/link.folded", input), "the file exists");
    assert_refused(shell("profview convert missing --force -o %s", old), "cannot open");
    assert_string_equal(read_whole_file(old).data, "precious\n");
    assert_string_equal(shell_ok("cd $SCRATCH; profview convert %s --force -o link.folded; stat -c "
                                 "'%%a %%F' old.folded link.folded; cat old.folded",
                                 input),
                        "600 regular file\n777 symbolic link\na 1\n");
}

TEST(a_file_that_appears_during_loading_is_not_overwritten) {
    /* Opening the pipe returns only once profview has checked the output and begun to load. */
    assert_refused(shell("cd $SCRATCH; mkfifo pipe; { echo precious >late.folded; echo a 1; } "
                         ">pipe & profview convert pipe -o late.folded"),
                   "exists");
    assert_string_equal(read_whole_file(scratch_path("late.folded")).data, "precious\n");
}

TEST(a_failed_write_leaves_no_half_file) {
    const char *folder = fresh_folder("full");
    shell_ok("echo precious >%s/old.pb", folder);
    static const char *const names[] = {"new.folded", "new.pb.gz", "old.pb"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_refused(shell("ulimit -f 4; profview convert shop.cpu.pprof --force -o %s/%s",
                             folder, names[i]),
                       "cannot write: File too large");
    assert_string_equal(shell_ok("cd %s; ls -A; cat old.pb", folder), "old.pb\nprecious\n");
    assert_refused(shell("profview convert shop.cpu.pprof -o %s/no/a.pb", folder),
                   "No such file or directory");
}

TEST(a_full_disk_is_named_however_much_was_written) {
    shell_ok("seq -f 'main;function%%g 1' 50000 >$SCRATCH/long");
    assert_refused(shell("profview convert shop.cpu.pprof --to pprof -o /dev/full"),
                   "/dev/full: cannot write: No space left on device");
    assert_refused(shell("profview convert $SCRATCH/long --to folded >/dev/full"),
                   "standard output: cannot write: No space left on device");
}

TEST(a_closed_pipe_ends_the_program_quietly) {
    const struct outcome outcome =
        shell("seq -f 'main;function%%g 1' 50000 >$SCRATCH/long; profview convert $SCRATCH/long "
              "--to folded | head -1; profview tree --format tsv $SCRATCH/long | head -1");
    assert_contains(outcome.out, "main;function1 1\ndepth\t");
    assert_string_equal(outcome.err, "");
}

TEST(folded_names_cannot_break_their_line) {
    const char *path =
        proto_file("1{1:1} 2{1[1] 2[3]} 4{1:1 4{1:1}} 5{1:1 2:1} 6'' 6'a;b 9\nc\033'");
    assert_string_equal(stacks_of(path, ""), "a:b 9\\nc\\x1b 3\n");
}

TEST(decimal_weights_survive_pprof) {
    const char *text = "main;a -0.125\nmain;b 2\n";
    shell_ok("profview convert --unit ms %s -o $SCRATCH/decimal.pb", text_file(text));
    assert_string_equal(stacks_of("$SCRATCH/decimal.pb", ""), text);
    assert_string_equal(shell_ok("profview top --format json $SCRATCH/decimal.pb | jq -r .unit"),
                        "milliseconds\n");
}

TEST(binary_output_is_kept_off_a_terminal) {
    static const char *const names[] = {"-", "/dev/stdout"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct outcome outcome = shell(
            "script -qec 'profview convert shop.cpu.pprof --to pprof -o %s' /dev/null", names[i]);
        assert_contains(outcome.out, "standard output is a terminal");
        assert_int_equal(outcome.status, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_output_is_kept_off_a_terminal),
        cmocka_unit_test(the_extension_chooses_format_and_compression),
        cmocka_unit_test(nothing_is_overwritten_unasked),
        cmocka_unit_test(a_file_that_appears_during_loading_is_not_overwritten),
        cmocka_unit_test(a_failed_write_leaves_no_half_file),
        cmocka_unit_test(a_full_disk_is_named_however_much_was_written),
        cmocka_unit_test(a_closed_pipe_ends_the_program_quietly),
        cmocka_unit_test(folded_names_cannot_break_their_line),
        cmocka_unit_test(decimal_weights_survive_pprof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
