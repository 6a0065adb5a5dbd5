#include "symbols/disassembly/x86_length.h"

enum { LONGEST_INSTRUCTION = 15 };
enum { VEX_3 = 0xc4, VEX_2 = 0xc5, EVEX = 0x62, ESCAPE = 0x0f, VZEROUPPER = 0x77 };
enum { MAP_0F = 1, MAP_0F38, MAP_0F3A };

static unsigned byte_at(struct span code, size_t at) {
    return at < code.length ? (unsigned char)code.data[at] : 0;
}

static bool is_among(unsigned byte, const char *bytes) {
    return byte && strchr(bytes, (int)byte);
}

/* The ModRM byte, with the SIB byte and the displacement that it calls for. */
static size_t operand_length(struct span code, size_t at) {
    const unsigned mode = byte_at(code, at) >> 6;
    const bool has_sib = mode != 3 && (byte_at(code, at) & 7) == 4;
    const unsigned base = byte_at(code, at + has_sib) & 7;
    const size_t displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    return displacement + (has_sib ? 2 : 1);
}

static size_t length_from_opcode(struct span code, size_t at, unsigned map) {
    const unsigned opcode = byte_at(code, at++);
    const bool has_immediate =
        map == MAP_0F3A || (map == MAP_0F && is_among(opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6"));
    if (map != MAP_0F || opcode != VZEROUPPER)
        at += operand_length(code, at) + has_immediate;
    return at <= code.length && at <= LONGEST_INSTRUCTION ? at : 0;
}

static size_t skip_prefixes(struct span code, const char *prefixes) {
    size_t at = 0;
    while (at < LONGEST_INSTRUCTION && is_among(byte_at(code, at), prefixes))
        at++;
    return at;
}

size_t x86_vector_length(struct span code) {
    const size_t at = skip_prefixes(code, "\x26\x2e\x36\x3e\x64\x65\x67");
    switch (byte_at(code, at)) {
    case VEX_2:
        return length_from_opcode(code, at + 2, MAP_0F);
    case VEX_3:
        return length_from_opcode(code, at + 3, byte_at(code, at + 1) & 0x1f);
    case EVEX:
        return length_from_opcode(code, at + 4, byte_at(code, at + 1) & 7);
    default:
        return 0;
    }
}

size_t x86_escaped_length(struct span code) {
    size_t at = skip_prefixes(code, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3");
    at += (byte_at(code, at) & 0xf0) == 0x40; /* REX */
    if (byte_at(code, at++) != ESCAPE)
        return 0;
    const unsigned map = byte_at(code, at) == 0x38   ? MAP_0F38
                         : byte_at(code, at) == 0x3a ? MAP_0F3A
                                                     : MAP_0F;
    return length_from_opcode(code, at + (map != MAP_0F), map);
}
