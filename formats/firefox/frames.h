/* From the rows of a frame table to frames. */
#pragma once

#include "formats/firefox/document.h"
#include "model/builder.h"

/* The columns that describe frames. Release it before the tables that it was opened on. */
struct frame_source {
    const struct document *document;
    const struct meta *meta;
    struct builder *builder;
    struct error *error;

    const id_vector *strings;
    const library_vector *libraries;
    const index_vector *source_names;
    index_vector frames[FIELD_COUNT], funcs[FIELD_COUNT], resource_libraries;
    size_t count; /* of frames */
    bool is_raw;

    id_vector mappings; /* by library; 0 until it is needed */
    struct buffer text;
};

struct described_frame {
    uint32_t as_leaf, as_caller;
    uint32_t category; /* the profile's string, or 0 */
};

/* Takes the columns of `code`. The fields before `frames` must be set. */
void frame_source_open(struct frame_source *source, const struct code_tables *code);
bool frame_source_describe(struct frame_source *source, size_t row, struct described_frame *frame);
void frame_source_release(struct frame_source *source);
