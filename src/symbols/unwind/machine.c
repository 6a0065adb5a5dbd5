#include "symbols/unwind/machine.h"

#include "base/memory.h"

#define ORDER(array)                                                                               \
    { array, COUNT_OF(array) }
#define CODE(literal)                                                                              \
    { literal, sizeof(literal) - 1 }
#define NONE NO_REGISTER

/* AX BX CX DX SI DI BP SP IP, the flags, six segments, R8 to R15 */
static const uint8_t x86_64_bits[] = {0,    3,    2,    1,    4, 5, 6,  7,  16, NONE, NONE, NONE,
                                      NONE, NONE, NONE, NONE, 8, 9, 10, 11, 12, 13,   14,   15};
/* R8 to R15, DI SI BP BX DX AX CX SP IP */
static const uint8_t x86_64_signal[] = {8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16};
static const uint8_t x86_32_bits[] = {0, 3, 1, 2, 6, 7, 5, 4, 8};
/* X0 to X30, SP PC, for perf and in a signal's frame alike */
static const uint8_t arm64_order[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                      11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                      22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

static const struct machine x86_64 = {
    .elf_machine = EM_X86_64,
    .word_size = 8,
    .register_count = 17,
    .pc = 16,
    .sp = 7,
    .fp = 6,
    .return_register = 16,
    .bits = ORDER(x86_64_bits),
    .sigreturn_code = CODE("\x48\xc7\xc0\x0f\0\0\0\x0f\x05"), /* mov $15, %rax; syscall */
    .sigreturn_second = 7,
    .signal_offset = 40,
    .signal_order = ORDER(x86_64_signal),
};

static const struct machine x86_32 = {
    .elf_machine = EM_386,
    .word_size = 4,
    .register_count = 9,
    .pc = 8,
    .sp = 4,
    .fp = 5,
    .return_register = 8,
    .bits = ORDER(x86_32_bits),
};

static const struct machine arm64 = {
    .elf_machine = EM_AARCH64,
    .word_size = 8,
    .register_count = 32, /* the tables have no column for the PC */
    .pc = 32,
    .sp = 31,
    .fp = 29,
    .return_register = 30,
    .bits = ORDER(arm64_order),
    .sigreturn_code = CODE("\x68\x11\x80\xd2\x01\0\0\xd4"), /* mov x8, #139; svc #0 */
    .sigreturn_second = 4,
    .signal_offset = 312,
    .signal_order = ORDER(arm64_order),
};

#define X86_64_MASK UINT64_C(0xff0fff)
#define ARM64_MASK UINT64_C(0x1ffffffff)
#define ARM64_VECTOR_LENGTH_BIT (UINT64_C(1) << 46)

const struct machine *machine_find(struct span architecture, uint64_t register_mask,
                                   bool is_32_bit) {
    const bool is_unsaid = !architecture.length;
    if (span_is(architecture, "x86_64") || (is_unsaid && register_mask == X86_64_MASK))
        return is_32_bit ? &x86_32 : &x86_64;
    if (span_starts_with(architecture, "i") && span_ends_with(architecture, "86"))
        return &x86_32;
    if (span_is(architecture, "aarch64") || span_is(architecture, "arm64") ||
        (is_unsaid && (register_mask & ~ARM64_VECTOR_LENGTH_BIT) == ARM64_MASK))
        return is_32_bit ? NULL : &arm64;
    return NULL;
}

struct rule machine_stub_rule(const struct machine *machine, unsigned pushed_words) {
    const int64_t word = machine->word_size;
    struct rule rule = {.kind = RULE_CALL,
                        .return_register = machine->return_register,
                        .cfa = {.base = machine->sp, .offset = pushed_words * word}};
    if (!machine_has_link_register(machine)) {
        rule.cfa.offset += word;
        rule_add_saved(&rule, machine->return_register, -word);
    }
    return rule;
}

struct rule machine_frame_pointer_rule(const struct machine *machine) {
    const int64_t word = machine->word_size;
    struct rule rule = {.kind = RULE_GUESS,
                        .return_register = machine->return_register,
                        .cfa = {.base = machine->fp, .offset = 2 * word}};
    rule_add_saved(&rule, machine->fp, -2 * word);
    rule_add_saved(&rule, machine->return_register, -word);
    return rule;
}

struct rule machine_signal_rule(const struct machine *machine) {
    struct rule rule = {.kind = RULE_SIGNAL,
                        .return_register = machine->pc,
                        .cfa = {.base = machine->sp, .offset = machine->signal_offset}};
    for (size_t i = 0; i < machine->signal_order.count; i++)
        rule_add_saved(&rule, machine->signal_order.numbers[i], (int64_t)(i * machine->word_size));
    return rule;
}
