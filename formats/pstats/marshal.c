#include "formats/pstats/marshal.h"

#include <math.h>

enum { REMEMBER = 0x80, DIGIT_BITS = 15, MOST_DIGITS = 5 };

static bool take_bytes(struct marshal *marshal, size_t length, struct span *bytes) {
    struct input *input = marshal->reader->input;
    if (length > LIMIT_RECORD_BYTES)
        return error_set(marshal->reader->error, "a text is longer than the limit of %d MiB",
                         LIMIT_RECORD_BYTES >> 20);
    if (!input_need(input, length))
        return error_set(marshal->reader->error, "it ends inside a value: the file is cut short");
    *bytes = span_head(input->unread, length);
    input_consume(input, length);
    return true;
}

static bool take_unsigned(struct marshal *marshal, size_t size, uint64_t *number) {
    struct span bytes;
    *number = 0;
    if (!take_bytes(marshal, size, &bytes))
        return false;
    while (size--)
        *number = *number << 8 | (uint8_t)bytes.data[size];
    return true;
}

static bool take_long(struct marshal *marshal, double *number) {
    uint64_t bits = 0;
    if (!take_unsigned(marshal, 4, &bits))
        return false;
    const int64_t count = (int32_t)bits;
    if (magnitude(count) > MOST_DIGITS)
        return error_set(marshal->reader->error, "overflow: a number does not fit 64 bits");
    for (int i = 0; i < magnitude(count); i++) {
        if (!take_unsigned(marshal, 2, &bits))
            return false;
        *number += copysign(ldexp((double)bits, DIGIT_BITS * i), (double)count);
    }
    return true;
}

static bool take_number(struct marshal *marshal, char code, struct marshal_value *value) {
    uint64_t bits = 0;
    value->kind = MARSHAL_NUMBER;
    if (code == 'l')
        return take_long(marshal, &value->number);
    if (!take_unsigned(marshal, code == 'i' ? 4 : 8, &bits))
        return false;
    value->number = code == 'i' ? (int32_t)bits : (double)(int64_t)bits;
    if (code == 'g')
        memcpy(&value->number, &bits, sizeof bits);
    return true;
}

static bool take_text(struct marshal *marshal, char code, struct marshal_value *value) {
    uint64_t length = 0;
    struct span text;
    if (!take_unsigned(marshal, code == 'z' || code == 'Z' ? 1 : 4, &length) ||
        !take_bytes(marshal, length, &text))
        return false;
    value->kind = MARSHAL_TEXT;
    value->id = builder_add_string(marshal->reader->builder, text);
    if (code == 't')
        VECTOR_PUSH(marshal->interned, value->id);
    return true;
}

static bool take_reference(struct marshal *marshal, char code, struct marshal_value *value) {
    uint64_t index = 0;
    if (!take_unsigned(marshal, 4, &index))
        return false;
    if (code == 'R' && index < marshal->interned.count)
        *value = (struct marshal_value){MARSHAL_TEXT, .id = marshal->interned.items[index]};
    if (code == 'r' && index < marshal->remembered.count)
        *value = marshal->remembered.items[index];
    return value->kind != MARSHAL_PENDING ||
           error_set(marshal->reader->error, "a reference to no value: the file is corrupt");
}

static bool take_coded(struct marshal *marshal, char code, struct marshal_value *value) {
    uint64_t size = 0;
    if (code && strchr("ilIg", code))
        return take_number(marshal, code, value);
    if (code && strchr("zZaAust", code))
        return take_text(marshal, code, value);
    if (code == 'r' || code == 'R')
        return take_reference(marshal, code, value);
    if (code == '{' || code == '0') {
        value->kind = code == '{' ? MARSHAL_DICTIONARY : MARSHAL_END;
        return true;
    }
    if (code == 'c')
        return error_set(marshal->reader->error,
                         "a code object, as python -m profile -o writes, which only that release "
                         "of Python can read; record with: python -m cProfile -o FILE PROGRAM");
    if (code != '(' && code != ')')
        return error_set(marshal->reader->error,
                         "a value of type 0x%02x, which statistics do not have", (unsigned)code);
    const bool ok = take_unsigned(marshal, code == ')' ? 1 : 4, &size);
    *value = (struct marshal_value){MARSHAL_TUPLE, .id = (uint32_t)size};
    return ok;
}

bool marshal_take(struct marshal *marshal, struct marshal_value *value) {
    uint64_t code = 0;
    *value = (struct marshal_value){.kind = MARSHAL_PENDING};
    if (!take_unsigned(marshal, 1, &code) ||
        !take_coded(marshal, (char)(code & ~(uint64_t)REMEMBER), value))
        return false;
    if (!(code & REMEMBER))
        return true;
    const bool is_whole = value->kind == MARSHAL_NUMBER || value->kind == MARSHAL_TEXT;
    VECTOR_PUSH(marshal->remembered,
                is_whole ? *value : (struct marshal_value){.kind = MARSHAL_PENDING});
    value->place_plus_one = marshal->remembered.count;
    return true;
}

bool marshal_expect(struct marshal *marshal, enum marshal_kind kind, struct marshal_value *value) {
    static const char *const names[] = {[MARSHAL_NUMBER] = "a number",
                                        [MARSHAL_TEXT] = "a text",
                                        [MARSHAL_TUPLE] = "a tuple",
                                        [MARSHAL_DICTIONARY] = "a dictionary"};
    return marshal_take(marshal, value) &&
           (value->kind == kind ||
            error_set(marshal->reader->error, "expected %s: the file is corrupt", names[kind]));
}

void marshal_give_meaning(struct marshal *marshal, struct marshal_value tuple, uint32_t meaning) {
    if (tuple.place_plus_one)
        marshal->remembered.items[tuple.place_plus_one - 1] =
            (struct marshal_value){MARSHAL_MEANING, .id = meaning};
}

void marshal_release(struct marshal *marshal) {
    VECTOR_RELEASE(marshal->remembered);
    VECTOR_RELEASE(marshal->interned);
}
