#include "symbols/disassembly/att_syntax.h"

#include "base/memory.h"

#include <inttypes.h>

enum { MNEMONIC_COLUMNS = 6, MOST_OPERANDS = 6 };

struct operands {
    struct span items[MOST_OPERANDS];
    size_t count;
};

static bool is_one_of(struct span word, const char *words) {
    for (struct span rest = span_of(words); rest.length;)
        if (span_equals(span_take_word(&rest), word))
            return word.length > 0;
    return false;
}

static struct operands split_operands(struct span text) {
    struct operands operands = {0};
    bool is_inside = false;
    size_t start = 0;
    for (size_t at = 0; text.length && at <= text.length; at++) {
        if (at < text.length && (text.data[at] == '(' || text.data[at] == ')'))
            is_inside = text.data[at] == '(';
        const bool may_split = !is_inside && operands.count + 1 < MOST_OPERANDS;
        if (at == text.length || (text.data[at] == ',' && may_split)) {
            operands.items[operands.count++] = span_trim(span_from(span_head(text, at), start));
            start = at + 1;
        }
    }
    return operands;
}

static bool is_general_register(struct span operand) {
    return span_take_prefix(&operand, "%") && span_find(operand, ':') == SPAN_NOT_FOUND &&
           span_find_text(operand, "mm") == SPAN_NOT_FOUND && !span_starts_with(operand, "st");
}

static bool is_shift(struct span stem) {
    return is_one_of(stem, "shl shr sal sar rol ror rcl rcr");
}

/* objdump writes a suffix only where nothing else gives the size. */
static bool is_size_evident(struct span stem, char suffix, const struct operands *operands) {
    if (is_one_of(stem, "call jmp ret push pop leave"))
        return suffix == 'q';
    if (span_is(stem, "crc32"))
        return false;
    for (size_t i = is_shift(stem) ? operands->count - 1 : 0; i < operands->count; i++)
        if (is_general_register(operands->items[i]))
            return true;
    return false;
}

static unsigned bits_of(char suffix) {
    return suffix == 'b' ? 8 : suffix == 'w' ? 16 : suffix == 'l' ? 32 : suffix == 'q' ? 64 : 0;
}

/* In hex; a negative immediate of known size as its bits. False if there is no number. */
static bool add_number(struct buffer *out, struct span *rest, unsigned bits) {
    struct span digits = *rest;
    const bool is_negative = span_take_prefix(&digits, "-");
    const unsigned base = span_take_prefix(&digits, "0x") ? 16 : 10;
    uint64_t value = 0;
    if (!span_take_unsigned(&digits, base, &value))
        return false;
    if (is_negative && bits)
        value = -value & UINT64_MAX >> (64 - bits);
    buffer_printf(out, "%s0x%" PRIx64, is_negative && !bits ? "-" : "", value);
    *rest = digits;
    return true;
}

/* Capstone 4 takes the index of some AVX-512 instructions for a vector register. */
static struct span correct_index(struct span name) {
    static const char *const general[] = {"%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp",
                                          "%rsi", "%rdi", "%r8",  "%r9",  "%r10", "%r11",
                                          "%r12", "%r13", "%r14", "%r15"};
    struct span rest = span_from(name, strlen("%x"));
    uint64_t number = 0;
    return span_take_prefix(&rest, "mm") && span_take_unsigned(&rest, 10, &number)
               ? span_of(general[number % COUNT_OF(general)])
               : name;
}

/* What follows the displacement: (base,index,scale), with the scale always written. */
static void add_registers(struct buffer *out, struct span *rest, bool has_vector_index) {
    struct span inside = span_take_until(rest, ')');
    size_t count = 0;
    for (; inside.length; count++) {
        const struct span name = span_trim(span_take_until(&inside, ','));
        buffer_add_text(out, count ? "," : "");
        buffer_add(out, count == 1 && !has_vector_index ? correct_index(name) : name);
    }
    buffer_add_text(out, count == 2 ? ",1)" : ")");
}

