/* Method names from an ArkCompiler .abc module. Safe on any bytes. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Borrows the bytes. */
struct abc {
    struct span bytes;
    uint32_t checksum; /* as its header has it */
    uint32_t header_size;
    struct span regions;
};

/* Reads the header, without looking at the checksum. */
bool abc_parse(struct abc *abc, struct span bytes, struct error *error);
/* Whether its contents give the checksum in its header. */
bool abc_verify(const struct abc *abc, struct error *error);

/* Appends a name such as "Lshop/Cart::total". False, appending nothing, if no method is there. */
bool abc_add_method_name(const struct abc *abc, uint64_t offset, struct buffer *out);
