/* One frame as gdb prints it after its number: "0x4011e0 in main (argc=1) at shop.c:9". */
#pragma once

#include "model/builder.h"

struct gdb_frame {
    uint64_t address;     /* 0 if none is printed */
    struct span function; /* empty if unknown */
    struct span location, library;
};

bool gdb_frame_parse(struct span text, struct gdb_frame *parsed);
struct frame gdb_frame_describe(struct builder *builder, const struct gdb_frame *parsed);
