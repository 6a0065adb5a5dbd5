/* OpenTelemetry's profiles as protobuf: one request, several in a row, or each after its length. */
#include "formats/otlp/request.h"

#include <inttypes.h>

/* The Collector's files have a big-endian length before each request, and gRPC a zero before that.
 */
static const size_t prefix_lengths[] = {0, 4, 5};

/* Like message_next, but the field may run past the end of what is at hand. */
static bool next_start(struct span *rest, uint32_t number, struct span *start) {
    for (struct wire_field field; rest->length;) {
        struct span after = *rest;
        const enum wire_status status = wire_take_field(rest, &field);
        if (status == WIRE_INVALID || field.type != WIRE_BYTES)
            return false;
        *start = field.bytes;
        if (status == WIRE_CUT) {
            uint64_t skipped = 0;
            const bool has_tag = wire_take_varint(&after, &skipped) == WIRE_OK;
            *start = has_tag && wire_take_varint(&after, &skipped) == WIRE_OK ? after : SPAN("");
            *rest = SPAN("");
        }
        if (field.number == number)
            return true;
    }
    return false;
}

/* Traces, metrics and logs have the same outer messages. A profile starts with a sample type, which
 * is two or three numbers; or in 1.3 with an id and a time. */
static bool starts_as_profile(struct span profile) {
    struct faults faults = {0};
    struct wire_field first;
    struct wire_field second;
    if (wire_take_field(&profile, &first) != WIRE_OK || first.number != PROFILE_TYPES ||
        first.type != WIRE_BYTES)
        return false;
    if (wire_take_field(&profile, &second) == WIRE_OK && second.type == WIRE_FIXED64 &&
        second.number == 2)
        return true;
    const uint32_t numbers = message_fields(&faults, first.bytes, WIRE_VARINT);
    return numbers & 2 && numbers < 1U << 4 && !message_fields(&faults, first.bytes, WIRE_BYTES) &&
           !faults.is_malformed;
}

static bool starts_as_request(struct span head) {
    for (struct span scopes; next_start(&head, REQUEST_RESOURCES, &scopes);)
        for (struct span scope; next_start(&scopes, RESOURCE_SCOPES, &scope);)
            for (struct span profile; next_start(&scope, SCOPE_PROFILES, &profile);)
                if (profile.length)
                    return starts_as_profile(profile);
    return false;
}

/* SIZE_MAX if no request starts here. */
static size_t find_prefix_length(struct span head) {
    for (size_t i = 0; i < COUNT_OF(prefix_lengths); i++)
        if ((!i || (head.length && (uint8_t)head.data[0] < '\t')) &&
            starts_as_request(span_from(head, prefix_lengths[i])))
            return prefix_lengths[i];
    return SIZE_MAX;
}

static enum confidence sniff_otlp(struct span head, bool is_whole) {
    (void)is_whole;
    return find_prefix_length(head) == SIZE_MAX ? CONFIDENCE_NONE : CONFIDENCE_CERTAIN;
}

static bool hold(struct reader *reader, uint64_t length) {
    if (length > LIMIT_OTLP_REQUEST_BYTES)
        return error_set(reader->error, "a request is longer than the limit of %d MiB",
                         LIMIT_OTLP_REQUEST_BYTES >> 20);
    return input_need(reader->input, length) ||
           error_set(reader->error, "it ends inside a request: the file is cut short");
}

/* Without a length, a request ends with the dictionary that follows its resources. */
static bool hold_fields(struct reader *reader, size_t *length) {
    bool has_resources = false;
    bool has_dictionary = false;
    for (*length = 0; input_need(reader->input, *length + 1);) {
        struct span rest = span_from(reader->input->unread, *length);
        struct wire_field field;
        const enum wire_status status = wire_take_field(&rest, &field);
        if (status == WIRE_INVALID)
            return error_set(reader->error, "a message is not well formed: the file is corrupt");
        if (status == WIRE_CUT) {
            const uint64_t least = *length + MIN(field.value, LIMIT_OTLP_REQUEST_BYTES + 1);
            if (!hold(reader, MAX(least, reader->input->unread.length + 1)))
                return false;
            continue;
        }
        if (field.number == REQUEST_DICTIONARY && has_dictionary && has_resources)
            return true;
        *length = reader->input->unread.length - rest.length;
        if (field.number == REQUEST_DICTIONARY && has_resources &&
            (!input_need(reader->input, *length + 1) ||
             reader->input->unread.data[*length] == '\n'))
            return true;
        has_resources |= field.number == REQUEST_RESOURCES;
        has_dictionary |= field.number == REQUEST_DICTIONARY;
    }
    return true;
}

static bool read_request(struct reader *reader, size_t prefix_length) {
    struct input *input = reader->input;
    size_t length = 0;
    if (!hold(reader, prefix_length))
        return false;
    for (size_t i = 0; i < prefix_length; i++)
        length = length << 8 | (uint8_t)input->unread.data[i];
    input_consume(input, prefix_length);
    if (!(prefix_length ? hold(reader, length) : hold_fields(reader, &length)))
        return false;
    const struct span request = span_head(input->unread, length);
    const struct otlp_schema *schema = length ? otlp_schema_find(request, reader->error) : NULL;
    if (length && (!schema || !otlp_add_request(reader, request, schema)))
        return false;
    input_consume(input, length);
    return true;
}

static bool read_otlp(struct reader *reader) {
    const size_t found = find_prefix_length(reader->input->unread);
    while (input_need(reader->input, 1))
        if (!read_request(reader, found == SIZE_MAX ? 0 : found))
            return error_wrap(reader->error, "the request at byte %" PRIu64, reader->input->offset);
    return otlp_conclude(reader);
}

const struct format format_otlp = {
    .name = "otlp",
    .summary = "OpenTelemetry's profiles, as protobuf",
    .sniff = sniff_otlp,
    .read = read_otlp,
};
