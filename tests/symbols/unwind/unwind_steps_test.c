/* Steps real programs one instruction at a time, and unwinds at each. The right callers come from
 * watching the calls and returns, and so owe nothing to any table or other unwinder. */
#include "tests/support/harness.h"

#ifdef __x86_64__

#include "base/pool.h"
#include "tests/support/unwinding.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define IN_SCRATCH "cd \"$SCRATCH\" && "
#define CALLS " " UNWIND_PROGRAMS "/calls.c -o program"

enum {
    COPY_BYTES = 8192,
    WHOLE_COPY_BYTES = 65528,
    LONGEST_INSTRUCTION = 15,
    BREAKPOINT = 0xcc,
    CODE_SEGMENT_32 = 0x23,
    PERF_MASK = 0xff0fff,
};

struct call {
    uint64_t address;
    uint64_t slot; /* it has returned once the stack pointer is above this */
};

struct trace {
    struct unwinding unwinding;
    VECTOR(struct stack_copy) copies;
    VECTOR(struct span)
    chains; /* by copy: the true addresses, up to the first breakpoint's frame */
};

static struct span kept_copy(const void *bytes, size_t length) {
    return (struct span){memcpy(keep(allocate(length + 1, 1)), bytes, length), length};
}

static void map_vdso(struct trace *trace, struct mapping mapping, int memory) {
    const size_t size = mapping.limit - mapping.start;
    char *image = keep(allocate(size, 1));
    assert_int_equal(pread(memory, image, size, (off_t)mapping.start), size);
    unwinding_map(&trace->unwinding, mapping, "[vdso]",
                  shell_ok("readelf -n %s | awk '/Build ID/ { printf \"%%s\", $NF }'",
                           scratch_file("vdso-image", (struct span){image, size})));
}

static void read_mappings(struct trace *trace, pid_t child, int memory) {
    struct span rest = span_of(
        shell_ok("awk '$2 ~ /x/ { sub(/-/, \" \"); print $1, $2, $4, $7 }' /proc/%d/maps", child));
    while (rest.length) {
        struct span line = span_take_until(&rest, '\n');
        struct mapping mapping = {0};
        uint64_t *const fields[] = {&mapping.start, &mapping.limit, &mapping.file_offset};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            assert_true(span_take_unsigned(&line, 16, fields[i]) && span_take_prefix(&line, " "));
        if (span_is(line, "[vdso]"))
            map_vdso(trace, mapping, memory);
        else if (span_starts_with(line, "/"))
            unwinding_map(&trace->unwinding, mapping, keep(span_copy(line)), NULL);
        else
            unwinding_map(&trace->unwinding, mapping, "//anon", "");
    }
}

static void add_copy(struct trace *trace, const struct user_regs_struct *r, int memory,
                     uint32_t size) {
    const uint64_t registers[] = {r->rax, r->rbx, r->rcx,    r->rdx, r->rsi, r->rdi, r->rbp,
                                  r->rsp, r->rip, r->eflags, r->cs,  r->ss,  r->r8,  r->r9,
                                  r->r10, r->r11, r->r12,    r->r13, r->r14, r->r15};
    static char stack[WHOLE_COPY_BYTES];
    const ssize_t length = pread(memory, stack, size, (off_t)r->rsp);
    assert_true(length > 0);
    VECTOR_PUSH(trace->copies,
                (struct stack_copy){.registers = kept_copy(registers, sizeof registers),
                                    .register_mask = PERF_MASK,
                                    .is_32_bit = r->cs == CODE_SEGMENT_32,
                                    .stack = kept_copy(stack, (size_t)length),
                                    .asked_size = size});
}

static uint64_t peek(int memory, uint64_t address, size_t size) {
    uint64_t value = 0;
    assert_int_equal(pread(memory, &value, size, (off_t)address), size);
    return value;
}

/* Returns the signal that it stopped with. */
static int resume(pid_t child, enum __ptrace_request request, int signal,
                  struct user_regs_struct *registers) {
    int status = 0;
    assert_int_equal(ptrace(request, child, 0L, (long)signal), 0);
    assert_true(waitpid(child, &status, 0) == child && WIFSTOPPED(status));
    assert_int_equal(ptrace(PTRACE_GETREGS, child, 0L, registers), 0);
    return WSTOPSIG(status);
}

static pid_t start(const char *argument) {
    const char *path = scratch_path("program");
    const pid_t child = fork();
    if (!child) {
        if (ptrace(PTRACE_TRACEME, 0, 0L, 0L) == 0)
            execl(path, path, argument, NULL);
        _exit(1);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status))
        skip_for_lack_of("the right to trace a child that was just built");
    assert_int_equal(ptrace(PTRACE_SETOPTIONS, child, 0L, (long)PTRACE_O_EXITKILL), 0);
    return child;
}

