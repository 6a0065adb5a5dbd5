#include "formats/otlp/tables.h"

#include <inttypes.h>

enum {
    VALUE_TEXT = 1,
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_DOUBLE,
    VALUE_ARRAY,
    VALUE_BYTES = 7,
    VALUE_STRING
};
enum { ATTRIBUTE_KEY = 1, ATTRIBUTE_VALUE, ATTRIBUTE_UNIT_OR_KEY };
enum { LOCATION_MAPPING = 1, LOCATION_ADDRESS, LOCATION_LINES };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_COLUMN };
enum { FUNCTION_NAME = 1, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START };
enum { MAPPING_START = 1, MAPPING_LIMIT, MAPPING_OFFSET, MAPPING_FILE, MAPPING_ATTRIBUTES };
/* The last two are JSON's, which has them as text already. */
enum { LINK_TRACE = 1, LINK_SPAN, LINK_TRACE_TEXT, LINK_SPAN_TEXT };

void otlp_tables_add(struct otlp_tables *tables, struct span message,
                     const uint8_t fields[static TABLE_COUNT]) {
    for (size_t i = 0; i < TABLE_COUNT; i++)
        if (fields[i])
            message_parts(tables->faults, message, fields[i], &tables->rows[i]);
}

void otlp_tables_release(struct otlp_tables *tables) {
    for (size_t i = 0; i < TABLE_COUNT; i++)
        VECTOR_RELEASE(tables->rows[i]);
    VECTOR_RELEASE(tables->first_frame_plus_one);
    VECTOR_RELEASE(tables->frames);
    VECTOR_RELEASE(tables->node_plus_one);
    VECTOR_RELEASE(tables->numbers);
    buffer_release(&tables->text);
}

struct span otlp_row(struct otlp_tables *tables, enum otlp_table table, uint64_t row) {
    static const char *const names[] = {"mapping", "location",  "function", "link",
                                        "string",  "attribute", "stack"};
    if (row < tables->rows[table].count)
        return tables->rows[table].items[row];
    if (row && !tables->lacking_table) {
        tables->lacking_table = names[table];
        tables->lacking_row = row;
    }
    return SPAN("");
}

uint32_t otlp_string(struct otlp_tables *tables, struct span message, uint32_t field) {
    return builder_add_string(
        tables->builder,
        otlp_row(tables, TABLE_STRINGS, message_number(tables->faults, message, field)));
}

static void add_scalar(struct otlp_tables *tables, struct span value, struct buffer *out) {
    struct faults *faults = tables->faults;
    uint64_t number = 0;
    double real = 0;
    buffer_add(out, message_part(faults, value, VALUE_TEXT));
    buffer_add_hex(out, message_part(faults, value, VALUE_BYTES));
    if (message_find_number(faults, value, VALUE_STRING, &number))
        buffer_add(out, otlp_row(tables, TABLE_STRINGS, number));
    if (message_find_number(faults, value, VALUE_BOOL, &number))
        buffer_add_text(out, number ? "true" : "false");
    if (message_find_number(faults, value, VALUE_INTEGER, &number))
        buffer_printf(out, "%" PRId64, (int64_t)number);
    if (message_find_number(faults, value, VALUE_DOUBLE, &number)) {
        memcpy(&real, &number, sizeof real);
        buffer_printf(out, "%g", real);
    }
}

/* A KeyValue has its key as text, or in the field where a row of the table has its unit. */
static struct label label_of(struct otlp_tables *tables, struct span attribute) {
    struct faults *faults = tables->faults;
    struct builder *builder = tables->builder;
    const bool is_row = message_fields(faults, attribute, WIRE_VARINT) & 1U << ATTRIBUTE_KEY;
    const uint32_t third = otlp_string(tables, attribute, ATTRIBUTE_UNIT_OR_KEY);
    const struct span value = message_part(faults, attribute, ATTRIBUTE_VALUE);
    struct label label = {
        .key = is_row ? otlp_string(tables, attribute, ATTRIBUTE_KEY)
               : third
                   ? third
                   : builder_add_string(builder, message_part(faults, attribute, ATTRIBUTE_KEY))};
    uint64_t number = 0;
    /* Without a unit, a number is an id more often than an amount. */
    if (is_row && third && message_find_number(faults, value, VALUE_INTEGER, &number))
        return (struct label){(int64_t)number, label.key, .unit = third, .is_number = true};
    buffer_clear(&tables->text);
    add_scalar(tables, value, &tables->text);
    struct span items = message_part(faults, value, VALUE_ARRAY);
    for (struct span item; message_next(faults, &items, 1, &item);) {
        buffer_separate(&tables->text, " ");
        add_scalar(tables, item, &tables->text);
    }
    label.text = builder_add_string(builder, buffer_span(&tables->text));
    return label;
}

void otlp_add_label(struct otlp_tables *tables, struct span attribute, label_vector *labels) {
    const struct label label = label_of(tables, attribute);
    if (!label.key || (!label.text && !label.is_number))
        return;
    size_t at = 0;
    while (at < labels->count && labels->items[at].key != label.key)
        at++;
    if (at < labels->count)
        labels->items[at] = label;
    else
        VECTOR_PUSH(*labels, label);
}

