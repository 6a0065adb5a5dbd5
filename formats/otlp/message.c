#include "formats/otlp/message.h"

#include <endian.h>

static bool take_field(struct faults *faults, struct span *rest, struct wire_field *field) {
    if (!rest->length)
        return false;
    const bool ok = wire_take_field(rest, field) == WIRE_OK;
    faults->is_malformed |= !ok;
    return ok;
}

bool message_next(struct faults *faults, struct span *rest, uint32_t number, struct span *bytes) {
    for (struct wire_field field; take_field(faults, rest, &field);) {
        if (field.number != number)
            continue;
        faults->is_malformed |= field.type != WIRE_BYTES;
        *bytes = field.bytes;
        return field.type == WIRE_BYTES;
    }
    return false;
}

struct span message_part(struct faults *faults, struct span message, uint32_t number) {
    struct span last = SPAN("");
    for (struct span part; message_next(faults, &message, number, &part);)
        last = part;
    return last;
}

void message_parts(struct faults *faults, struct span message, uint32_t number,
                   message_vector *parts) {
    for (struct span part; message_next(faults, &message, number, &part);)
        VECTOR_PUSH(*parts, part);
}

static bool take_number(struct span *rest, enum wire_type type, uint64_t *value) {
    if (type == WIRE_VARINT)
        return wire_take_varint(rest, value) == WIRE_OK;
    if (type != WIRE_FIXED64 || rest->length < sizeof *value)
        return false;
    memcpy(value, rest->data, sizeof *value);
    *value = le64toh(*value);
    *rest = span_from(*rest, sizeof *value);
    return true;
}

bool message_find_number(struct faults *faults, struct span message, uint32_t number,
                         uint64_t *value) {
    bool is_there = false;
    for (struct wire_field field; take_field(faults, &message, &field);) {
        if (field.number != number)
            continue;
        is_there = take_number(&field.bytes, field.type, value);
        faults->is_malformed |= !is_there;
    }
    return is_there;
}

uint64_t message_number(struct faults *faults, struct span message, uint32_t number) {
    uint64_t value = 0;
    message_find_number(faults, message, number, &value);
    return value;
}

void message_numbers(struct faults *faults, struct span message, uint32_t number,
                     enum wire_type packed_as, number_vector *numbers) {
    numbers->count = 0;
    for (struct wire_field field; take_field(faults, &message, &field);) {
        if (field.number != number)
            continue;
        const enum wire_type type = field.type == WIRE_BYTES ? packed_as : field.type;
        for (uint64_t value = 0; field.bytes.length && take_number(&field.bytes, type, &value);)
            VECTOR_PUSH(*numbers, value);
        faults->is_malformed |= field.bytes.length > 0;
    }
}

uint32_t message_fields(struct faults *faults, struct span message, enum wire_type type) {
    uint32_t fields = 0;
    for (struct wire_field field; take_field(faults, &message, &field);)
        fields |= field.type != type ? 0 : field.number < 32 ? 1U << field.number : 1;
    return fields;
}
