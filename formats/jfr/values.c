#include "formats/jfr/values.h"

#include "formats/jfr/strings.h"

#include <inttypes.h>

/* Real types hold one another directly only two or three deep; all else goes through pools. */
enum { DEEPEST_STRUCT = 32 };
enum { SMALLEST_ROSTER = 3 };

static const struct jfr_field *fields_of(const struct jfr_values *values,
                                         const struct jfr_type *type) {
    return values->metadata.fields.items + type->first_field;
}

static bool is_flat(const struct jfr_field *field) {
    return field->is_pooled || field->type->layout != JFR_STRUCT;
}

static void skip_flat(struct jfr_cursor *cursor, const struct jfr_field *field) {
    const enum jfr_layout layout = field->type->layout;
    uint64_t key = 0;
    if (field->is_pooled || layout == JFR_INT || layout == JFR_LONG)
        jfr_take_varint(cursor);
    else if (layout == JFR_STRING)
        jfr_take_string(cursor, NULL, &key);
    else
        jfr_take_bytes(cursor, layout == JFR_DOUBLE ? 8 : layout == JFR_FLOAT ? 4 : 1);
}

/* A run of fields being passed over, and how many values of the current one are still to come. */
struct level {
    const struct jfr_field *field, *end;
    size_t left;
};

static size_t take_length(struct jfr_cursor *cursor, const struct jfr_field *field) {
    return field->is_array ? jfr_take_count(cursor) : 1;
}

/* A struct without fields is refused, so each step uses up input and the work is bounded. */
static void skip_field(const struct jfr_values *values, struct jfr_cursor *cursor,
                       const struct jfr_field *field, size_t count) {
    struct level levels[DEEPEST_STRUCT];
    levels[0] = (struct level){field, field + 1, count};
    for (size_t depth = 1; depth && !cursor->failed;) {
        struct level *level = &levels[depth - 1];
        if (!level->left) {
            if (++level->field == level->end)
                depth--;
            else
                level->left = take_length(cursor, level->field);
            continue;
        }
        level->left--;
        const struct jfr_type *type = level->field->type;
        if (is_flat(level->field)) {
            skip_flat(cursor, level->field);
        } else if (depth == DEEPEST_STRUCT || !type->field_count) {
            jfr_give_up(cursor);
        } else {
            const struct jfr_field *first = fields_of(values, type);
            levels[depth++] =
                (struct level){first, first + type->field_count, take_length(cursor, first)};
        }
    }
}

void jfr_skip(const struct jfr_values *values, struct jfr_cursor *cursor,
              const struct jfr_type *type) {
    skip_field(values, cursor, &(struct jfr_field){.type = type}, 1);
}

bool jfr_add_constants(struct jfr_values *values, struct jfr_cursor event, struct error *error) {
    for (int i = 0; i < 3; i++)
        jfr_take_varint(&event); /* its time, duration and the way to the checkpoint before */
    jfr_take_byte(&event);       /* why it was written */
    for (size_t pools = jfr_take_count(&event); pools && !event.failed; pools--) {
        const uint64_t type_id = jfr_take_varint(&event);
        const struct jfr_type *type = jfr_type_of_id(&values->metadata, type_id);
        if (!type)
            return error_set(error, "a constant pool is of type %" PRIu64 ", which is not declared",
                             type_id);
        const size_t first = values->constants.count;
        for (size_t left = jfr_take_count(&event); left && !event.failed; left--) {
            const uint64_t pair[] = {type_id, jfr_take_varint(&event)};
            const uint32_t id = intern(&values->keys, pair, sizeof pair);
            if (id == values->constants.count)
                VECTOR_PUSH(values->constants, NULL);
            values->constants.items[id] = event.at;
            if (type->field_count || type->layout != JFR_STRUCT)
                jfr_skip(values, &event, type);
        }
        if (event.failed)
            return error_set(error, "the constant pool of %.*s is damaged", SPAN_QUOTE(type->name));
        if (!values->roster.count && values->constants.count - first >= SMALLEST_ROSTER &&
            span_is(type->name, "java.lang.Thread")) {
            values->roster.type = type;
            values->roster.first = (uint32_t)first;
            values->roster.count = (uint32_t)(values->constants.count - first);
        }
    }
    return !event.failed || error_set(error, "a list of constant pools is damaged");
}

