/* OpenTelemetry's profiles as JSON, one request or one to a line. Each is turned into protobuf
 * as it streams past. */
#include "formats/common/json/reader.h"
#include "formats/common/json/sniff.h"
#include "formats/otlp/request.h"

#include <endian.h>
#include <inttypes.h>

enum shape {
    SHAPE_NUMBER,
    SHAPE_DOUBLE,
    SHAPE_TEXT,
    SHAPE_OF_1_3,
    SHAPE_OF_1_6,
    IN_REQUEST, /* the rest are messages */
    IN_DICTIONARY,
    IN_RESOURCE,
    IN_RESOURCE_ITSELF,
    IN_SCOPE,
    IN_PROFILE,
    IN_TYPE,
    IN_SAMPLE,
    IN_MAPPING,
    IN_LOCATION,
    IN_LINE,
    IN_FUNCTION,
    IN_LINK,
    IN_STACK,
    IN_ATTRIBUTE,
    IN_VALUE,
    IN_ARRAY,
};

struct member {
    enum shape within;
    const char *key;
    uint32_t field; /* as in otlp_schema_of_json */
    enum shape shape;
};

#define TABLES(within, first)                                                                      \
    {within, "mappingTable", (first), IN_MAPPING},                                                 \
        {within, "locationTable", (first) + 1, IN_LOCATION},                                       \
        {within, "functionTable", (first) + 2, IN_FUNCTION},                                       \
        {within, "linkTable", (first) + 3, IN_LINK},                                               \
        {within, "stringTable", (first) + 4, SHAPE_TEXT}, {                                        \
        within, "attributeTable", (first) + 5, IN_ATTRIBUTE                                        \
    }

static const struct member members[] = {
    {IN_SAMPLE, "stackIndex", 1, SHAPE_NUMBER},
    {IN_SAMPLE, "attributeIndices", 2, SHAPE_NUMBER},
    {IN_SAMPLE, "linkIndex", 3, SHAPE_NUMBER},
    {IN_SAMPLE, "values", 4, SHAPE_NUMBER},
    {IN_SAMPLE, "value", 4, SHAPE_NUMBER},
    {IN_SAMPLE, "timestampsUnixNano", 5, SHAPE_NUMBER},
    {IN_SAMPLE, "locationsStartIndex", 6, SHAPE_NUMBER},
    {IN_SAMPLE, "locationsLength", 7, SHAPE_NUMBER},
    {IN_REQUEST, "resourceProfiles", REQUEST_RESOURCES, IN_RESOURCE},
    {IN_REQUEST, "dictionary", REQUEST_DICTIONARY, IN_DICTIONARY},
    {IN_REQUEST, "stringTable", 0, SHAPE_OF_1_6},
    TABLES(IN_DICTIONARY, 1),
    {IN_DICTIONARY, "stackTable", 7, IN_STACK},
    {IN_RESOURCE, "resource", RESOURCE_ITSELF, IN_RESOURCE_ITSELF},
    {IN_RESOURCE, "scopeProfiles", RESOURCE_SCOPES, IN_SCOPE},
    {IN_RESOURCE_ITSELF, "attributes", RESOURCE_ATTRIBUTES, IN_ATTRIBUTE},
    {IN_SCOPE, "profiles", SCOPE_PROFILES, IN_PROFILE},
    {IN_PROFILE, "sampleType", PROFILE_TYPES, IN_TYPE},
    {IN_PROFILE, "samples", PROFILE_SAMPLES, IN_SAMPLE},
    {IN_PROFILE, "sample", PROFILE_SAMPLES, IN_SAMPLE},
    {IN_PROFILE, "timeUnixNano", 3, SHAPE_NUMBER},
    {IN_PROFILE, "timeNanos", 3, SHAPE_NUMBER},
    {IN_PROFILE, "durationNano", 4, SHAPE_NUMBER},
    {IN_PROFILE, "durationNanos", 4, SHAPE_NUMBER},
    {IN_PROFILE, "periodType", 5, IN_TYPE},
    {IN_PROFILE, "period", 6, SHAPE_NUMBER},
    {IN_PROFILE, "locationIndices", 7, SHAPE_NUMBER},
    {IN_PROFILE, "attributeIndices", 11, SHAPE_NUMBER},
    {IN_PROFILE, "profile", 0, SHAPE_OF_1_3},
    TABLES(IN_PROFILE, 21),
    {IN_TYPE, "typeStrindex", 1, SHAPE_NUMBER},
    {IN_TYPE, "unitStrindex", 2, SHAPE_NUMBER},
    {IN_MAPPING, "memoryStart", 1, SHAPE_NUMBER},
    {IN_MAPPING, "memoryLimit", 2, SHAPE_NUMBER},
    {IN_MAPPING, "fileOffset", 3, SHAPE_NUMBER},
    {IN_MAPPING, "filenameStrindex", 4, SHAPE_NUMBER},
    {IN_MAPPING, "attributeIndices", 5, SHAPE_NUMBER},
    {IN_LOCATION, "mappingIndex", 1, SHAPE_NUMBER},
    {IN_LOCATION, "address", 2, SHAPE_NUMBER},
    {IN_LOCATION, "lines", 3, IN_LINE},
    {IN_LOCATION, "line", 3, IN_LINE},
    {IN_LOCATION, "attributeIndices", 4, SHAPE_NUMBER},
    {IN_LINE, "functionIndex", 1, SHAPE_NUMBER},
    {IN_LINE, "line", 2, SHAPE_NUMBER},
    {IN_LINE, "column", 3, SHAPE_NUMBER},
    {IN_FUNCTION, "nameStrindex", 1, SHAPE_NUMBER},
    {IN_FUNCTION, "systemNameStrindex", 2, SHAPE_NUMBER},
    {IN_FUNCTION, "filenameStrindex", 3, SHAPE_NUMBER},
    {IN_FUNCTION, "startLine", 4, SHAPE_NUMBER},
    {IN_LINK, "traceId", 3, SHAPE_TEXT},
    {IN_LINK, "spanId", 4, SHAPE_TEXT},
    {IN_STACK, "locationIndices", 1, SHAPE_NUMBER},
    {IN_ATTRIBUTE, "key", 1, SHAPE_TEXT},
    {IN_ATTRIBUTE, "keyStrindex", 1, SHAPE_NUMBER},
    {IN_ATTRIBUTE, "value", 2, IN_VALUE},
    {IN_ATTRIBUTE, "unitStrindex", 3, SHAPE_NUMBER},
    {IN_VALUE, "stringValue", 1, SHAPE_TEXT},
    {IN_VALUE, "bytesValue", 1, SHAPE_TEXT},
    {IN_VALUE, "boolValue", 2, SHAPE_NUMBER},
    {IN_VALUE, "intValue", 3, SHAPE_NUMBER},
    {IN_VALUE, "doubleValue", 4, SHAPE_DOUBLE},
    {IN_VALUE, "arrayValue", 5, IN_ARRAY},
    {IN_VALUE, "stringValueStrindex", 8, SHAPE_NUMBER},
    {IN_ARRAY, "values", 1, IN_VALUE},
};