/* Follows $SCRATCH/program from its first breakpoint to its second. */
static struct trace trace_program(const char *argument, uint32_t copy_size) {
    const pid_t child = start(argument);
    struct trace trace = {.unwinding.architecture = "x86_64"};
    struct user_regs_struct now;
    assert_int_equal(resume(child, PTRACE_CONT, 0, &now), SIGTRAP);
    const int memory = open(keep(string_format("/proc/%d/mem", child)), O_RDONLY);
    read_mappings(&trace, child, memory);
    const size_t word = now.cs == CODE_SEGMENT_32 ? 4 : 8;
    VECTOR(struct call) calls = {0};
    while (peek(memory, now.rip, 1) != BREAKPOINT) {
        add_copy(&trace, &now, memory, copy_size);
        uint64_t *chain = keep(allocate(calls.count + 1, sizeof *chain));
        chain[0] = now.rip;
        for (size_t i = 0; i < calls.count; i++)
            chain[calls.count - i] = calls.items[i].address;
        VECTOR_PUSH(trace.chains, (struct span){(char *)chain, (calls.count + 1) * sizeof *chain});

        struct user_regs_struct before = now;
        const int signal = resume(child, PTRACE_SINGLESTEP, 0, &now);
        if (signal != SIGTRAP) {
            before = now;
            resume(child, PTRACE_SINGLESTEP, signal, &now);
            VECTOR_PUSH(calls, (struct call){before.rip, before.rsp - 1});
            VECTOR_PUSH(calls, (struct call){peek(memory, now.rsp, word), now.rsp});
            continue;
        }
        const uint64_t top = peek(memory, now.rsp, word);
        if (now.rsp == before.rsp - word && top - before.rip - 1 < LONGEST_INSTRUCTION &&
            now.rip != top)
            VECTOR_PUSH(calls, (struct call){top - 1, now.rsp});
        while (calls.count && now.rsp > VECTOR_LAST(calls).slot)
            calls.count--;
    }
    VECTOR_RELEASE(calls);
    close(memory);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return trace;
}

static void release(struct trace *trace) {
    unwinding_release(&trace->unwinding);
    VECTOR_RELEASE(trace->copies);
    VECTOR_RELEASE(trace->chains);
}

/* A whole stack must be the true one, and a cut one its start. Returns how many were cut. */
static size_t check_stacks(struct trace *trace) {
    unwinding_run(&trace->unwinding, trace->copies.items, trace->copies.count);
    assert_true(trace->copies.count > 50);
    /* What called the first frame is not traced, but never changes. */
    const struct stack_copy *first = &trace->copies.items[0];
    size_t cut = 0;
    for (size_t i = 0; i < trace->copies.count; i++) {
        const struct stack_copy *copy = &trace->copies.items[i];
        struct buffer truth = {0};
        buffer_add(&truth, trace->chains.items[i]);
        buffer_add(&truth, (struct span){(const char *)(first->addresses + 1),
                                         (first->depth - 1) * sizeof(uint64_t)});
        const struct span found = {(const char *)copy->addresses, copy->depth * sizeof(uint64_t)};
        if (!copy->depth || !span_equals(found, span_head(buffer_span(&truth),
                                                          copy->is_cut ? found.length : SIZE_MAX)))
            fail_msg("step %zu gives\n%s, not\n%s", i,
                     chain_format(copy->addresses, copy->depth, copy->is_cut),
                     chain_format((const uint64_t *)(const void *)truth.data,
                                  truth.length / sizeof(uint64_t), false));
        cut += copy->is_cut;
        buffer_release(&truth);
    }
    return cut;
}

static void check_whole(const char *build) {
    shell_ok(IN_SCRATCH "%s", build);
    struct trace trace = trace_program("", WHOLE_COPY_BYTES);
    assert_int_equal(check_stacks(&trace), 0);
    assert_true(trace.copies.items[0].depth > 1);
    assert_string_equal(unwinding_remarks(&trace.unwinding), "");
    release(&trace);
}

/* Each passes through stubs, lazy binding, qsort, a realigned frame, the vDSO and a handler. */
TEST(c_without_frame_pointers) {
    check_whole("gcc -O2 -fomit-frame-pointer -s" CALLS);
}

TEST(c_unoptimized_at_a_fixed_address) {
    check_whole("gcc -O0 -no-pie" CALLS);
}

TEST(c_linked_statically) {
    check_whole("gcc -O2 -static" CALLS);
}

