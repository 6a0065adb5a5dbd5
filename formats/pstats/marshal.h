/* As much of Python's marshal format as pstats files use. Their nesting is fixed, so the caller
 * asks for the kind of value that must come next. */
#pragma once

#include "formats/reader.h"

enum marshal_kind {
    MARSHAL_PENDING, /* a container that has not been given its meaning */
    MARSHAL_NUMBER,
    MARSHAL_TEXT,
    MARSHAL_TUPLE, /* its start, and the items follow */
    MARSHAL_DICTIONARY,
    MARSHAL_END,     /* of a dictionary */
    MARSHAL_MEANING, /* a reference to a tuple, which stands for what the caller made of that */
};

struct marshal_value {
    enum marshal_kind kind;
    double number;
    uint32_t id;           /* a string of the profile, a tuple's size, or the meaning */
    size_t place_plus_one; /* among the remembered values */
};

/* Start with {.reader}. */
struct marshal {
    struct reader *reader;
    VECTOR(struct marshal_value) remembered;
    id_vector interned; /* Python 2's own list of strings */
};

/* These fail without saying where. */
bool marshal_take(struct marshal *marshal, struct marshal_value *value);
bool marshal_expect(struct marshal *marshal, enum marshal_kind kind, struct marshal_value *value);
/* Later references to the tuple give this. */
void marshal_give_meaning(struct marshal *marshal, struct marshal_value tuple, uint32_t meaning);
void marshal_release(struct marshal *marshal);
