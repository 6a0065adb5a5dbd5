/* Values in a chunk, decoded only when asked for and by their declared types.
 *
 * The accessors take any value. One that is null, absent or of an unexpected type gives null, 0 or
 * no text. */
#pragma once

#include "base/buffer.h"
#include "formats/jfr/metadata.h"

/* A chunk's types and constant pools. It borrows the chunk's bytes. */
struct jfr_values {
    struct jfr_metadata metadata;
    const uint8_t *end;
    struct intern_table keys;          /* pairs of type and key */
    VECTOR(const uint8_t *) constants; /* by the id of the pair */
    /* The threads that were alive when the chunk began. The JDK lists them in one pool, and gives
     * each later thread a pool of its own, or one with its carrier. */
    struct {
        const struct jfr_type *type;
        uint32_t first, count; /* in `constants` */
    } roster;
};

struct jfr_value {
    const struct jfr_type *type; /* NULL for null */
    const uint8_t *at;
    const struct jfr_field *field; /* that it came from, if any */
    uint32_t constant;             /* a dense id from 1 if it came from a pool; else 0 */
    bool is_array;
    bool is_dangling; /* null because its key is in no pool */
};

/* Files the constants of a checkpoint event, given after its size and type. */
bool jfr_add_constants(struct jfr_values *values, struct jfr_cursor event, struct error *error);
void jfr_values_release(struct jfr_values *values);

/* `index` is below the roster's count. */
struct jfr_value jfr_roster_thread(const struct jfr_values *values, uint32_t index);

/* Passes over one value. */
void jfr_skip(const struct jfr_values *values, struct jfr_cursor *cursor,
              const struct jfr_type *type);

struct jfr_value jfr_get(const struct jfr_values *values, struct jfr_value object,
                         const char *name);
int64_t jfr_integer(const struct jfr_values *values, struct jfr_value value);
/* Appends a string, or the one that a symbol, a thread state or the like wraps. */
void jfr_add_text(const struct jfr_values *values, struct jfr_value value, struct buffer *out);

struct jfr_items {
    struct jfr_cursor cursor;
    const struct jfr_field *field;
    size_t left;
};

struct jfr_items jfr_items_of(const struct jfr_values *values, struct jfr_value array);
/* Only while some are `left`. */
struct jfr_value jfr_take_item(const struct jfr_values *values, struct jfr_items *items);