/* An open object or array. */
struct level {
    const struct member *member;
    bool is_array;
    size_t start;
};

struct translation {
    struct json_reader *json;
    struct otlp_outline outline;
    VECTOR(struct level) levels;
};

static enum confidence sniff_otlp_json(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {{"resourceProfiles", NULL},
                                             {"resource_profiles", NULL},
                                             {"dictionary", "mappingTable"},
                                             {"dictionary", "attributeTable"}};
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

/* protobuf's JSON may also spell "stackIndex" as "stack_index". */
static bool is_key(struct span written, const char *key) {
    for (; *key; key++) {
        const bool is_parted = *key >= 'A' && *key <= 'Z' && span_take_prefix(&written, "_");
        if (!written.length || written.data[0] != (is_parted ? *key - 'A' + 'a' : *key))
            return false;
        written = span_from(written, 1);
    }
    return !written.length;
}

static const struct member *find_member(enum shape within, struct span key) {
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (members[i].within == within && is_key(key, members[i].key))
            return &members[i];
    return NULL;
}

static void add_tag(struct otlp_outline *out, const struct member *member, enum wire_type type) {
    otlp_outline_add_varint(out, member->field << 3 | type);
}

/* Numbers of 64 bits are written as strings. */
static bool parse_integer(struct json_token token, uint64_t *number) {
    struct span digits = token.text;
    struct decimal value;
    *number = token.kind == JSON_TRUE;
    if (token.kind == JSON_TRUE || token.kind == JSON_FALSE ||
        (span_take_unsigned(&digits, 10, number) && !digits.length))
        return true;
    const bool ok = decimal_parse(token.text, &value) == DECIMAL_EXACT && !value.places;
    *number = ok ? (uint64_t)value.digits : 0;
    return ok;
}

static void add_scalar(struct translation *translation, const struct member *member,
                       struct json_token token) {
    struct otlp_outline *out = &translation->outline;
    uint64_t number = 0;
    if (member->shape == SHAPE_TEXT && token.kind == JSON_STRING) {
        add_tag(out, member, WIRE_BYTES);
        otlp_outline_add_varint(out, token.text.length);
        buffer_add(&out->bytes, token.text);
    } else if (member->shape == SHAPE_DOUBLE) {
        char *text = span_copy(token.text);
        const double real = strtod(text, NULL);
        free(text);
        memcpy(&number, &real, sizeof number);
        number = htole64(number);
        add_tag(out, member, WIRE_FIXED64);
        buffer_add(&out->bytes, (struct span){(const char *)&number, sizeof number});
    } else if (member->shape == SHAPE_NUMBER && parse_integer(token, &number)) {
        add_tag(out, member, WIRE_VARINT);
        otlp_outline_add_varint(out, number);
    } else {
        json_fail(translation->json, "\"%s\" cannot be %s like this", member->key,
                  json_kind_name(token.kind));
    }
}

static void take_value(struct translation *translation, const struct member *member) {
    const struct json_token token = json_next(translation->json);
    struct otlp_outline *out = &translation->outline;
    if (member->shape == SHAPE_OF_1_3 || member->shape == SHAPE_OF_1_6) {
        json_fail(translation->json, "%s",
                  member->shape == SHAPE_OF_1_3 ? OTLP_REFUSAL("1.3") : OTLP_REFUSAL("1.6"));
    } else if (token.kind == JSON_ARRAY) {
        VECTOR_PUSH(translation->levels, (struct level){member, true, 0});
    } else if (token.kind == JSON_OBJECT && member->shape >= IN_REQUEST) {
        const size_t start = otlp_outline_open(out, member->field, member->shape == IN_PROFILE);
        VECTOR_PUSH(translation->levels, (struct level){member, false, start});
    } else if (token.kind != JSON_NULL && token.kind != JSON_FAILED) {
        add_scalar(translation, member, token);
    }
    struct error too_long;
    if (!otlp_outline_check_room(out, 0, &too_long))
        json_fail(translation->json, "%s", too_long.text);
}

static void close_level(struct translation *translation) {
    const struct level level = translation->levels.items[--translation->levels.count];
    struct otlp_outline *outline = &translation->outline;
    if (level.start && level.member->shape == IN_SAMPLE)
        otlp_outline_add_sample(outline, otlp_outline_take_back(outline, level.start));
    else if (level.start)
        otlp_outline_close(outline, level.start);
}

static bool translate_request(struct translation *translation) {
    static const struct member request = {IN_REQUEST, "", 0, IN_REQUEST};
    struct json_reader *json = translation->json;
    otlp_outline_release(&translation->outline);
    if (json_enter(json, JSON_OBJECT))
        VECTOR_PUSH(translation->levels, (struct level){&request, false, 0});
    while (translation->levels.count && json_ok(json)) {
        const struct level level = VECTOR_LAST(translation->levels);
        struct span key = SPAN("");
        if (!(level.is_array ? json_next_item(json) : json_next_member(json, &key))) {
            close_level(translation);
            continue;
        }
        const struct member *member =
            level.is_array ? level.member : find_member(level.member->shape, key);
        if (member)
            take_value(translation, member);
        else if (level.member->shape == IN_SAMPLE)
            json_fail(json, "a sample has \"%.*s\", so " OTLP_REFUSAL("of an unknown version"),
                      SPAN_QUOTE(key));
        else
            json_skip(json);
    }
    return json_ok(json);
}

static bool read_otlp_json(struct reader *reader) {
    struct translation translation = {.json = json_reader_new(reader->input, reader->error)};
    bool ok = true;
    while (ok && json_peek(translation.json) != JSON_END)
        ok = translate_request(&translation) &&
             (otlp_add_request(reader, &translation.outline, &otlp_schema_of_json) ||
              error_wrap(reader->error, "the request that ends on line %" PRIu64,
                         json_line(translation.json)));
    json_reader_free(translation.json);
    otlp_outline_release(&translation.outline);
    VECTOR_RELEASE(translation.levels);
    return ok && otlp_conclude(reader);
}

const struct format format_otlp_json = {
    .name = "otlp-json",
    .summary = "OpenTelemetry's profiles, as JSON",
    .sniff = sniff_otlp_json,
    .read = read_otlp_json,
};
