/* The types that a chunk declares. Nothing about a type's layout is assumed: its id, its fields and
 * their order differ between producers and versions. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "formats/jfr/cursor.h"

enum jfr_layout {
    JFR_STRUCT,
    JFR_BYTE,
    JFR_INT,
    JFR_LONG,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_STRING,
};

struct jfr_type {
    struct span name;
    uint64_t id;
    enum jfr_layout layout;
    uint32_t first_field, field_count;
};

struct jfr_field {
    struct span name;
    const struct jfr_type *type;
    uint64_t type_id;
    bool is_array;
    bool is_pooled;  /* it holds a key into the constant pool of its type */
    int64_t unit_ns; /* of a time span; 0 for ticks */
};

/* A zeroed one is empty. Names are terminated. */
struct jfr_metadata {
    struct intern_table strings;
    VECTOR(struct jfr_type) types; /* in order of id */
    VECTOR(struct jfr_field) fields;
};

/* `event` is the metadata event after its size and type. */
bool jfr_metadata_read(struct jfr_metadata *metadata, struct jfr_cursor event, struct error *error);
void jfr_metadata_release(struct jfr_metadata *metadata);

/* NULL if there is none. */
const struct jfr_type *jfr_type_of_id(const struct jfr_metadata *metadata, uint64_t id);
const struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name);
