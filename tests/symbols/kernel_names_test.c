/* Names for the kernel and its modules, from constructed lists and files, and from the running one.
 */
#include "tests/support/named_addresses.h"

#define BUILD_DRIVER                                                                               \
    "gcc -O2 -g -fno-toplevel-reorder " SOURCE_DIR "/tests/producers/symbols/driver.c "
#define LINKED_AT UINT64_C(0xffffffff81000000)
#define BOOTED_AT UINT64_C(0xffffffff9a200000)
#define LOADED_AT UINT64_C(0xffffffffc0555000)

static const struct asked_mapping kernel = {
    {BOOTED_AT, BOOTED_AT + 0x100000, .file_offset = BOOTED_AT},
    "[kernel.kallsyms]_text",
    "feed0101",
    .kind = FRAME_KERNEL};
static const struct asked_mapping module = {
    {LOADED_AT, .limit = LOADED_AT + 0x4000}, "/nowhere/nf-nat.ko.xz", .kind = FRAME_KERNEL};

static void cache_list(const char *text) {
    shell_ok(IN_SCRATCH "mkdir -p cache/.build-id/fe/ed0101");
    scratch_file("cache/.build-id/fe/ed0101/kallsyms", span_of(text));
}

TEST(a_list_from_another_boot_is_shifted) {
    cache_list("0000000000000000 A fixed_percpu_data\n"
               "ffffffff81000000 T _text\n"
               "ffffffff81000100 T __do_sys_getpid\n"
               "ffffffff81000100 t __x64_sys_getpid\n"
               "ffffffff81000200 W arch_idle\n"
               "ffffffff81000300 D jiffies\n"
               "ffffffffc0100080 t nat_exit\t[nf_nat]\n"
               "ffffffffc0100000 t nat_packet\t[nf_nat]\n"
               "ffffffffc0100040 t other\t[nf_nat_ftp]\n");
    struct builder *builder = asking_start();
    asking_add(builder, &kernel, BOOTED_AT + 0x1ff, 1);
    asking_add(builder, &kernel, BOOTED_AT + 0x200, 2);
    asking_add(builder, &kernel, BOOTED_AT + 0x301, 3);
    asking_add(builder, &module, LOADED_AT + 0x7f, 4);
    asking_add(builder, &module, LOADED_AT + 0x80, 5);
    asking_add(builder, &module, LOADED_AT + 0x3000, 6);
    const struct answers answers = asking_finish(builder, NULL);
    assert_string_equal(answers.stacks,
                        "__x64_sys_getpid\narch_idle\n?\nnat_packet\nnat_exit\n?\n");
    assert_string_equal(answers.warnings, "");

    struct asked_mapping saved = kernel;
    saved.symbols_path =
        scratch_file("saved", SPAN("ffffffff9a200000 T _text\nffffffff9a200010 T kept\n"));
    assert_string_equal(ask_one(&saved, BOOTED_AT + 0x20, NULL).stacks, "kept\n");
    saved = kernel;
    saved.numbers.file_offset = 0;
    assert_contains(ask_one(&saved, BOOTED_AT, NULL).warnings, "hid its place from perf");
}

TEST(a_missing_list_is_explained) {
    cache_list("0000000000000000 T _text\n0000000000000000 T schedule\n");
    const struct answers answers = ask_one(&kernel, BOOTED_AT + 8, NULL);
    assert_string_equal(answers.stacks, "?\n");
    assert_contains(answers.warnings, "sysctl kernel.kptr_restrict=0");
    shell_ok(IN_SCRATCH
             "rm -r cache && mkdir copied && echo ffffffff81000000 T _text >copied/kallsyms");
    assert_contains(ask_one(&kernel, BOOTED_AT + 8, NULL).warnings, "copy /proc/kallsyms");
    assert_string_equal(ask_one(&kernel, BOOTED_AT + 8, "copied").stacks, "_text\n");
}

TEST(the_running_kernel_names_a_recording_of_its_release) {
    const char *lines =
        shell("awk '$3 == \"_text\" || $3 == \"schedule\" { print $1 }' /proc/kallsyms").out;
    char *rest = NULL;
    struct asked_mapping running = kernel;
    running.build_id = NULL;
    running.numbers.file_offset = strtoull(lines, &rest, 16);
    const uint64_t address = strtoull(rest, NULL, 16);
    if (!address)
        skip_because("the kernel hides its addresses");
    assert_string_equal(ask_one(&running, address + 1, NULL).stacks, "schedule\n");
    struct builder *builder = asking_start();
    builder_metadata(builder)->kernel_release = builder_add_text(builder, "2.6.0-other");
    asking_add(builder, &running, address + 1, 1);
    assert_string_equal(asking_finish(builder, NULL).stacks, "?\n");
}

static const char *lines_by_addr2line(const char *file, uint64_t address) {
    return shell_ok(
        IN_SCRATCH
        "addr2line -f -i -s -e %s %llx | paste -d ' ' - - | paste -s -d '<' | sed 's/</ < /g'",
        file, (unsigned long long)address);
}

TEST(vmlinux_gives_lines) {
    shell_ok(IN_SCRATCH "mkdir boot && " BUILD_DRIVER
                        "-gdwarf-4 -nostdlib -static -Wl,-Ttext=0xffffffff81000000,"
                        "-e,probe,--build-id=0xfeed0101 -o boot/vmlinux");
    const uint64_t address = address_by_nm("boot/vmlinux", "transmit");
    const char *expected = lines_by_addr2line("boot/vmlinux", address);
    assert_contains(expected, " < transmit driver.c:15");
    assert_string_equal(ask_one(&kernel, address - LINKED_AT + BOOTED_AT, "boot").stacks, expected);
    struct asked_mapping other = kernel;
    other.build_id = "feed0202";
    assert_contains(ask_one(&other, BOOTED_AT, "boot").warnings, "so it is another build");
}

TEST(a_modules_file_gives_lines) {
    shell_ok(IN_SCRATCH BUILD_DRIVER "-gdwarf-4 -DMODULE -c -o driver.ko && " BUILD_DRIVER
                                     "-DMODULE -gz -c -o packed.ko");
    const uint64_t offset = address_by_nm("driver.ko", "transmit");
    const char *expected = lines_by_addr2line("driver.ko", offset);
    assert_contains(expected, " < transmit driver.c:15");
    struct asked_mapping loaded = module;
    loaded.path = scratch_path("driver.ko");
    assert_string_equal(ask_one(&loaded, LOADED_AT + offset, NULL).stacks, expected);
    loaded.path = scratch_path("packed.ko");
    assert_string_equal(ask_one(&loaded, LOADED_AT + offset, NULL).stacks, expected);
}

int main(void) {
    unsetenv("DEBUGINFOD_URLS");
    setenv("PERF_BUILDID_DIR", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_from_another_boot_is_shifted),
        cmocka_unit_test(a_missing_list_is_explained),
        cmocka_unit_test(the_running_kernel_names_a_recording_of_its_release),
        cmocka_unit_test(vmlinux_gives_lines),
        cmocka_unit_test(a_modules_file_gives_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
