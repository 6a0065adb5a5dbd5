#include "symbols/disassembly/decoder.h"

#include "base/memory.h"
#include "base/system/dynamic_library.h"
#include "symbols/disassembly/att_syntax.h"
#include "symbols/disassembly/x86_length.h"
#include "symbols/disassembly/x86_masks.h"

#include <capstone.h>
#include <elf.h>
#include <inttypes.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(number) TEXT_OF(number)

enum { ARM64_INSTRUCTION_BYTES = 4, MNEMONIC_COLUMNS = 6 };

// clang-format off
#define CAPSTONE_FUNCTIONS(X) \
    X(cs_close) X(cs_disasm_iter) X(cs_free) X(cs_insn_name) X(cs_malloc) X(cs_open) X(cs_option)
// clang-format on

struct capstone {
    CAPSTONE_FUNCTIONS(DYNAMIC_MEMBER)
};

#define CAPSTONE_SYMBOL(function) DYNAMIC_SYMBOL(struct capstone, function),
static const struct dynamic_symbol symbols[] = {CAPSTONE_FUNCTIONS(CAPSTONE_SYMBOL)};

/* The layout of an instruction differs between versions, so only the header's will do. */
static const struct dynamic_library libcapstone = {"libcapstone.so." VERSION_TEXT(CS_API_MAJOR),
                                                   "libcapstone" VERSION_TEXT(CS_API_MAJOR),
                                                   symbols, COUNT_OF(symbols)};

struct decoder {
    struct capstone api;
    csh handle;
    cs_insn *instruction;
    bool is_x86;
};

