/* The names of a profile's functions as users read and match them. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

/* Start with {.profile, .raw}. */
struct names {
    const struct profile *profile;
    bool raw;
    struct intern_table demangled;
    id_vector demangled_plus_two; /* by string: 0 untried, 1 not mangled */
};

/* The string that a frame's name comes from; 0 if it has none. */
uint32_t names_symbol(const struct names *names, const struct frame *frame);
/* That string, demangled unless names are raw. Valid until the names are released. */
struct span names_text(struct names *names, uint32_t symbol);
void names_release(struct names *names);
