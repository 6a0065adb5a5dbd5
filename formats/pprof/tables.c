/* The small messages, unpacked with protobuf-c, and the plain fields. */
#include "formats/pprof/message.h"

#include "pprof.pb-c.h"

#include <stdalign.h>

/* Serves protobuf-c's many small allocations from the stack. */
struct scratch {
    alignas(max_align_t) char bytes[2048];
    size_t used;
};

static void *scratch_allocate(void *context, size_t size) {
    struct scratch *scratch = context;
    size = (size / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (size > sizeof scratch->bytes - scratch->used)
        return allocate(size, 1);
    scratch->used += size;
    return scratch->bytes + scratch->used - size;
}

static void scratch_free(void *context, void *memory) {
    const struct scratch *scratch = context;
    if ((uintptr_t)memory - (uintptr_t)scratch->bytes >= sizeof scratch->bytes)
        free(memory);
}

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

static void keep_location(struct pprof_message *message, const void *unpacked) {
    const Pprof__Location *from = unpacked;
    VECTOR_PUSH(message->locations,
                (struct pprof_location){from->id, from->mapping_id, from->address,
                                        message->lines.count, from->n_line});
    for (size_t i = 0; i < from->n_line; i++)
        VECTOR_PUSH(message->lines,
                    (struct pprof_line){from->line[i]->function_id, (int32_t)from->line[i]->line,
                                        (int32_t)from->line[i]->column});
}

static void keep_function(struct pprof_message *message, const void *unpacked) {
    const Pprof__Function *from = unpacked;
    VECTOR_PUSH(message->functions,
                (struct pprof_function){from->id, pprof_string_index(message, from->name),
                                        pprof_string_index(message, from->system_name),
                                        pprof_string_index(message, from->filename),
                                        (int32_t)from->start_line});
}

static const struct small_message {
    const ProtobufCMessageDescriptor *descriptor;
    void (*keep)(struct pprof_message *message, const void *unpacked);
} small_messages[PPROF_FIELD_END] = {
    [PPROF_SAMPLE_TYPE] = {&pprof__value_type__descriptor, keep_sample_type},
    [PPROF_PERIOD_TYPE] = {&pprof__value_type__descriptor, keep_period_type},
    [PPROF_MAPPING] = {&pprof__mapping__descriptor, keep_mapping},
    [PPROF_LOCATION] = {&pprof__location__descriptor, keep_location},
    [PPROF_FUNCTION] = {&pprof__function__descriptor, keep_function},
};

static bool take_small_message(struct pprof_message *message, const struct small_message *kind,
                               struct span bytes) {
    struct scratch scratch;
    scratch.used = 0;
    ProtobufCAllocator allocator = {scratch_allocate, scratch_free, &scratch};
    ProtobufCMessage *unpacked = protobuf_c_message_unpack(
        kind->descriptor, &allocator, bytes.length, (const uint8_t *)bytes.data);
    if (!unpacked)
        return error_set(message->reader->error, "a %s message is corrupt",
                         kind->descriptor->short_name);
    kind->keep(message, unpacked);
    protobuf_c_message_free_unpacked(unpacked, &allocator);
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