void otlp_add_link_labels(struct otlp_tables *tables, uint64_t link, label_vector *labels) {
    const struct span row = otlp_row(tables, TABLE_LINKS, link);
    for (uint32_t field = LINK_TRACE; field <= LINK_SPAN; field++) {
        buffer_clear(&tables->text);
        buffer_add_hex(&tables->text, message_part(tables->faults, row, field));
        buffer_add(&tables->text,
                   message_part(tables->faults, row, field - LINK_TRACE + LINK_TRACE_TEXT));
        if (strspn(buffer_text(&tables->text), "0") < tables->text.length)
            VECTOR_PUSH(*labels, builder_text_label(tables->builder,
                                                    field == LINK_TRACE ? "trace_id" : "span_id",
                                                    buffer_span(&tables->text)));
    }
}

/* The text of one of the attributes that a field lists; 0 if it is not among them. */
static uint32_t find_attribute(struct otlp_tables *tables, struct span message, uint32_t field,
                               const char *key) {
    message_numbers(tables->faults, message, field, WIRE_VARINT, &tables->numbers);
    for (size_t i = 0; i < tables->numbers.count; i++) {
        const struct label label =
            label_of(tables, otlp_row(tables, TABLE_ATTRIBUTES, tables->numbers.items[i]));
        if (span_is(builder_string(tables->builder, label.key), key))
            return label.text;
    }
    return 0;
}

/* Up to 1.7, row 0 is a real mapping, and only a missing index means none. */
static uint32_t add_mapping(struct otlp_tables *tables, struct span location) {
    struct faults *faults = tables->faults;
    uint64_t index = 0;
    if (!message_find_number(faults, location, LOCATION_MAPPING, &index))
        return 0;
    const struct span row = otlp_row(tables, TABLE_MAPPINGS, index);
    struct mapping mapping = {.start = message_number(faults, row, MAPPING_START),
                              .limit = message_number(faults, row, MAPPING_LIMIT),
                              .file_offset = message_number(faults, row, MAPPING_OFFSET),
                              .path = otlp_string(tables, row, MAPPING_FILE)};
    mapping.build_id =
        find_attribute(tables, row, MAPPING_ATTRIBUTES, "process.executable.build_id.gnu");
    return builder_add_mapping(tables->builder, mapping);
}

static int32_t line_number(struct otlp_tables *tables, struct span message, uint32_t field) {
    const uint64_t number = message_number(tables->faults, message, field);
    return number <= INT32_MAX ? (int32_t)number : 0;
}

static void name_frame(struct otlp_tables *tables, struct span line, struct frame *frame) {
    const struct span function =
        otlp_row(tables, TABLE_FUNCTIONS, message_number(tables->faults, line, LINE_FUNCTION));
    frame->name = otlp_string(tables, function, FUNCTION_NAME);
    frame->system_name = otlp_string(tables, function, FUNCTION_SYSTEM_NAME);
    frame->file = otlp_string(tables, function, FUNCTION_FILE);
    frame->start_line = line_number(tables, function, FUNCTION_START);
    frame->line = line_number(tables, line, LINE_NUMBER);
    frame->column = line_number(tables, line, LINE_COLUMN);
}

static void resolve_location(struct otlp_tables *tables, struct span location) {
    struct frame frame = {.address = message_number(tables->faults, location, LOCATION_ADDRESS),
                          .mapping = add_mapping(tables, location)};
    const uint32_t kind =
        find_attribute(tables, location, tables->schema->location_attributes, "profile.frame.type");
    frame.kind =
        span_is(builder_string(tables->builder, kind), "kernel") ? FRAME_KERNEL : FRAME_PLAIN;
    message_vector lines = {0};
    message_parts(tables->faults, location, LOCATION_LINES, &lines);
    VECTOR_PUSH(tables->frames, (uint32_t)MAX(lines.count, 1));
    if (!lines.count)
        VECTOR_PUSH(tables->frames, builder_add_frame(tables->builder, frame));
    for (size_t i = lines.count; i--; frame.inlined = true) {
        name_frame(tables, lines.items[i], &frame);
        VECTOR_PUSH(tables->frames, builder_add_frame(tables->builder, frame));
    }
    VECTOR_RELEASE(lines);
}

void otlp_add_frames(struct otlp_tables *tables, uint64_t location, id_vector *frames) {
    const struct span row = otlp_row(tables, TABLE_LOCATIONS, location);
    if (location >= tables->rows[TABLE_LOCATIONS].count)
        return;
    uint32_t *first_plus_one = id_vector_slot(&tables->first_frame_plus_one, location);
    if (!*first_plus_one) {
        *first_plus_one = (uint32_t)tables->frames.count + 1;
        resolve_location(tables, row);
    }
    const uint32_t *known = &tables->frames.items[*first_plus_one - 1];
    for (uint32_t i = 1; i <= known[0]; i++)
        VECTOR_PUSH(*frames, known[i]);
}