TEST(c_linked_by_lld_whose_stubs_have_no_table) {
    require_program("ld.lld");
    check_whole("gcc -O2 -fuse-ld=lld" CALLS);
}

TEST(debug_frame_in_the_binary_or_its_debug_file) {
    check_whole("gcc -O2 -g -gz -fno-asynchronous-unwind-tables" CALLS);
    check_whole("objcopy --only-keep-debug program program.dbg && "
                "objcopy --strip-all --add-gnu-debuglink=program.dbg program");
}

TEST(cplusplus) {
    /* Binding all of its library's calls would take most of the steps. */
    setenv("LD_BIND_NOW", "1", true);
    check_whole("g++ -O2 " UNWIND_PROGRAMS "/words.cc -o program");
    unsetenv("LD_BIND_NOW");
}

TEST(rust) {
    require_program("rustc");
    check_whole("rustc -O " UNWIND_PROGRAMS "/words.rs -o program");
}

TEST(a_32_bit_program) {
    check_whole("gcc -O2 -m32 -static -nostdlib -fno-pie " UNWIND_PROGRAMS "/bare.c -o program");
}

/* Keeps the steps whose stacks have at least this many traced callers. */
static void keep_below(struct trace *trace, size_t callers) {
    size_t kept = 1;
    for (size_t i = 1; i < trace->copies.count; i++)
        if (trace->chains.items[i].length > callers * sizeof(uint64_t)) {
            trace->copies.items[kept] = trace->copies.items[i];
            trace->chains.items[kept++] = trace->chains.items[i];
        }
    trace->copies.count = trace->chains.count = kept;
}

/* Its own first and last instructions have no frame yet, or no longer. */
TEST(generated_code_is_crossed_by_its_frame_pointer) {
    shell_ok(IN_SCRATCH "gcc -O2 -fomit-frame-pointer" CALLS);
    struct trace trace = trace_program("generated", WHOLE_COPY_BYTES);
    keep_below(&trace, 2);
    assert_int_equal(check_stacks(&trace), 0);
    release(&trace);
}

TEST(a_stack_deeper_than_its_copy_is_kept_and_cut) {
    shell_ok(IN_SCRATCH "gcc -O2" CALLS);
    struct trace trace = trace_program("deep", COPY_BYTES);
    assert_in_range(check_stacks(&trace), trace.copies.count / 2, trace.copies.count - 1);
    /* A frame is its 500 bytes, and under 100 more. */
    for (size_t i = 0; i < trace.copies.count; i++)
        assert_true(!trace.copies.items[i].is_cut ||
                    trace.copies.items[i].depth > COPY_BYTES / 600);
    assert_string_equal(unwinding_remarks(&trace.unwinding),
                        "; record more than 8192 bytes of each with --call-graph dwarf,32768");
    release(&trace);
}

TEST(a_handler_on_its_own_stack_is_cut_where_the_signal_came) {
    shell_ok(IN_SCRATCH "gcc -O2" CALLS);
    struct trace trace = trace_program("altstack", WHOLE_COPY_BYTES);
    size_t in_handler = 0;
    unwinding_run(&trace.unwinding, trace.copies.items, trace.copies.count);
    uint64_t interrupted = 0;
    for (size_t i = 0; i < trace.copies.count; i++) {
        const struct stack_copy *copy = &trace.copies.items[i];
        if (copy->is_cut && !in_handler++) {
            assert_int_equal(copy->depth, 3);
            assert_memory_equal(copy->addresses, trace.chains.items[i].data, 3 * sizeof(uint64_t));
            interrupted = copy->addresses[2];
        }
        assert_true(!copy->is_cut || copy->addresses[copy->depth - 1] == interrupted);
    }
    assert_true(in_handler > 50);
    assert_string_equal(unwinding_remarks(&trace.unwinding), "");
    release(&trace);
}

TEST(a_rebuilt_or_missing_binary_is_never_used) {
    static const char *const changes[] = {"gcc -O1" CALLS, "rm program", "true"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        shell_ok(IN_SCRATCH "gcc -O2 -Wl,-z,now" CALLS " && cp program saved");
        struct trace trace = trace_program("", WHOLE_COPY_BYTES);
        shell_ok(IN_SCRATCH "%s", changes[i]);
        if (i == 2) {
            shell_ok(IN_SCRATCH "rm program");
            VECTOR_PUSH(trace.unwinding.binaries, string_copy(scratch_path("saved")));
        }
        assert_int_equal(check_stacks(&trace), i == 2 ? 0 : trace.copies.count);
        const char *remarks = unwinding_remarks(&trace.unwinding);
        check_contains(remarks, "; give the recorded build of program to", i != 2, __FILE__,
                       __LINE__);
        check_contains(remarks, "another build", i == 0, __FILE__, __LINE__);
        release(&trace);
    }
}

