/* Every field but the samples. Locations and functions are decoded in place, as protobuf-c took a
 * fifth of the time for a folder of small profiles; it unpacks the rare messages. */
#include "formats/pprof/message.h"

#include "pprof.pb-c.h"

static struct pprof_value_type value_type_of(struct pprof_message *message,
                                             const Pprof__ValueType *type) {
    return (struct pprof_value_type){pprof_string_index(message, type->type),
                                     pprof_string_index(message, type->unit)};
}

static void keep_sample_type(struct pprof_message *message, const void *unpacked) {
    VECTOR_PUSH(message->types, value_type_of(message, unpacked));
}

static void keep_period_type(struct pprof_message *message, const void *unpacked) {
    message->period_type = value_type_of(message, unpacked);
}

static void keep_mapping(struct pprof_message *message, const void *unpacked) {
    const Pprof__Mapping *from = unpacked;
    const struct mapping mapping = {from->memory_start, from->memory_limit, from->file_offset,
                                    pprof_string_index(message, from->filename),
                                    .build_id = pprof_string_index(message, from->build_id)};
    VECTOR_PUSH(message->mappings, (struct pprof_mapping){from->id, mapping});
}

/* Takes fields off a message up to the next of the number `inner`, which holds a message. Those
 * below `count` are numbers, and the last of each stands. False at a fault. */
static bool take_numbers(struct span *rest, uint64_t *numbers, uint32_t count, uint32_t inner,
                         struct span *inner_bytes) {
    for (struct wire_field field; rest->length;) {
        if (wire_take_field(rest, &field) != WIRE_OK)
            return false;
        if (field.number == inner) {
            *inner_bytes = field.bytes;
            return field.type == WIRE_BYTES;
        }
        if (field.number >= count)
            continue;
        if (field.type != WIRE_VARINT)
            return false;
        numbers[field.number] = field.value;
    }
    return true;
}

static bool read_numbers(struct span message, uint64_t *numbers, uint32_t count) {
    return take_numbers(&message, numbers, count, 0, &(struct span){0});
}

static bool take_line(struct pprof_message *message, struct span bytes) {
    uint64_t line[LINE_FIELD_END] = {0};
    if (!read_numbers(bytes, line, LINE_FIELD_END))
        return false;
    VECTOR_PUSH(message->lines, (struct pprof_site){.function_id = line[LINE_FUNCTION],
                                                    .line = (int32_t)line[LINE_NUMBER],
                                                    .column = (int32_t)line[LINE_COLUMN],
                                                    .has_line = true});
    return true;
}

static struct pprof_site *next_site(struct pprof_message *message) {
    const uint32_t index = message->rows.slot_count++ - 1;
    if (index % PPROF_SITE_BLOCK == 0) {
        if (index >= INT32_MAX - 2 * PPROF_SITE_BLOCK)
            memory_exhausted();
        VECTOR_PUSH(message->site_blocks, allocate(PPROF_SITE_BLOCK, sizeof(struct pprof_site)));
    }
    return &VECTOR_LAST(message->site_blocks)[index % PPROF_SITE_BLOCK];
}

static void add_row(struct pprof_message *message, const uint64_t location[LOCATION_LINE]) {
    struct location_rows *rows = &message->rows;
    const bool is_new = id_index_add(&rows->index, location[LOCATION_ID], rows->slots.count);
    const uint32_t count = is_new ? (uint32_t)message->lines.count : 0;
    VECTOR_PUSH(rows->slots, (struct frame_range){rows->slot_count, count});
    rows->longest = MAX(rows->longest, count);
    for (uint32_t i = count; i--;) {
        const struct pprof_site *line = &message->lines.items[i];
        *next_site(message) = (struct pprof_site){location[LOCATION_ADDRESS],
                                                  location[LOCATION_MAPPING],
                                                  line->function_id,
                                                  line->line,
                                                  line->column,
                                                  line->has_line,
                                                  .is_inlined = i + 1 < count};
    }
}

__attribute__((flatten)) static bool take_location(struct pprof_message *message,
                                                   struct span bytes) {
    uint64_t location[LOCATION_LINE] = {0};
    for (message->lines.count = 0; bytes.length;) {
        struct span line = {0};
        if (!take_numbers(&bytes, location, LOCATION_LINE, LOCATION_LINE, &line) ||
            (line.data && !take_line(message, line)))
            return error_set(message->reader->error, "a Location message is corrupt");
    }
    if (!message->lines.count)
        VECTOR_PUSH(message->lines, (struct pprof_site){0});
    add_row(message, location);
    return true;
}

