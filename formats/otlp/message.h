/* Fields of protobuf messages that are at hand. A message that is not well formed reads as if it
 * ended at the fault, and sets the flag. */
#pragma once

#include "base/vector.h"
#include "formats/common/wire.h"

typedef VECTOR(uint64_t) number_vector;
typedef VECTOR(struct span) message_vector;

struct faults {
    bool is_malformed;
};

/* Takes fields off `*rest` up to the next of that number, which must hold bytes. 0 is none. */
bool message_next(struct faults *faults, struct span *rest, uint32_t number, struct span *bytes);
/* The last such field; empty if there is none. */
struct span message_part(struct faults *faults, struct span message, uint32_t number);
/* Appends them all. */
void message_parts(struct faults *faults, struct span message, uint32_t number,
                   message_vector *parts);

/* A varint or a fixed64; false if it is absent. */
bool message_find_number(struct faults *faults, struct span message, uint32_t number,
                         uint64_t *value);
/* 0 if it is absent. */
uint64_t message_number(struct faults *faults, struct span message, uint32_t number);
/* Replaces `numbers` with a repeated field, packed or not. */
void message_numbers(struct faults *faults, struct span message, uint32_t number,
                     enum wire_type packed_as, number_vector *numbers);

/* A bit for each field number below 32 that is there with that type; bit 0 for any other number. */
uint32_t message_fields(struct faults *faults, struct span message, enum wire_type type);
