/* One frame as perf prints it: "117a hash+0x11 (/usr/bin/work)". */
#pragma once

#include "model/builder.h"

struct perf_frame {
    uint64_t address;
    struct span symbol; /* empty if unknown */
    struct span binary; /* empty if unknown */
    bool has_symbol_field, has_binary_field;
    bool is_inlined;
};

/* Only the address is required. */
bool perf_frame_parse(struct span text, struct perf_frame *parsed);
/* The same for what follows the address. */
struct perf_frame perf_frame_parse_names(struct span text);
struct frame perf_frame_describe(struct builder *builder, const struct perf_frame *parsed);
/* The same without adding anything: false if the profile lacks its name or its binary. */
bool perf_frame_recognise(const struct profile *profile, const struct perf_frame *parsed,
                          struct frame *frame);

/* Perf marks a frame "(inlined)" in place of naming its binary, and also marks functions that
 * merely have an alias. Only a frame at its caller's address is inlined, and it is in the caller's
 * binary. `frames` are leaf first. */
void perf_frames_settle_inlining(struct builder *builder, id_vector *frames);

/* Whether the binary stands for generated code. */
bool perf_binary_is_jit(struct span path);
