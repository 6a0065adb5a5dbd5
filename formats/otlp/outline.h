/* A request that has streamed past. Its samples come before the tables that they refer to, and
 * before what tells the schema, so they wait in a spool. Only the rest is held, as protobuf. */
#pragma once

#include "formats/common/spool.h"
#include "formats/otlp/schema.h"

enum { LIMIT_OTLP_OUTLINE_BYTES = 1 << 30 };

/* A zeroed one is empty. */
struct otlp_outline {
    struct buffer bytes;
    struct spool samples;
    number_vector sample_counts; /* by profile */
};

void otlp_outline_add_varint(struct otlp_outline *outline, uint64_t value);
/* Begins a message in that field. Returns where its fields start, for closing it. */
size_t otlp_outline_open(struct otlp_outline *outline, uint32_t field, bool is_profile);
void otlp_outline_close(struct otlp_outline *outline, size_t start);
/* Closes a message and takes it out again. Its fields last until more are added. */
struct span otlp_outline_take_back(struct otlp_outline *outline, size_t start);
/* To the profile that was opened last. */
void otlp_outline_add_sample(struct otlp_outline *outline, struct span sample);
/* False, with an error, if so many more bytes would pass the limit. */
bool otlp_outline_check_room(const struct otlp_outline *outline, uint64_t more,
                             struct error *error);
/* Leaves it empty. */
void otlp_outline_release(struct otlp_outline *outline);
