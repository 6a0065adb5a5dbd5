/* What a cell of profile_location_str holds: text or zstd, either as it is or in hex. */
#pragma once

#include "formats/common/table/cell.h"
#include "model/profile.h"

enum stack_status {
    STACK_READ,
    STACK_BAD_ZSTD,
    STACK_BAD_HEX,
    STACK_TOO_LARGE,
    STACK_TOO_DEEP,
    STACK_DESTROYED, /* as every compressed cell of the export must be */
};

/* A zeroed one is ready. It shares nothing, so each thread may have its own. */
struct stack_decoder {
    struct ZSTD_DCtx_s *zstd;
    struct buffer unescaped, bytes;
};

/* Appends the frames, joined by ';', if they can be read. */
enum stack_status stack_decode(struct stack_decoder *decoder, struct cell cell, struct buffer *out);
void stack_decoder_release(struct stack_decoder *decoder);

/* Describes any status but STACK_READ. */
void stack_explain(enum stack_status status, struct error *error);

/* What a prefix such as "[k] " says about a frame. */
enum frame_kind deepflow_frame_kind(struct span name);
