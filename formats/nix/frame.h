/* The text of one frame of Nix's evaluation profiler: [ORIGIN:LINE[:COLUMN]][:NAME]. */
#pragma once

#include "model/builder.h"

struct nix_frame {
    struct span origin; /* empty without a position */
    int32_t line, column;
    struct span name; /* as printed; empty for an anonymous function */
};

/* False if Nix prints no such frame. */
bool nix_frame_parse(struct span text, struct nix_frame *frame);

/* A function under its own name, at its call site; an anonymous one is named by that position.
 * Text that does not parse is a plain name. */
uint32_t nix_frame_add(struct builder *builder, struct span text);

/* The derivation that a frame of kind FRAME_DERIVATION instantiates. */
struct span nix_frame_derivation(const struct profile *profile, const struct frame *frame);