struct decoder *decoder_new(unsigned machine, struct error *error) {
    struct decoder decoder = {.is_x86 = machine == EM_X86_64};
    if (!decoder.is_x86 && machine != EM_AARCH64) {
        error_format(error, "only x86-64 and arm64 code can be disassembled");
        return NULL;
    }
    if (!dynamic_library_load(&libcapstone, &decoder.api, error))
        return NULL;
    if (decoder.api.cs_open(decoder.is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64,
                            decoder.is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN,
                            &decoder.handle) != CS_ERR_OK) {
        error_format(error, "%s was built without this processor", libcapstone.soname);
        return NULL;
    }
    if (decoder.is_x86)
        decoder.api.cs_option(decoder.handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    decoder.instruction = decoder.api.cs_malloc(decoder.handle);
    if (!decoder.instruction)
        memory_exhausted();
    return memcpy(allocate(1, sizeof decoder), &decoder, sizeof decoder);
}

void decoder_free(struct decoder *decoder) {
    if (!decoder)
        return;
    decoder->api.cs_free(decoder->instruction, 1);
    decoder->api.cs_close(&decoder->handle);
    free(decoder);
}

/* 0 unless the whole text is a number. */
static uint64_t read_number(struct span text) {
    const bool is_negative = span_take_prefix(&text, "-");
    const unsigned base = span_take_prefix(&text, "0x") ? 16 : 10;
    uint64_t value = 0;
    if (!span_take_unsigned(&text, base, &value) || text.length)
        return 0;
    return is_negative ? -value : value;
}

static struct span last_word(struct span text) {
    const size_t space = span_find_last(text, ' ');
    return span_from(text, space == SPAN_NOT_FOUND ? 0 : space + 1);
}

static enum flow x86_flow(struct span name) {
    if (span_is(name, "call"))
        return FLOW_CALL;
    if (span_is(name, "syscall"))
        return FLOW_SYSTEM_CALL;
    return span_starts_with(name, "j") || span_starts_with(name, "loop") || span_is(name, "xbegin")
               ? FLOW_JUMP
               : FLOW_ONWARD;
}

static uint64_t x86_datum(const cs_insn *instruction) {
    const struct span operands = span_of(instruction->op_str);
    const size_t end = span_find_text(operands, "(%rip)");
    if (end == SPAN_NOT_FOUND)
        return 0;
    struct span displacement = last_word(span_head(operands, end));
    span_take_prefix(&displacement, "*");
    return instruction->address + instruction->size + read_number(displacement);
}

static struct decoded describe_x86(const struct decoder *decoder, struct buffer *text) {
    const cs_insn *instruction = decoder->instruction;
    const char *name = decoder->api.cs_insn_name(decoder->handle, instruction->id);
    const struct span stem = span_of(name ? name : "");
    struct decoded decoded = {instruction->size, x86_flow(stem), .datum = x86_datum(instruction)};
    if (decoded.flow != FLOW_ONWARD)
        decoded.target = read_number(span_of(instruction->op_str));
    const size_t start = text->length;
    att_syntax_add(text,
                   (struct att_instruction){{(const char *)instruction->bytes, instruction->size},
                                            span_of(instruction->mnemonic),
                                            stem,
                                            span_of(decoded.target ? "" : instruction->op_str)});
    if (decoded.target)
        buffer_printf(text, "%*s %" PRIx64, MAX(MNEMONIC_COLUMNS - (int)(text->length - start), 0),
                      "", decoded.target);
    return decoded;
}

static enum flow arm64_flow(struct span name) {
    if (span_is(name, "bl") || span_starts_with(name, "blr"))
        return FLOW_CALL;
    if (span_is(name, "svc"))
        return FLOW_SYSTEM_CALL;
    return span_is(name, "b") || span_is(name, "br") || span_starts_with(name, "b.") ||
                   span_is(name, "cbz") || span_is(name, "cbnz") || span_is(name, "tbz") ||
                   span_is(name, "tbnz")
               ? FLOW_JUMP
               : FLOW_ONWARD;
}

static struct decoded describe_arm64(const cs_insn *instruction, struct buffer *text) {
    const struct span name = span_of(instruction->mnemonic);
    struct span operands = span_of(instruction->op_str);
    struct span last = last_word(operands);
    struct decoded decoded = {instruction->size, arm64_flow(name), 0, 0};
    if ((decoded.flow == FLOW_JUMP || decoded.flow == FLOW_CALL) && span_take_prefix(&last, "#"))
        decoded.target = read_number(last);
    if (decoded.target)
        operands.length -= last.length + 1;
    buffer_printf(text, "%-*s%s%.*s", *instruction->op_str ? MNEMONIC_COLUMNS : 0, name.data,
                  *instruction->op_str ? " " : "", (int)operands.length, operands.data);
    if (decoded.target)
        buffer_printf(text, "%" PRIx64, decoded.target);
    return decoded;
}

/* As an assembler would take them back. */
static struct decoded describe_unknown(bool is_x86, struct span bytes, struct buffer *text) {
    const unsigned char *byte = (const unsigned char *)bytes.data;
    const bool is_word = !is_x86 && bytes.length == ARM64_INSTRUCTION_BYTES;
    if (is_word)
        buffer_printf(text, ".inst  0x%02x%02x%02x%02x", byte[3], byte[2], byte[1], byte[0]);
    for (size_t i = 0; !is_word && i < bytes.length; i++)
        buffer_printf(text, "%s0x%02x", i ? "," : ".byte  ", byte[i]);
    return (struct decoded){(uint32_t)bytes.length, FLOW_UNKNOWN, 0, 0};
}

struct decoded decoder_take(struct decoder *decoder, struct span code, uint64_t address,
                            struct buffer *text) {
    const uint8_t *bytes = (const uint8_t *)code.data;
    size_t left = code.length;
    const bool is_known =
        decoder->api.cs_disasm_iter(decoder->handle, &bytes, &left, &address, decoder->instruction);
    if (!decoder->is_x86)
        return is_known ? describe_arm64(decoder->instruction, text)
                        : describe_unknown(false, span_head(code, ARM64_INSTRUCTION_BYTES), text);
    const size_t length = x86_vector_length(code);
    if (is_known && (!length || length == decoder->instruction->size))
        return describe_x86(decoder, text);
    if (length && x86_masks_add_text(span_head(code, length), text))
        return (struct decoded){(uint32_t)length, FLOW_ONWARD, 0, 0};
    return describe_unknown(
        true, span_head(code, length ? length : MAX(x86_escaped_length(code), 1)), text);
}
