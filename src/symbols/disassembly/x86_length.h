/* The length of x86-64 instructions that are too new for the disassembler. Passing over them whole
 * keeps the instructions after them right. */
#pragma once

#include "base/span.h"

/* Of an instruction with a VEX or EVEX prefix, as AVX and AVX-512 have; else 0. */
size_t x86_vector_length(struct span code);
/* Of one in the 0F opcode maps, where all that was added lately has a ModRM byte; else 0. */
size_t x86_escaped_length(struct span code);
