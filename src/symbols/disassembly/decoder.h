/* Machine code as text, one instruction at a time, by Capstone. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum flow {
    FLOW_ONWARD,
    FLOW_JUMP,
    FLOW_CALL,
    FLOW_SYSTEM_CALL,
    FLOW_UNKNOWN, /* the bytes were not understood */
};

struct decoded {
    uint32_t size;
    enum flow flow;
    uint64_t target; /* of a direct jump or call, with which the text ends; else 0 */
    uint64_t datum;  /* the address that an operand gives relative to the instruction; else 0 */
};

/* For an ELF machine, such as EM_X86_64. NULL on failure. One thread may use it at a time. */
struct decoder *decoder_new(unsigned machine, struct error *error);
void decoder_free(struct decoder *decoder);

/* Appends the text of the first instruction of `code`, which is not empty. It takes at least one
 * byte, and never more than there are. */
struct decoded decoder_take(struct decoder *decoder, struct span code, uint64_t address,
                            struct buffer *text);
