/* Just enough of protobuf's encoding to walk a message in place. Unpacking a large profile whole
 * with protobuf-c takes several times as long as all the rest of loading. */
#pragma once

#include "base/span.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };
enum wire_status { WIRE_OK, WIRE_CUT, WIRE_INVALID };
enum { WIRE_LONGEST_VARINT = 10 };

/* Were the number and the type neighbours, gcc would test both by one load, which must then wait
 * for the two stores. */
struct wire_field {
    uint32_t number;
    uint64_t value;    /* of a varint; else the length, which is known even if the bytes are cut */
    struct span bytes; /* of the value, for a varint too */
    enum wire_type type;
};

static inline enum wire_status wire_take_varint(struct span *rest, uint64_t *value) {
    if (rest->length && !(rest->data[0] & 0x80)) {
        *value = (uint8_t)rest->data[0];
        *rest = (struct span){rest->data + 1, rest->length - 1};
        return WIRE_OK;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < rest->length; i++) {
        if (i == WIRE_LONGEST_VARINT)
            return WIRE_INVALID;
        const uint8_t byte = (uint8_t)rest->data[i];
        sum |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            *value = sum;
            *rest = (struct span){rest->data + i + 1, rest->length - i - 1};
            return WIRE_OK;
        }
    }
    return WIRE_CUT;
}

/* Leaves `*rest` alone unless the field is whole. */
static inline enum wire_status wire_take_field(struct span *rest, struct wire_field *field) {
    struct span after = *rest;
    uint64_t tag = 0;
    *field = (struct wire_field){0};
    enum wire_status status = wire_take_varint(&after, &tag);
    if (status != WIRE_OK)
        return status;
    if (tag < 8 || tag > UINT32_MAX)
        return WIRE_INVALID;
    field->number = (uint32_t)(tag >> 3);
    field->type = (enum wire_type)(tag & 7);
    const char *start = after.data;
    if (field->type == WIRE_VARINT || field->type == WIRE_BYTES)
        status = wire_take_varint(&after, &field->value);
    else if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32)
        field->value = field->type == WIRE_FIXED64 ? 8 : 4;
    else
        status = WIRE_INVALID;
    if (status != WIRE_OK)
        return status;
    if (field->type == WIRE_VARINT) {
        field->bytes = (struct span){start, (size_t)(after.data - start)};
        *rest = after;
        return WIRE_OK;
    }
    if (field->value > after.length)
        return WIRE_CUT;
    field->bytes = (struct span){after.data, field->value};
    *rest = (struct span){after.data + field->value, after.length - field->value};
    return WIRE_OK;
}
