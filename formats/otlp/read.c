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

/* The messages that lead to a sample. The field of each is the next one's. */
enum level { IN_REQUEST, IN_RESOURCE, IN_SCOPE, IN_PROFILE, LEVEL_COUNT };
static const uint32_t inner_fields[LEVEL_COUNT] = {REQUEST_RESOURCES, RESOURCE_SCOPES,
                                                   SCOPE_PROFILES, PROFILE_SAMPLES};
#define UNKNOWN_END UINT64_MAX

struct descent {
    struct reader *reader;
    struct otlp_outline outline;
    struct otlp_survey survey;
    size_t level;
    uint64_t ends[LEVEL_COUNT]; /* offsets in the input */
    size_t starts[LEVEL_COUNT]; /* in the outline */
    bool has_resources, has_dictionary;
    bool has_closed; /* the last field was a dictionary after resources */
};

/* A field that need not be at hand beyond its tag and length. */
struct field_head {
    struct wire_field field;
    size_t head_bytes;
    uint64_t body_bytes;
};

#define CUT_SHORT "it ends inside a request: the file is cut short"

static bool hold(struct reader *reader, size_t length) {
    return input_need(reader->input, length) || error_set(reader->error, CUT_SHORT);
}

static bool peek_head(const struct descent *descent, struct field_head *head) {
    struct input *input = descent->reader->input;
    const uint64_t room = descent->ends[descent->level] - input->offset;
    const size_t most = MIN(room, 2 * (size_t)WIRE_LONGEST_VARINT);
    const bool is_at_hand = input_need(input, most);
    struct span whole = span_head(input->unread, most);
    struct span rest = whole;
    uint64_t number = 0;
    bool ok = wire_take_field(&whole, &head->field) != WIRE_INVALID &&
              wire_take_varint(&rest, &number) == WIRE_OK;
    if (ok && (head->field.type == WIRE_VARINT || head->field.type == WIRE_BYTES))
        ok = wire_take_varint(&rest, &number) == WIRE_OK;
    if (!ok && !is_at_hand)
        return error_set(descent->reader->error, CUT_SHORT);
    head->head_bytes = (size_t)(rest.data - input->unread.data);
    head->body_bytes = head->field.type == WIRE_VARINT ? 0 : head->field.value;
    return (ok && head->body_bytes <= room - head->head_bytes) ||
           error_set(descent->reader->error, OTLP_MALFORMED);
}

static bool copy_field(struct descent *descent, const struct field_head *head) {
    struct reader *reader = descent->reader;
    if (!otlp_outline_check_room(&descent->outline, head->body_bytes, reader->error))
        return false;
    for (size_t left = head->head_bytes + head->body_bytes; left;) {
        if (!hold(reader, 1))
            return false;
        const struct span part = span_head(reader->input->unread, left);
        buffer_add(&descent->outline.bytes, part);
        input_consume(reader->input, part.length);
        left -= part.length;
    }
    return true;
}

static bool take_sample(struct descent *descent, uint64_t length) {
    struct reader *reader = descent->reader;
    if (length > LIMIT_RECORD_BYTES)
        return error_set(reader->error, "a sample is longer than the limit of %d MiB",
                         LIMIT_RECORD_BYTES >> 20);
    if (!hold(reader, length))
        return false;
    const struct span sample = span_head(reader->input->unread, length);
    otlp_survey_sample(&descent->survey, sample);
    otlp_outline_add_sample(&descent->outline, sample);
    input_consume(reader->input, length);
    return true;
}

static bool take_field(struct descent *descent, const struct field_head *head) {
    struct input *input = descent->reader->input;
    if (head->field.number != inner_fields[descent->level] || head->field.type != WIRE_BYTES)
        return copy_field(descent, head);
    input_consume(input, head->head_bytes);
    if (descent->level == IN_PROFILE)
        return take_sample(descent, head->body_bytes);
    const size_t level = ++descent->level;
    descent->ends[level] = input->offset + head->body_bytes;
    descent->starts[level] =
        otlp_outline_open(&descent->outline, head->field.number, level == IN_PROFILE);
    return otlp_outline_check_room(&descent->outline, 0, descent->reader->error);
}

/* Without a length, a request ends with the dictionary that follows its resources, or else before
 * a second one. */
static bool begins_another(struct descent *descent, uint32_t field) {
    const bool is_dictionary = field == REQUEST_DICTIONARY;
    if (is_dictionary ? descent->has_dictionary && descent->has_resources
                      : descent->has_closed && field == REQUEST_RESOURCES)
        return true;
    descent->has_closed = is_dictionary && descent->has_resources;
    descent->has_resources |= field == REQUEST_RESOURCES;
    descent->has_dictionary |= is_dictionary;
    return false;
}

static bool take_fields(struct descent *descent) {
    struct input *input = descent->reader->input;
    for (;;) {
        for (; descent->level && input->offset == descent->ends[descent->level]; descent->level--)
            otlp_outline_close(&descent->outline, descent->starts[descent->level]);
        const bool has_no_end = !descent->level && descent->ends[IN_REQUEST] == UNKNOWN_END;
        if (has_no_end ? !input_need(input, 1) : input->offset == descent->ends[descent->level])
            return true;
        struct field_head head;
        if (!peek_head(descent, &head))
            return false;
        if (has_no_end && begins_another(descent, head.field.number))
            return true;
        if (!take_field(descent, &head))
            return false;
    }
}

static bool read_request(struct reader *reader, size_t prefix_length) {
    struct input *input = reader->input;
    uint64_t length = 0;
    if (!hold(reader, prefix_length))
        return false;
    for (size_t i = 0; i < prefix_length; i++)
        length = length << 8 | (uint8_t)input->unread.data[i];
    input_consume(input, prefix_length);
    struct descent descent = {.reader = reader,
                              .ends = {prefix_length ? input->offset + length : UNKNOWN_END}};
    bool ok = take_fields(&descent);
    if (ok && descent.outline.bytes.length) {
        const struct otlp_schema *schema =
            otlp_schema_find(&descent.survey, buffer_span(&descent.outline.bytes), reader->error);
        ok = schema && otlp_add_request(reader, &descent.outline, schema);
    }
    VECTOR_RELEASE(descent.survey.numbers);
    otlp_outline_release(&descent.outline);
    return ok;
}

static bool read_otlp(struct reader *reader) {
    const size_t found = find_prefix_length(reader->input->unread);
    while (input_need(reader->input, 1)) {
        const uint64_t start = reader->input->offset;
        if (!read_request(reader, found == SIZE_MAX ? 0 : found))
            return error_wrap(reader->error, "the request at byte %" PRIu64, start);
    }
    return otlp_conclude(reader);
}

const struct format format_otlp = {
    .name = "otlp",
    .summary = "OpenTelemetry's profiles, as protobuf",
    .sniff = sniff_otlp,
    .read = read_otlp,
    .is_binary = true,
};
