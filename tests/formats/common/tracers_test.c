#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define DTRACE_DUMP                                                                                \
    "dtrace: description 'profile-97 ' matched 1 probe\n"                                          \
    "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s "    \
    "\n\n"                                                                                         \
    "  bash                                              \n"                                       \
    "              zfs`zfs_write+0x475\n              unix`0xfffffffffb800c91\n\n"                 \
    "              libc.so.1`write+0xa\n              0x8047e10\n                7\n"              \
    "      812\n              a.out`f(int, char)+0x1\n              java/lang/Thread.run\n       " \
    "         2\n\n"                                                                               \
    "              a.out`main\n  sshd                                                  3\n\n"      \
    "               11\n"

TEST(a_bpftrace_recording_adds_up_to_its_own_count) {
    const char *total = shell_ok("sed -n 's/^@total: //p' bpftrace/maps.txt");
    assert_string_equal(
        shell_ok("profview top --strict --format json bpftrace/maps.txt | jq .total"), total);
    assert_string_equal(
        shell_ok("profview top --type perf_mode --format json bpftrace/maps.txt | jq .total"),
        total);
    /* The two maps hold the same stacks, in different modes and orders. */
    assert_string_equal(text_top("--type cpu bpftrace/maps.txt", "flat"),
                        text_top("--type perf_mode bpftrace/maps.txt", "flat"));
    assert_contains(shell_ok("profview labels bpftrace/maps.txt"), "[ET_NET 0]");
}

TEST(bpftrace_keys_come_in_any_order) {
#define USER "\n    write+20\n    main+7\n"
#define KERNEL "\n    vfs_write+1\n    entry_SYSCALL_64+68\n"
    static const char *const dumps[] = {"@[" KERNEL ", " USER ", sh, 12]: 5\n",
                                        "@[sh, 12, " USER ", " KERNEL "]: 5\n",
                                        "@[" USER ", sh, " KERNEL ", 12]: 5\n"};
    for (size_t i = 0; i < COUNT_OF(dumps); i++)
        assert_string_equal(text_samples(text_profile(dumps[i]), "weight"),
                            "main;write;entry_SYSCALL_64[k];vfs_write[k] key1=sh key2=12 5\n");
}

TEST(bpftrace_maps_are_sample_types) {
    const struct profile *profile = text_profile(
        "Attaching 2 probes...\n^C\n@bytes[\n    add+1@/src/a.c:9\n    0x4011fc\n]: -64\n"
        "@calls[]: 3\n@calls[, sh]: 2\n@start[812]: 99\n@n: 4\n@sizes[\n    f+1\n]: count 1, "
        "average 2, total 2\n");
    assert_int_equal(profile->types.count, 2);
    assert_string_equal(text_samples(profile, "bytes"), "0x4011fc;add -64\n");
    assert_int_equal(text_leaf(profile, 0)->line, 9);
    assert_string_equal(text_samples(profile, "calls"), " 3\n key1=sh 2\n");
    assert_contains(text_notes(profile), "@start is left out");
    assert_contains(text_notes(profile), "line 13: the value in @sizes is no count or sum");
}

TEST(dtrace_keys_and_stacks) {
    const struct profile *profile = text_profile(DTRACE_DUMP);
    assert_string_equal(
        text_samples(profile, "weight"),
        "0x8047e10;libc.so.1`write;0xfffffffffb800c91[k];zfs`zfs_write[k] key1=bash 7\n"
        "java/lang/Thread.run;a.out`f(int, char) key1=812 2\na.out`main key1=sshd 3\n 11\n");
    assert_string_equal(text_binary(profile, text_leaf(profile, 0)), "zfs");
    assert_int_equal(profile->meta.skipped_lines, 0);
}

TEST(dtrace_names_are_bytes_and_rusts_are_tidied) {
    assert_string_equal(
        text_samples(
            text_profile(
                "    a`\xff\xfe+0x1\n    a`_$LT$b..C$u20$as$u20$D$GT$::e::h0123456789abcdef "
                "(.llvm.12)+0x4\n      1\n"),
            "weight"),
        "a`<b::C as D>::e;a`\xff\xfe 1\n");
}

TEST(what_cannot_be_read_is_said) {
    assert_contains(
        text_refusal("    a`f+0x1\n\n     value  ------------- Distribution ------------- count\n"),
        "line 3: this is a histogram");
    assert_contains(text_refusal("@[\n    f+1\n]:\n[1]   4 |@@@@|\n"), "no count or sum");
    assert_contains(text_refusal("@[\n    f+1\n]: 99999999999999999999\n"), "line 3: overflow");
    assert_true(text_profile("@[\n    f+1\n]: 1\n@[\n    g+1\n")->meta.is_damaged);
    assert_true(text_profile("    a`f\n      1\n\n    a`g\n")->meta.is_damaged);
    assert_contains(
        shell("printf 'dtrace: 5 aggregation drops on CPU 0\\n    a`f\\n  1\\n' | profview top")
            .err,
        "5 aggregation drops");
}

TEST(saved_and_damaged_files) {
    const char *dtrace = scratch_file("dtrace.txt", SPAN(DTRACE_DUMP));
    assert_reads_as_saved("bpftrace/maps.txt");
    assert_reads_as_saved(dtrace);
    load_mutants("bpftrace", read_whole_file("bpftrace/maps.txt"), 300);
    load_mutants("dtrace", read_whole_file(dtrace), 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bpftrace_recording_adds_up_to_its_own_count),
        cmocka_unit_test(bpftrace_keys_come_in_any_order),
        cmocka_unit_test(bpftrace_maps_are_sample_types),
        cmocka_unit_test(dtrace_keys_and_stacks),
        cmocka_unit_test(dtrace_names_are_bytes_and_rusts_are_tidied),
        cmocka_unit_test(what_cannot_be_read_is_said),
        cmocka_unit_test(saved_and_damaged_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