/* Capstone leaves out a displacement of 0, which these addresses and padding have. */
static bool has_displacement(const struct att_instruction *instruction, struct span registers) {
    const size_t nop = span_find_text(instruction->bytes, "\x0f\x1f");
    if (span_is(instruction->stem, "nop") && nop != SPAN_NOT_FOUND &&
        nop + 2 < instruction->bytes.length)
        return (unsigned char)instruction->bytes.data[nop + 2] >> 6 != 0;
    return span_starts_with(registers, "(,") || span_starts_with(registers, "(%rip") ||
           span_starts_with(registers, "(%rbp") || span_starts_with(registers, "(%r13");
}

static void add_operand(struct buffer *out, const struct att_instruction *instruction,
                        struct span operand, unsigned bits) {
    const size_t colon = span_find(operand, ':');
    const bool is_immediate = span_starts_with(operand, "$");
    const size_t lead =
        colon != SPAN_NOT_FOUND ? colon + 1 : is_immediate || span_starts_with(operand, "*");
    buffer_add(out, span_is(instruction->stem, "nop") ? SPAN("") : span_head(operand, lead));
    operand = span_from(operand, lead);
    if (!add_number(out, &operand, is_immediate ? bits : 0) && span_starts_with(operand, "(") &&
        has_displacement(instruction, operand))
        buffer_add_text(out, "0x0");
    if (span_starts_with(operand, "("))
        add_registers(out, &operand,
                      span_find_text(instruction->stem, "gather") != SPAN_NOT_FOUND ||
                          span_find_text(instruction->stem, "scatter") != SPAN_NOT_FOUND);
    while (operand.length)
        buffer_add(out, span_take_word(&operand));
}

static void add_lost_prefixes(struct buffer *out, const struct att_instruction *instruction) {
    struct span bytes = instruction->bytes;
    if (is_one_of(instruction->stem, "jmp call") && span_starts_with(instruction->operands, "*") &&
        span_starts_with(bytes, "\x3e"))
        buffer_add_text(out, "notrack ");
    if (span_is(bytes, "\xf3\xc3"))
        buffer_add_text(out, "repz ");
    if (!span_is(instruction->stem, "nop"))
        return;
    while (span_take_prefix(&bytes, "\x66") && span_starts_with(bytes, "\x66"))
        buffer_add_text(out, "data16 ");
    if (span_starts_with(bytes, "\x2e"))
        buffer_add_text(out, "cs ");
}

static bool has_wide_register(const struct operands *operands) {
    for (size_t i = 0; i < operands->count; i++)
        if (is_general_register(operands->items[i]) && span_starts_with(operands->items[i], "%r") &&
            !span_ends_with(operands->items[i], "d"))
            return true;
    return false;
}

static char suffix_of(const struct att_instruction *instruction) {
    const size_t space = span_find_last(instruction->mnemonic, ' ');
    struct span name = span_from(instruction->mnemonic, space == SPAN_NOT_FOUND ? 0 : space + 1);
    if (name.length != instruction->stem.length + 1 ||
        !span_equals(span_head(name, instruction->stem.length), instruction->stem))
        return '\0';
    return name.data[instruction->stem.length];
}

void att_syntax_add(struct buffer *out, struct att_instruction instruction) {
    if (span_is(instruction.bytes, "\x66\x90")) {
        buffer_add_text(out, "xchg   %ax,%ax");
        return;
    }
    if (is_shift(instruction.stem) && !span_ends_with(instruction.bytes, "\x01"))
        span_take_prefix(&instruction.operands, "$1, ");
    const struct operands operands = split_operands(instruction.operands);
    const char suffix = suffix_of(&instruction);
    const size_t start = out->length;
    struct span mnemonic = instruction.mnemonic;
    if (bits_of(suffix) && is_size_evident(instruction.stem, suffix, &operands))
        mnemonic.length--;
    if (span_is(mnemonic, "movd") && has_wide_register(&operands))
        mnemonic = SPAN("movq");
    add_lost_prefixes(out, &instruction);
    buffer_add(out, mnemonic);
    if (operands.count)
        buffer_printf(out, "%*s", MAX(MNEMONIC_COLUMNS - (int)(out->length - start), 0), "");
    for (size_t i = 0; i < operands.count; i++) {
        buffer_add_byte(out, i ? ',' : ' ');
        const bool is_top = operands.count > 1 && span_is(operands.items[i], "%st(0)");
        add_operand(out, &instruction, is_top ? SPAN("%st") : operands.items[i], bits_of(suffix));
    }
}
