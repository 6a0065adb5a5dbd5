/* The names of a perf recording's binaries: which symbol, and from which file. */
#include "tests/support/named_addresses.h"
#include "tests/support/servers.h"

#include "base/pool.h"
#include "symbols/host/machine.h"
#include "symbols/symbolize.h"

#include <inttypes.h>

#define PROGRAMS SOURCE_DIR "/tests/producers/symbols"
#define BUILD_ALIASES "gcc -O1 -shared -fPIC " PROGRAMS "/aliases.c "

static struct answers ask_at(const struct asked_mapping *mapping, const char *file,
                             const char *symbol, uint64_t offset) {
    return ask_one(mapping, mapping->numbers.start + address_by_nm(file, symbol) + offset, NULL);
}

/* perf prefers a strong symbol, then a global one, then fewer underscores, then a longer name. */
TEST(aliases_and_sizeless_symbols_are_chosen_as_by_perf) {
    shell_ok(IN_SCRATCH BUILD_ALIASES "-o aliases.so");
    const struct asked_mapping mapping = mapping_of_whole("aliases.so");
    assert_string_equal(ask_at(&mapping, "aliases.so", "tally", 1).stacks, "__tally\n");
    assert_string_equal(ask_at(&mapping, "aliases.so", "__count", 1).stacks, "__count\n");
    assert_string_equal(ask_at(&mapping, "aliases.so", "sum", 1).stacks, "summed\n");
    assert_string_equal(ask_at(&mapping, "aliases.so", "sizeless", 31).stacks, "sizeless\n");
    assert_string_equal(ask_at(&mapping, "aliases.so", "brief", 9).stacks, "?\n");
    /* A return to its first byte, stepped back. */
    assert_string_equal(ask_at(&mapping, "aliases.so", "brief", 15).stacks, "restorer\n");
}

TEST(stubs_are_named_as_by_objdump) {
    static const char *const flags[] = {"", "-Wl,-z,now", "-fcf-protection -Wl,-z,ibtplt"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        shell_ok(IN_SCRATCH BUILD_ALIASES "%s -o stubs.so", flags[i]);
        const struct asked_mapping mapping = mapping_of_whole("stubs.so");
        struct span rest = span_of(shell_ok(
            IN_SCRATCH
            "objdump -d stubs.so | sed -n 's/^\\([0-9a-f]*\\) <\\(.*@plt\\)>:/\\1 \\2/p'"));
        struct builder *builder = asking_start();
        struct buffer expected = {0};
        for (int64_t time = 1; rest.length; time++) {
            uint64_t address = 0;
            assert_true(span_take_unsigned(&rest, 16, &address));
            asking_add(builder, &mapping, mapping.numbers.start + address + 4, time);
            buffer_add(&expected, span_trim(span_take_until(&rest, '\n')));
            buffer_add_byte(&expected, '\n');
        }
        const char *names = keep(buffer_detach(&expected));
        assert_contains(names, "getenv@plt");
        assert_string_equal(asking_finish(builder, NULL).stacks, names);
    }
}

TEST(a_fixed_program_may_be_mapped_a_second_time) {
    shell_ok(IN_SCRATCH "gcc -no-pie " PROGRAMS "/sieve.c " PROGRAMS "/digest.c -o twice");
    struct asked_mapping mapping = mapping_of_whole("twice");
    mapping.numbers.file_offset = 0x1000;
    const uint64_t linked_at = 0x400000;
    assert_string_equal(
        ask_one(&mapping,
                mapping.numbers.start + address_by_nm("twice", "digest") - linked_at - 0x1000, NULL)
            .stacks,
        "digest\n");
}

/* Every address of a function, from a stripped build, against the DWARF of the whole one. GNU
 * addr2line misnames the inlined functions of Go. */
