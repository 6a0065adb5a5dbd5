/* arm64, from steps recorded under an emulator; expressions; and what cannot be unwound. */
#include "tests/support/harness.h"

#include "base/pool.h"
#include "symbols/unwind/expression.h"
#include "tests/support/unwinding.h"

#include <dwarf.h>

#define ARM64_MASK UINT64_C(0x1ffffffff)
#define ARM64_PROGRAM SOURCE_DIR "/tests/fixtures/unwind/bare.arm64"

struct steps {
    struct unwinding unwinding;
    VECTOR(struct stack_copy) copies;
    VECTOR(const char *) chains;
};

static struct span decode_hex(struct span text) {
    char *bytes = keep(allocate(text.length / 2 + 1, 1));
    for (size_t i = 0; i < text.length / 2; i++) {
        struct span pair = {text.data + 2 * i, 2};
        uint64_t value = 0;
        assert_true(span_take_unsigned(&pair, 16, &value));
        bytes[i] = (char)value;
    }
    return (struct span){bytes, text.length / 2};
}

static struct steps read_arm64_steps(const char *architecture) {
    struct steps steps = {.unwinding.architecture = architecture};
    unwinding_map(&steps.unwinding, (struct mapping){.start = 0x400000, .limit = 0x401000},
                  ARM64_PROGRAM, NULL);
    for (struct span rest = span_of(shell_ok("zcat unwind/bare.arm64.steps.gz")); rest.length;) {
        struct span line = span_take_until(&rest, '\n');
        struct stack_copy copy = {.register_mask = ARM64_MASK, .asked_size = 8192};
        copy.registers = decode_hex(span_take_until(&line, ' '));
        copy.stack = decode_hex(span_take_until(&line, ' '));
        VECTOR_PUSH(steps.copies, copy);
        VECTOR_PUSH(steps.chains, keep(span_copy(line)));
    }
    assert_true(steps.copies.count > 200);
    return steps;
}

static void release(struct steps *steps) {
    unwinding_release(&steps->unwinding);
    VECTOR_RELEASE(steps->copies);
    VECTOR_RELEASE(steps->chains);
}

static const char *chain_of(const struct stack_copy *copy) {
    return keep(chain_format(copy->addresses, copy->depth, copy->is_cut));
}

/* Leaves, signed return addresses, a function without a table, and a handler. */
TEST(arm64_at_every_instruction_on_any_number_of_threads) {
    const uint64_t undescribed = strtoull(
        shell_ok("readelf -s " ARM64_PROGRAM " | awk '$8 == \"undescribed\" { print $2 }'"), NULL,
        16);
    for (size_t threads = 1; threads <= 4; threads += 3) {
        pool_set_threads(threads);
        struct steps steps = read_arm64_steps(threads == 1 ? "aarch64" : "");
        unwinding_run(&steps.unwinding, steps.copies.items, steps.copies.count);
        for (size_t i = 0; i < steps.copies.count; i++) {
            /* At these three of its instructions, the frame pointer is still its caller's. */
            const uint64_t offset = steps.copies.items[i].addresses[0] - undescribed;
            if (offset != 0 && offset != 4 && offset != 16)
                assert_string_equal(chain_of(&steps.copies.items[i]), steps.chains.items[i]);
        }
        release(&steps);
    }
}

TEST(the_largest_copy_has_another_cure) {
    struct steps steps = read_arm64_steps("aarch64");
    struct stack_copy *copy = &steps.copies.items[100];
    copy->stack = (struct span){keep(allocate_zeroed(65000, 1)), 65000};
    copy->asked_size = 65000;
    /* In generated code, with a frame pointer just past the copy. */
    uint64_t registers[33] = {[29] = 0x10000 + 65000, [31] = 0x10000, [32] = 0x900000};
    copy->registers = (struct span){(const char *)registers, sizeof registers};
    unwinding_run(&steps.unwinding, copy, 1);
    assert_string_equal(chain_of(copy), "900000 cut");
    assert_contains(unwinding_remarks(&steps.unwinding), "deeper than perf can copy");
    release(&steps);
}

TEST(missing_registers_and_other_processors) {
    struct steps steps = read_arm64_steps("aarch64");
    struct stack_copy *copies = &steps.copies.items[100];
    copies[0].registers.length = 0; /* a kernel thread */
    copies[1].registers.length = 100;
    copies[2].register_mask = UINT64_C(1) << 32;
    copies[2].registers = span_from(copies[2].registers, 32 * sizeof(uint64_t));
    copies[3].is_32_bit = true;
    unwinding_run(&steps.unwinding, copies, 4);
    assert_string_equal(chain_of(&copies[0]), "");
    assert_string_equal(chain_of(&copies[1]), " cut");
    assert_true(copies[2].depth == 1 && copies[2].is_cut);
    assert_string_equal(chain_of(&copies[3]), " cut");
    assert_contains(unwinding_remarks(&steps.unwinding), "32-bit programs on aarch64");
    steps.unwinding.architecture = "ppc64le";
    unwinding_run(&steps.unwinding, &copies[4], 1);
    assert_string_equal(chain_of(&copies[4]), " cut");
    assert_contains(unwinding_remarks(&steps.unwinding), "64-bit programs on ppc64le");
    release(&steps);
}

