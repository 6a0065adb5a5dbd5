/* Inputs and surroundings that are valid, but far from the usual. */
#include "cli/memory_limit.h"
#include "tests/support/constructed.h"

#include <sys/wait.h>
#include <unistd.h>

#define MAIN_TABLES "1{1:1 2:2} 5{1:1 2:3} 4{1:1 4{1:1}} 6'' 6'samples' 6'count' 6'main' "

TEST(direction_marks_are_escaped) {
    const char *path = text_file("main;a\xe2\x80\x8e\xe2\x80\x8f\xd8\x9cz 3\n");
    assert_contains(shell_ok("profview top %s", path), "a\\u200e\\u200f\\u061cz");
}

TEST(a_file_with_the_longest_name_can_be_replaced) {
    assert_string_equal(
        shell_ok("mkdir $SCRATCH/long; cd $SCRATCH/long; name=$(printf %%0248d).folded; "
                 "echo old >$name; profview convert %s --force -o $name && cat $(ls -A)",
                 text_file("main;work 7\n")),
        "main;work 7\n");
}

TEST(a_slow_pattern_is_stopped_on_a_huge_name_and_a_quick_one_is_not) {
    shell_ok(
        "{ printf 'main;'; head -c 1000000 /dev/zero | tr '\\0' a; echo 'z 3'; } >$SCRATCH/huge");
    assert_refused(shell("profview top $SCRATCH/huge --focus 'a*a*\\d'"), "stopped the pattern");
    const char *kept = "--format json | jq '.rows | length'";
    assert_string_equal(shell_ok("profview top $SCRATCH/huge --focus 'a.$' %s", kept), "2\n");
    assert_string_equal(shell_ok("profview top $SCRATCH/huge --focus 'a\\d' %s", kept), "0\n");
}

static const char *inlined_file(int lines, int repeats) {
    struct buffer notation = {0};
    buffer_add_text(&notation, MAIN_TABLES "4{1:2 ");
    for (int i = 0; i < lines; i++)
        buffer_add_text(&notation, "4{1:1} ");
    buffer_add_text(&notation, "} 2{2[1] 1[2");
    for (int i = 1; i < repeats; i++)
        buffer_add_text(&notation, " 2");
    return proto_file("%s]}", (const char *)keep(buffer_detach(&notation)));
}

TEST(inlined_frames_count_towards_the_limit_on_depth) {
    assert_refused(shell("profview top %s", inlined_file(1000, 1001)), "limit of 1000000 frames");
    assert_contains(shell_ok("profview top %s", inlined_file(1000, 1000)), "main");
    /* No stack has too many of its own, beyond those that it shares with a shorter one. */
    const char *shorter = proto_file("2{1[2 2] 2[1]}");
    assert_contains(shell_ok("cat %s %s | profview top", shorter, inlined_file(1000, 1000)),
                    "samples 2");
    assert_refused(shell("cat %s %s | profview top", shorter, inlined_file(1000, 1001)),
                   "limit of 1000000 frames");
}

TEST(a_repeated_key_is_found_as_it_is_grouped) {
    const char *path = proto_file(MAIN_TABLES "6'tag' 6'a' 6'b' 2{1[1] 2[7] 3{1:4 2:5} 3{1:4 2:6}} "
                                              "2{1[1] 2[2] 3{1:4 2:5}} 2{1[1] 2[1] 3{1:4 2:6}}");
    assert_string_equal(stacks_of(path, "--group-by tag --where tag=a,b"), "tag=a,b;main 7\n");
    assert_string_equal(stacks_of(path, "--where tag=a"), "main 9\n");
}

TEST(each_of_many_groups_keeps_its_own_callee) {
    struct buffer notation = {0};
    struct buffer expected = {0};
    buffer_add_text(&notation, MAIN_TABLES "6'id' ");
    for (int i = 100; i < 400; i++) {
        buffer_printf(&notation, "6'f%d' 5{1:%d 2:%d} 4{1:%d 4{1:%d}} ", i, i, i - 95, i, i);
        buffer_printf(&notation, "2{1[1 1 %d 1] 2[%d] 3{1:4 3:%d}} ", i, i, i);
        buffer_printf(&expected, "id=%d;main;f%d;main;main %d\n", i, i, i);
    }
    assert_string_equal(stacks_of(proto_file("%s", notation.data), "--group-by id"), expected.data);
    buffer_release(&notation);
    buffer_release(&expected);
}

static uint64_t limit_under(const char *name, const char *set_up) {
    shell_ok(
        "mkdir -p $SCRATCH/%s/{proc/self,sys/fs/cgroup/{pod/app,memory}} && cd $SCRATCH/%s && %s",
        name, name, set_up);
    return memory_limit_of_container(scratch_path(name));
}

TEST(a_container_limits_memory_by_the_least_of_its_groups) {
    assert_int_equal(limit_under("two", "echo 0::/pod/app >proc/self/cgroup; cd sys/fs/cgroup; "
                                        "echo max >pod/app/memory.max; echo 5000 >pod/memory.max; "
                                        "echo 9000 >memory.max"),
                     5000);
    assert_int_equal(limit_under("one",
                                 "printf '3:cpu:/x\\n2:memory:/docker/abc\\n' >proc/self/cgroup; "
                                 "echo 7000 >sys/fs/cgroup/memory/memory.limit_in_bytes"),
                     7000);
    assert_true(limit_under("none", "echo 0::/ >proc/self/cgroup") == UINT64_MAX);
}

TEST(a_missing_library_matters_only_where_it_is_needed) {
    require_program("zstd");
    const char *path = "shop.cpu.pprof";
    shell_ok("zstd -q %s -o $SCRATCH/packed && cd $SCRATCH && mkdir broken && cd broken && "
             "touch libzstd.so.1 liblz4.so.1 libyajl.so.2 libncursesw.so.6",
             path);
    assert_contains(shell_ok("LD_LIBRARY_PATH=$SCRATCH/broken profview top %s", path), "main.");
    assert_refused(shell("LD_LIBRARY_PATH=$SCRATCH/broken profview top $SCRATCH/packed"),
                   "this needs libzstd.so.1: install the package libzstd1");
}

static size_t one_byte(void) {
    return 1;
}

TEST(the_usual_limit_on_memory_holds_once_large_blocks_add_up) {
    for (size_t mebibytes = 7; mebibytes <= 8; mebibytes++) {
        const pid_t child = fork();
        if (!child) {
            close(STDERR_FILENO);
            memory_find_limit_by(one_byte);
            for (size_t i = 0; i < mebibytes; i++)
                memory_admit(1 << 20);
            _exit(0);
        }
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFEXITED(status));
        assert_int_equal(WEXITSTATUS(status), mebibytes < 8 ? 0 : 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direction_marks_are_escaped),
        cmocka_unit_test(a_file_with_the_longest_name_can_be_replaced),
        cmocka_unit_test(a_slow_pattern_is_stopped_on_a_huge_name_and_a_quick_one_is_not),
        cmocka_unit_test(inlined_frames_count_towards_the_limit_on_depth),
        cmocka_unit_test(a_repeated_key_is_found_as_it_is_grouped),
        cmocka_unit_test(each_of_many_groups_keeps_its_own_callee),
        cmocka_unit_test(a_container_limits_memory_by_the_least_of_its_groups),
        cmocka_unit_test(the_usual_limit_on_memory_holds_once_large_blocks_add_up),
        cmocka_unit_test(a_missing_library_matters_only_where_it_is_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