static void assert_go_agrees(const char *flags) {
    shell_ok(IN_SCRATCH
             "export GOCACHE=$SCRATCH/go-cache GOFLAGS= && go build %s -o whole " PROGRAMS
             "/tally.go && strip whole -o tally",
             flags);
    const char *addresses = shell_ok(
        IN_SCRATCH
        "objdump -d --disassemble=main.tally whole | "
        "awk -F'[:\\t]' 'NF > 3 && $4 !~ /int3/ { print $1 }' | tr -d ' ' | tee addresses");
    struct asked_mapping mapping = mapping_of_whole("tally");
    mapping.numbers = (struct mapping){.start = 0x400000, .limit = 0x10400000};
    struct builder *builder = asking_start();
    int64_t time = 0;
    for (struct span rest = span_of(addresses); rest.length; rest = span_from(rest, 1)) {
        uint64_t address = 0;
        assert_true(span_take_unsigned(&rest, 16, &address));
        asking_add(builder, &mapping, address, ++time);
    }
    const char *expected = shell_ok(
        IN_SCRATCH
        "llvm-addr2line -a -f -i -s -e whole <addresses | awk '/^0x/ { if (NR > 1) print \"\"; "
        "s = \"\"; next } { printf \"%%s%%s\", s, $1; s = s == \" \" ? \" < \" : \" \" } "
        "END { print \"\" }'");
    assert_contains(expected,
                    "main.scale tally.go:6 < main.weigh tally.go:9 < main.tally tally.go:15");
    assert_string_equal(asking_finish(builder, NULL).stacks, expected);
}

TEST(a_stripped_go_program_has_lines_and_inlined_calls) {
    require_program("go");
    require_program("llvm-addr2line");
    assert_go_agrees("");
    assert_go_agrees("-buildmode=pie");
    assert_go_agrees("-ldflags=-linkmode=external");
}

TEST(a_damaged_go_table_does_no_harm) {
    require_program("go");
    shell_ok(IN_SCRATCH "GOCACHE=$SCRATCH/go-cache GOFLAGS= go build -ldflags=-s -o frail " PROGRAMS
                        "/tally.go");
    struct span place = span_of(
        shell_ok(IN_SCRATCH "objdump -h frail | awk '$2 == \".gopclntab\" { print $6, $3 }'"));
    uint64_t offset = 0;
    uint64_t size = 0;
    assert_true(span_take_unsigned(&place, 16, &offset) && span_take_prefix(&place, " ") &&
                span_take_unsigned(&place, 16, &size));
    const struct span intact = read_whole_file(scratch_path("frail"));
    char *bytes = keep(allocate(intact.length, 1));
    const struct asked_mapping mapping = {.path = scratch_path("frail")};
    uint64_t seed = 5;
    for (int round = 0; round < 40; round++) {
        memcpy(bytes, intact.data, intact.length);
        for (int flip = 0; flip < 3000; flip++)
            bytes[offset + random_next(&seed) % (flip < round % 2 ? 72 : MAX(size, 1))] =
                (char)random_next(&seed);
        scratch_file("frail", (struct span){bytes, intact.length});
        struct builder *builder = asking_start();
        for (int64_t i = 1; i <= 2000; i++)
            asking_add(builder, &mapping, 0x401000 + (uint64_t)i * 150, i);
        assert_true(strlen(asking_finish(builder, NULL).stacks) >= 2000 * strlen("?\n"));
    }
}

TEST(perfs_cache_has_the_build_that_was_recorded) {
    shell_ok(IN_SCRATCH BUILD_ALIASES
             "-g -Wl,--build-id=0xabcdef12 -o kept.so && cp kept.so old.so");
    const struct asked_mapping mapping = mapping_of_whole("kept.so");
    const uint64_t address = mapping.numbers.start + address_by_nm("old.so", "sum");
    shell_ok(IN_SCRATCH BUILD_ALIASES "-O0 -o kept.so");
    assert_contains(ask_one(&mapping, address, NULL).warnings, "so it is another build");
    shell_ok(IN_SCRATCH
             "mkdir -p cache/.build-id/ab/cdef12 && cp old.so cache/.build-id/ab/cdef12/elf");
    struct answers answers = ask_one(&mapping, address, NULL);
    assert_string_equal(answers.stacks, "summed aliases.c:10\n");
    assert_string_equal(answers.warnings, "");
    shell_ok(IN_SCRATCH "strip old.so -o kept.so");
    assert_string_equal(ask_one(&mapping, address, NULL).stacks, "summed aliases.c:10\n");
    shell_ok(IN_SCRATCH "mv cache unpacked && rm kept.so");
    assert_string_equal(ask_one(&mapping, address, "unpacked").stacks, "summed aliases.c:10\n");
}

