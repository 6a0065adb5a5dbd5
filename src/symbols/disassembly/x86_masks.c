#include "symbols/disassembly/x86_masks.h"

#include <inttypes.h>

enum { VEX_3 = 0xc4, VEX_2 = 0xc5, EVEX = 0x62, LONGEST_INSTRUCTION = 15 };
enum { PREFIX_NONE, PREFIX_66, PREFIX_F3, PREFIX_F2 };

/* The fields of a VEX or EVEX prefix, with register numbers made whole. */
struct fields {
    const uint8_t *modrm;
    unsigned opcode; /* with its map in the byte above */
    unsigned prefix, w, size_code, mask;
    unsigned reg, rm, second, high_index;
    bool is_evex, is_memory, is_zeroing, is_broadcast;
};

static struct fields read_fields(const uint8_t *bytes) {
    const bool is_short = bytes[0] == VEX_2;
    const bool is_evex = bytes[0] == EVEX;
    const unsigned inverted = ~bytes[1] & (is_short ? 0x80U : 0xf0U);
    const unsigned middle = bytes[is_short ? 1 : 2];
    const unsigned last = is_evex ? bytes[3] : 8;
    const uint8_t *modrm = bytes + (is_short ? 3 : is_evex ? 5 : 4);
    return (struct fields){.modrm = modrm,
                           .opcode = (is_short ? 1U : bytes[1] & 0xfU) << 8 | modrm[-1],
                           .prefix = middle & 3,
                           .w = !is_short && middle >> 7,
                           .size_code = last >> 5 & 3,
                           .mask = last & 7,
                           .reg = (*modrm >> 3 & 7U) | (inverted >> 7) << 3 |
                                  (is_evex ? inverted & 16 : 0),
                           .rm = (*modrm & 7U) | (inverted >> 5 & 1) << 3,
                           .second = (~middle >> 3 & 15) | (~last & 8) << 1,
                           .high_index = inverted >> 6 & 1,
                           .is_evex = is_evex,
                           .is_memory = *modrm >> 6 != 3,
                           .is_zeroing = last >> 7,
                           .is_broadcast = last >> 4 & 1};
}

static void add_general(struct buffer *out, unsigned number, bool is_wide) {
    static const char *const names[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    if (number < 8)
        buffer_printf(out, "%%%c%s", is_wide ? 'r' : 'e', names[number]);
    else
        buffer_printf(out, "%%r%u%s", number, is_wide ? "" : "d");
}

/* EVEX counts a displacement of one byte in whole vectors. */
static void add_memory(struct buffer *out, const struct fields *fields) {
    const unsigned mode = *fields->modrm >> 6;
    const bool has_sib = (fields->rm & 7) == 4;
    const unsigned base = has_sib ? (fields->modrm[1] & 7U) | (fields->rm & 8) : fields->rm;
    const unsigned index = has_sib ? (fields->modrm[1] >> 3 & 7U) | fields->high_index << 3 : 4;
    const bool has_base = mode || (base & 7) != 5;
    const uint8_t *at = fields->modrm + 1 + has_sib;
    const int64_t displacement = mode == 1
                                     ? (int64_t)(int8_t)*at * (16 << fields->size_code)
                                     : (int32_t)(at[0] | (uint32_t)at[1] << 8 |
                                                 (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24);
    if (mode || !has_base)
        buffer_printf(out, "%s0x%" PRIx64, displacement < 0 ? "-" : "",
                      (uint64_t)(displacement < 0 ? -displacement : displacement));
    buffer_add_text(out, has_base || has_sib ? "(" : "(%rip");
    if (has_base)
        add_general(out, base, true);
    if (index != 4) {
        buffer_add_byte(out, ',');
        add_general(out, index, true);
        buffer_printf(out, ",%u", 1U << (fields->modrm[1] >> 6));
    }
    buffer_add_byte(out, ')');
}

static bool add_mask_operation(struct buffer *out, const struct fields *fields) {
    const unsigned rm = fields->rm;
    if (fields->is_memory || fields->prefix == PREFIX_F3)
        return false;
    if (fields->opcode == 0x198 || fields->opcode == 0x199) {
        buffer_printf(out, "k%stest%c %%k%u,%%k%u", fields->opcode & 1 ? "" : "or",
                      (fields->w ? "qd" : "wb")[fields->prefix & 1], rm, fields->reg);
        return true;
    }
    if ((fields->opcode != 0x192 && fields->opcode != 0x193) || fields->prefix != PREFIX_F2)
        return false;
    buffer_printf(out, "kmov%c  ", fields->w ? 'q' : 'd');
    if (fields->opcode == 0x193)
        buffer_printf(out, "%%k%u,", rm);
    add_general(out, fields->opcode == 0x193 ? fields->reg : rm, fields->w);
    if (fields->opcode == 0x192)
        buffer_printf(out, ",%%k%u", fields->reg);
    return true;
}

static bool add_vector_name(struct buffer *out, const struct fields *fields, unsigned immediate) {
    static const char *const tests[] = {"eq", "lt", "le", "false", "neq", "nlt", "nle", "true"};
    const unsigned opcode = fields->opcode;
    const bool is_test = opcode == 0x226 || opcode == 0x227;
    if (fields->prefix != PREFIX_66 && !(is_test && fields->prefix == PREFIX_F3))
        return false;
    if (is_test)
        buffer_printf(out, "vptest%sm%c ", fields->prefix == PREFIX_F3 ? "n" : "",
                      (opcode & 1 ? "dq" : "bw")[fields->w]);
    else if (opcode >= 0x174 && opcode <= 0x176)
        buffer_printf(out, "vpcmpeq%c ", "bwd"[opcode - 0x174]);
    else if ((opcode | 0x21) == 0x33f)
        buffer_printf(out, "vpcmp%s%s%c ", tests[immediate & 7], opcode & 1 ? "" : "u",
                      (opcode & 0x20 ? "bw" : "dq")[fields->w]);
    else if (opcode == 0x325)
        buffer_printf(out, "vpternlog%c $0x%x,", "dq"[fields->w], immediate);
    else
        return false;
    return true;
}

bool x86_masks_add_text(struct span bytes, struct buffer *out) {
    uint8_t padded[LONGEST_INSTRUCTION] = {0};
    memcpy(padded, bytes.data, bytes.length < sizeof padded ? bytes.length : sizeof padded);
    if (padded[0] != VEX_2 && padded[0] != VEX_3 && padded[0] != EVEX)
        return false;
    const struct fields fields = read_fields(padded);
    if (!fields.is_evex)
        return add_mask_operation(out, &fields);
    if (fields.is_broadcast || fields.size_code > 2 ||
        !add_vector_name(out, &fields, (uint8_t)bytes.data[bytes.length - 1]))
        return false;
    const char size = "xyz"[fields.size_code];
    if (fields.is_memory)
        add_memory(out, &fields);
    else
        buffer_printf(out, "%%%cmm%u", size, fields.rm | fields.high_index << 4);
    buffer_printf(out, ",%%%cmm%u,", size, fields.second);
    if (fields.opcode == 0x325)
        buffer_printf(out, "%%%cmm%u", size, fields.reg);
    else
        buffer_printf(out, "%%k%u", fields.reg);
    if (fields.mask)
        buffer_printf(out, "{%%k%u}%s", fields.mask, fields.is_zeroing ? "{z}" : "");
    return true;
}