#define FAILS INT64_MIN
#define OP(name, operand)                                                                          \
    { .atom = DW_OP_##name, .number = (Dwarf_Word)(operand) }
#define VALUE_OF(...) value_of((Dwarf_Op[]){__VA_ARGS__, {0}})

/* Register 7 points to two words of stack. Every operation counts as three bytes. */
static int64_t value_of(Dwarf_Op *operations) {
    size_t count = 0;
    for (; operations[count].atom; count++)
        operations[count].offset = 3 * count;
    const uint64_t stack[] = {0x1122, 77};
    struct thread_state thread = {
        .word_size = 8, .stack = {(const char *)stack, sizeof stack}, .stack_start = 1000};
    thread_set(&thread, 7, 1000);
    uint64_t result = 0;
    return expression_evaluate(operations, count, &thread, &result) ? (int64_t)result : FAILS;
}

TEST(expressions_compute) {
    static const struct {
        uint8_t atom;
        int64_t of_minus_7_and_2;
    } binary[] = {
        {DW_OP_and, 0},    {DW_OP_or, -5},   {DW_OP_xor, -5},  {DW_OP_plus, -5},
        {DW_OP_minus, -9}, {DW_OP_mul, -14}, {DW_OP_div, -3},  {DW_OP_mod, 1},
        {DW_OP_shl, -28},  {DW_OP_shra, -2}, {DW_OP_eq, 0},    {DW_OP_shr, INT64_MAX / 2 - 1},
        {DW_OP_ne, 1},     {DW_OP_lt, 1},    {DW_OP_le, 1},    {DW_OP_gt, 0},
        {DW_OP_ge, 0},     {DW_OP_swap, -7}, {DW_OP_over, -7}, {DW_OP_drop, -7},
        {DW_OP_neg, -2},   {DW_OP_not, -3}};
    for (size_t i = 0; i < COUNT_OF(binary); i++)
        assert_int_equal(VALUE_OF(OP(consts, -7), OP(lit2, 0), {.atom = binary[i].atom}),
                         binary[i].of_minus_7_and_2);
    assert_int_equal(VALUE_OF(OP(breg7, 8), OP(deref, 0), OP(plus_uconst, 3)), 80);
    assert_int_equal(VALUE_OF(OP(breg7, 1), OP(deref_size, 1)), 0x11);
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(lit2, 0), OP(lit3, 0), OP(rot, 0), OP(pick, 2)), 3);
    assert_int_equal(VALUE_OF(OP(consts, -4), OP(lit1, 0), OP(bra, 3), OP(lit9, 0), OP(abs, 0)), 4);
    assert_int_equal(VALUE_OF(OP(lit0, 0), OP(bra, 3), OP(lit9, 0), OP(skip, 3), OP(lit1, 0)), 9);
}

TEST(bad_expressions_fail) {
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(skip, -3)), FAILS);
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(skip, -6)), FAILS);
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(skip, -5)), FAILS);
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(plus, 0)), FAILS);
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(lit0, 0), OP(div, 0)), FAILS);
    assert_int_equal(VALUE_OF(OP(lit1, 0), OP(pick, 1)), FAILS);
    assert_int_equal(VALUE_OF(OP(breg7, 9), OP(deref, 0)), FAILS);
    assert_int_equal(VALUE_OF(OP(breg7, -1), OP(deref, 0)), FAILS);
    assert_int_equal(VALUE_OF(OP(breg7, 0), OP(deref_size, 9)), FAILS);
    assert_int_equal(VALUE_OF(OP(breg6, 0)), FAILS);
    assert_int_equal(VALUE_OF(OP(bregx, 900)), FAILS);
    assert_int_equal(VALUE_OF(OP(consts, INT64_MIN), OP(consts, -1), OP(div, 0), OP(not, 0)),
                     INT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arm64_at_every_instruction_on_any_number_of_threads),
        cmocka_unit_test(the_largest_copy_has_another_cure),
        cmocka_unit_test(missing_registers_and_other_processors),
        cmocka_unit_test(expressions_compute),
        cmocka_unit_test(bad_expressions_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