static uint64_t inode_of(const char *path) {
    return strtoull(shell_ok(IN_SCRATCH "stat -c %%i %s", path), NULL, 10);
}

TEST(without_a_build_id_another_inode_is_refused) {
    shell_ok(IN_SCRATCH BUILD_ALIASES "-o swapped.so && cp -p swapped.so other.so");
    struct asked_mapping mapping = mapping_of_whole("swapped.so");
    mapping.build_id = NULL;
    mapping.numbers.inode = inode_of("swapped.so");
    assert_string_equal(ask_at(&mapping, "swapped.so", "sum", 0).stacks, "summed\n");
    shell_ok(IN_SCRATCH "mv other.so swapped.so");
    const struct answers answers = ask_at(&mapping, "swapped.so", "sum", 0);
    assert_string_equal(answers.stacks, "?\n");
    assert_contains(answers.warnings, "swapped.so: it is not the file that was recorded");
}

TEST(a_running_container_has_its_own_files) {
    if (shell("unshare -rmpf sh -c 'mount -t tmpfs none /tmp'").status)
        skip_because("namespaces cannot be made here");
    shell_ok(IN_SCRATCH "mkdir box && " BUILD_ALIASES "-o inside.so && " BUILD_ALIASES
                        "-O0 -o box/lib.so");
    /* The working folder stays at hand, even if the new /tmp hides it. */
    server_start("unshare -rmpf --kill-child sh -c 'mount -t tmpfs none /tmp && mkdir -p \"$0\" && "
                 "mount -t tmpfs none \"$0\" && cp inside.so \"$0/lib.so\" && "
                 "echo 5000 10 boxed >/tmp/perf-1.map && read pid rest </proc/self/stat && "
                 "echo $pid >pid.new && mv pid.new pid && exec sleep 600' '%s'",
                 scratch_path("box"));
    const uint32_t pid = (uint32_t)strtoul(
        shell_ok(IN_SCRATCH "timeout 30 sh -c 'until cat pid; do sleep 0.05; done'"), NULL, 10);
    struct asked_mapping mapping = mapping_of_whole("inside.so");
    mapping.path = scratch_path("box/lib.so");
    assert_string_equal(ask_at(&mapping, "inside.so", "sum", 0).stacks, "?\n");
    mapping.numbers.pid = pid;
    assert_string_equal(ask_at(&mapping, "inside.so", "sum", 0).stacks, "summed\n");
    mapping.build_id = NULL;
    mapping.numbers.inode =
        inode_of(keep(string_format("/proc/%" PRIu32 "/root%s", pid, mapping.path)));
    const struct answers answers = ask_at(&mapping, "inside.so", "sum", 0);
    assert_string_equal(answers.stacks, "summed\n");
    assert_string_equal(answers.warnings, "");
    const struct asked_mapping generated = {{.limit = UINT64_MAX, .pid = pid},
                                            keep(string_format("/tmp/perf-%" PRIu32 ".map", pid)),
                                            .kind = FRAME_JIT};
    assert_string_equal(ask_one(&generated, 0x5008, NULL).stacks, "boxed\n");
}

TEST(the_vdso_is_this_machines_if_the_kernel_is) {
    const struct span image = host_vdso();
    if (!image.length)
        skip_because("this process has no vDSO");
    scratch_file("vdso", image);
    struct asked_mapping mapping = mapping_of_whole("vdso");
    mapping.path = "[vdso]";
    const uint64_t address =
        mapping.numbers.start +
        strtoull(shell_ok(IN_SCRATCH "nm -D vdso | awk '/ T .*_clock_getres@/ { print $1 }'"), NULL,
                 16);
    assert_contains(ask_one(&mapping, address, NULL).stacks, "_clock_getres");
    mapping.build_id = "0123456789";
    assert_string_equal(ask_one(&mapping, address, NULL).stacks, "?\n");
}

/* The mock keeps its replies as files. */
static int start_server(void) {
    shell_ok(IN_SCRATCH "mkdir -p reply-buildid/{1122334455667788,66770000,aabb0000}");
    return mock_start();
}