TEST(code_with_neither_tables_nor_frame_pointers_is_cut) {
    shell_ok(IN_SCRATCH "gcc -O2 -fno-asynchronous-unwind-tables -fomit-frame-pointer" CALLS);
    struct trace trace = trace_program("", WHOLE_COPY_BYTES);
    unwinding_run(&trace.unwinding, trace.copies.items, trace.copies.count);
    assert_true(trace.copies.items[0].is_cut);
    assert_string_equal(unwinding_remarks(&trace.unwinding),
                        "; build program with unwind tables or frame pointers");
    release(&trace);
}

static void check_bounded(const struct trace *trace) {
    for (size_t i = 0; i < trace->copies.count; i++)
        assert_in_range(trace->copies.items[i].depth, 1, COPY_BYTES / 8 + 4);
}

/* Words are swapped about, so that they still look like frames and return addresses. */
TEST(scrambled_stacks_end) {
    shell_ok(IN_SCRATCH "gcc -O2" CALLS);
    struct trace trace = trace_program("", COPY_BYTES);
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        for (size_t i = 0; i < trace.copies.count; i++) {
            const struct stack_copy *copy = &trace.copies.items[i];
            const size_t words = copy->stack.length / 8;
            for (int change = 0; change < 20; change++) {
                const struct span from = change % 2 ? copy->stack : copy->registers;
                memmove((char *)copy->stack.data + random_next(&seed) % words * 8,
                        from.data + random_next(&seed) % (from.length / 8) * 8, 8);
            }
        }
        unwinding_run(&trace.unwinding, trace.copies.items, trace.copies.count);
        check_bounded(&trace);
    }
    release(&trace);
}

TEST(damaged_tables_end) {
    shell_ok(IN_SCRATCH "gcc -O2 -Wl,-z,now" CALLS);
    struct trace trace = trace_program("", COPY_BYTES);
    const struct span whole = read_whole_file(scratch_path("program"));
    struct span place = span_of(shell_ok(
        IN_SCRATCH "objdump -h program | awk '$2 ~ /^.eh_frame/ { printf \"%%s %%s \", $3, $6 }'"));
    uint64_t sizes[2] = {0};
    uint64_t offsets[2] = {0};
    for (size_t i = 0; i < 2; i++)
        assert_true(span_take_unsigned(&place, 16, &sizes[i]) && span_take_prefix(&place, " ") &&
                    span_take_unsigned(&place, 16, &offsets[i]) && span_take_prefix(&place, " "));
    uint64_t seed = 2;
    char *damaged = keep(allocate(whole.length, 1));
    for (int round = 0; round < 300; round++) {
        memcpy(damaged, whole.data, whole.length);
        for (int change = 0; change <= round % 8; change++) {
            const bool is_in_frames = random_next(&seed) % 8;
            damaged[offsets[is_in_frames] + random_next(&seed) % sizes[is_in_frames]] =
                (char)random_next(&seed);
        }
        unwinder_free(trace.unwinding.unwinder);
        trace.unwinding.unwinder = NULL;
        scratch_file("program", (struct span){damaged, whole.length});
        unwinding_run(&trace.unwinding, trace.copies.items, trace.copies.count);
        check_bounded(&trace);
    }
    release(&trace);
}

int main(void) {
    pool_set_threads(3);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_without_frame_pointers),
        cmocka_unit_test(c_unoptimized_at_a_fixed_address),
        cmocka_unit_test(c_linked_statically),
        cmocka_unit_test(c_linked_by_lld_whose_stubs_have_no_table),
        cmocka_unit_test(debug_frame_in_the_binary_or_its_debug_file),
        cmocka_unit_test(cplusplus),
        cmocka_unit_test(rust),
        cmocka_unit_test(a_32_bit_program),
        cmocka_unit_test(generated_code_is_crossed_by_its_frame_pointer),
        cmocka_unit_test(a_stack_deeper_than_its_copy_is_kept_and_cut),
        cmocka_unit_test(a_handler_on_its_own_stack_is_cut_where_the_signal_came),
        cmocka_unit_test(a_rebuilt_or_missing_binary_is_never_used),
        cmocka_unit_test(code_with_neither_tables_nor_frame_pointers_is_cut),
        cmocka_unit_test(scrambled_stacks_end),
        cmocka_unit_test(damaged_tables_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    return suite_lacks("an x86-64 processor");
}

#endif