void jfr_values_release(struct jfr_values *values) {
    jfr_metadata_release(&values->metadata);
    intern_release(&values->keys);
    VECTOR_RELEASE(values->constants);
}

struct jfr_value jfr_roster_thread(const struct jfr_values *values, uint32_t index) {
    const uint32_t id = values->roster.first + index;
    return (struct jfr_value){
        .type = values->roster.type, .at = values->constants.items[id], .constant = id + 1};
}

static struct jfr_cursor cursor_at(const struct jfr_values *values, struct jfr_value value) {
    return (struct jfr_cursor){value.at, values->end, false};
}

static struct jfr_value look_up(const struct jfr_values *values, const struct jfr_type *type,
                                uint64_t key) {
    const uint64_t pair[] = {type->id, key};
    const uint32_t id = intern_find(&values->keys, pair, sizeof pair);
    return id == INTERN_NONE ? (struct jfr_value){.is_dangling = key != 0}
                             : (struct jfr_value){.type = type,
                                                  .at = values->constants.items[id],
                                                  .constant = id + 1};
}

static struct jfr_value value_at(const struct jfr_values *values, struct jfr_cursor cursor,
                                 const struct jfr_field *field) {
    return field->is_pooled
               ? look_up(values, field->type, jfr_take_varint(&cursor))
               : (struct jfr_value){.type = field->type, .at = cursor.at, .field = field};
}

static bool is_single(struct jfr_value value, enum jfr_layout layout) {
    return value.type && !value.is_array && value.type->layout == layout;
}

static struct jfr_value get_field(const struct jfr_values *values, struct jfr_value object,
                                  const struct jfr_field *wanted) {
    struct jfr_cursor cursor = cursor_at(values, object);
    for (const struct jfr_field *field = fields_of(values, object.type); field < wanted; field++) {
        if (is_flat(field) && !field->is_array)
            skip_flat(&cursor, field);
        else
            skip_field(values, &cursor, field, take_length(&cursor, field));
    }
    return wanted->is_array ? (struct jfr_value){.type = wanted->type,
                                                 .at = cursor.at,
                                                 .field = wanted,
                                                 .is_array = true}
                            : value_at(values, cursor, wanted);
}

struct jfr_value jfr_get(const struct jfr_values *values, struct jfr_value object,
                         const char *name) {
    const struct span wanted = span_of(name);
    for (uint32_t i = 0; is_single(object, JFR_STRUCT) && i < object.type->field_count; i++) {
        const struct jfr_field *field = fields_of(values, object.type) + i;
        if (span_equals(field->name, wanted))
            return get_field(values, object, field);
    }
    return (struct jfr_value){0};
}

int64_t jfr_integer(const struct jfr_values *values, struct jfr_value value) {
    struct jfr_cursor cursor = cursor_at(values, value);
    if (is_single(value, JFR_BYTE))
        return jfr_take_byte(&cursor);
    if (is_single(value, JFR_INT))
        return (int32_t)jfr_take_varint(&cursor);
    return is_single(value, JFR_LONG) ? (int64_t)jfr_take_varint(&cursor) : 0;
}

void jfr_add_text(const struct jfr_values *values, struct jfr_value value, struct buffer *out) {
    if (is_single(value, JFR_STRUCT) && value.type->field_count == 1)
        value = get_field(values, value, fields_of(values, value.type));
    /* A string may refer to the pool of strings, but the pool's own may not. */
    for (int hop = 0; hop < 2 && is_single(value, JFR_STRING); hop++) {
        struct jfr_cursor cursor = cursor_at(values, value);
        uint64_t key = 0;
        if (jfr_take_string(&cursor, out, &key))
            return;
        value = look_up(values, value.type, key);
    }
}

struct jfr_items jfr_items_of(const struct jfr_values *values, struct jfr_value array) {
    struct jfr_items items = {cursor_at(values, array), array.field, 0};
    if (array.is_array)
        items.left = jfr_take_count(&items.cursor);
    return items;
}

struct jfr_value jfr_take_item(const struct jfr_values *values, struct jfr_items *items) {
    const struct jfr_value item = value_at(values, items->cursor, items->field);
    skip_field(values, &items->cursor, items->field, 1);
    items->left--;
    return item;
}
