/* A frame as Valgrind's tools print it: "0x1092BD: make_memo (tally.c:14)". */
#pragma once

#include "model/builder.h"

/* Other text is taken whole as a name. */
uint32_t valgrind_frame_add(struct builder *builder, struct span text);