__attribute__((flatten)) static bool take_function(struct pprof_message *message,
                                                   struct span bytes) {
    uint64_t function[FUNCTION_FIELD_END] = {0};
    if (!read_numbers(bytes, function, FUNCTION_FIELD_END))
        return error_set(message->reader->error, "a Function message is corrupt");
    VECTOR_PUSH(message->functions,
                (struct pprof_function){
                    function[FUNCTION_ID],
                    pprof_string_index(message, (int64_t)function[FUNCTION_NAME]),
                    pprof_string_index(message, (int64_t)function[FUNCTION_SYSTEM_NAME]),
                    pprof_string_index(message, (int64_t)function[FUNCTION_FILE]),
                    (int32_t)function[FUNCTION_START_LINE]});
    return true;
}

static const struct small_message {
    const ProtobufCMessageDescriptor *descriptor;
    void (*keep)(struct pprof_message *message, const void *unpacked);
} small_messages[PPROF_FIELD_END] = {
    [PPROF_SAMPLE_TYPE] = {&pprof__value_type__descriptor, keep_sample_type},
    [PPROF_PERIOD_TYPE] = {&pprof__value_type__descriptor, keep_period_type},
    [PPROF_MAPPING] = {&pprof__mapping__descriptor, keep_mapping},
};

static bool take_small_message(struct pprof_message *message, const struct small_message *kind,
                               struct span bytes) {
    ProtobufCMessage *unpacked = protobuf_c_message_unpack(kind->descriptor, NULL, bytes.length,
                                                           (const uint8_t *)bytes.data);
    if (!unpacked)
        return error_set(message->reader->error, "a %s message is corrupt",
                         kind->descriptor->short_name);
    kind->keep(message, unpacked);
    protobuf_c_message_free_unpacked(unpacked, NULL);
    return true;
}

static bool take_comments(struct pprof_message *message, struct span varints) {
    for (uint64_t index = 0; varints.length;) {
        if (wire_take_varint(&varints, &index) != WIRE_OK)
            return error_set(message->reader->error, "the list of comments is corrupt");
        VECTOR_PUSH(message->comments, pprof_string_index(message, (int64_t)index));
    }
    return true;
}

bool pprof_field_has_right_type(const struct wire_field *field) {
    if (field->number >= PPROF_FIELD_END)
        return true;
    if (field->number == PPROF_COMMENT && field->type == WIRE_BYTES)
        return true;
    return field->type == (field->number <= PPROF_STRING || field->number == PPROF_PERIOD_TYPE
                               ? WIRE_BYTES
                               : WIRE_VARINT);
}

bool pprof_take_table_field(struct pprof_message *message, const struct wire_field *field) {
    struct builder *builder = message->builder;
    const int64_t value = (int64_t)field->value;
    if (field->number < PPROF_FIELD_END && small_messages[field->number].keep)
        return take_small_message(message, &small_messages[field->number], field->bytes);
    switch (field->number) {
    case PPROF_LOCATION:
        return take_location(message, field->bytes);
    case PPROF_FUNCTION:
        return take_function(message, field->bytes);
    case PPROF_STRING:
        if (!message->strings.count && field->bytes.length)
            return error_set(message->reader->error,
                             "the string table does not start with the empty string");
        VECTOR_PUSH(message->strings, builder_add_string(builder, field->bytes));
        break;
    case PPROF_DROP_FRAMES:
        message->drop_frames = pprof_string_index(message, value);
        break;
    case PPROF_KEEP_FRAMES:
        message->keep_frames = pprof_string_index(message, value);
        break;
    case PPROF_DEFAULT_TYPE:
        message->default_type = pprof_string_index(message, value);
        break;
    case PPROF_TIME:
        builder_metadata(builder)->start_ns = MAX(value, 0);
        break;
    case PPROF_DURATION:
        builder_metadata(builder)->duration_ns = MAX(value, 0);
        break;
    case PPROF_PERIOD:
        builder_metadata(builder)->period = value;
        break;
    case PPROF_COMMENT:
    case PPROF_DOC_URL:
        return take_comments(message, field->bytes);
    default:
        break;
    }
    return true;
}