static void use_server(int port) {
    setenv("DEBUGINFOD_URLS", keep(string_format("http://127.0.0.1:%d", port)), 1);
}

TEST(debuginfod_is_asked_only_where_the_user_names_it) {
    shell_ok(IN_SCRATCH BUILD_ALIASES
             "-g -Wl,--build-id=0x1122334455667788 -o full.so && "
             "objcopy --only-keep-debug full.so served.debug && strip full.so -o served.so");
    struct asked_mapping mapping = mapping_of_whole("served.so");
    const int port = start_server();
    mock_set_whole("buildid/1122334455667788/debuginfo", "200 OK",
                   read_whole_file(scratch_path("served.debug")));
    mock_set_whole("buildid/1122334455667788/executable", "200 OK",
                   read_whole_file(scratch_path("served.so")));
    assert_string_equal(ask_at(&mapping, "full.so", "sum", 0).stacks, "summed\n");
    assert_string_equal(mock_take_requests(port), "");
    use_server(port);
    assert_string_equal(ask_at(&mapping, "full.so", "sum", 0).stacks, "summed aliases.c:10\n");
    assert_lacks(mock_take_requests(port), "executable");
    mapping.path = "/gone/served.so";
    assert_string_equal(ask_at(&mapping, "full.so", "sum", 0).stacks, "summed aliases.c:10\n");
    assert_contains(mock_take_requests(port), "GET /buildid/1122334455667788/executable");

    mock_set_whole("buildid/66770000/executable", "200 OK",
                   read_whole_file(scratch_path("served.so")));
    mock_set_whole("buildid/66770000/debuginfo", "404 Not Found", SPAN(""));
    mapping.build_id = "66770000";
    assert_contains(ask_at(&mapping, "full.so", "sum", 0).warnings, "so it is another build");
    use_server(free_port());
    mapping.build_id = "88990000";
    assert_contains(ask_at(&mapping, "full.so", "sum", 0).warnings,
                    "cannot ask the servers in DEBUGINFOD_URLS");
    unsetenv("DEBUGINFOD_URLS");
}

static void symbolize_in_task(void *context) {
    struct builder **builder = context;
    struct error error;
    *builder = symbolize_profile(*builder, &(string_vector){0}, &(string_vector){0}, 0, &error);
}

/* Were the wait not ended, it would outlast the suite's time limit. */
TEST(a_wait_for_debuginfod_can_be_cancelled) {
    const int port = start_server();
    mock_set("buildid/aabb0000/executable", (struct mock_reply){.stays_open = true});
    use_server(port);
    setenv("DEBUGINFOD_TIMEOUT", "9999", 1);
    struct builder *builder = asking_start();
    asking_add(builder, &(struct asked_mapping){.path = "/gone", .build_id = "aabb0000"}, 0x1000,
               1);
    struct task task = {.run = symbolize_in_task, .context = &builder, .kind = TASK_BACKGROUND};
    task_start(&task);
    while (!*mock_take_requests(port))
        pool_wait_for(-1, 10);
    task_stop(&task);
    assert_null(builder);
    unsetenv("DEBUGINFOD_URLS");
}

int main(void) {
    unsetenv("DEBUGINFOD_URLS");
    setenv("no_proxy", "127.0.0.1", 1);
    setenv("DEBUGINFOD_CACHE_PATH", scratch_path("fetched"), 1);
    setenv("PERF_BUILDID_DIR", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aliases_and_sizeless_symbols_are_chosen_as_by_perf),
        cmocka_unit_test(stubs_are_named_as_by_objdump),
        cmocka_unit_test(a_fixed_program_may_be_mapped_a_second_time),
        cmocka_unit_test(a_stripped_go_program_has_lines_and_inlined_calls),
        cmocka_unit_test(a_damaged_go_table_does_no_harm),
        cmocka_unit_test(perfs_cache_has_the_build_that_was_recorded),
        cmocka_unit_test(without_a_build_id_another_inode_is_refused),
        cmocka_unit_test(a_running_container_has_its_own_files),
        cmocka_unit_test(the_vdso_is_this_machines_if_the_kernel_is),
        cmocka_unit_test(debuginfod_is_asked_only_where_the_user_names_it),
        cmocka_unit_test(a_wait_for_debuginfod_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
