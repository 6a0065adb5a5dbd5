/* Metadata is a table of strings and a tree of elements, like XML:
 * root > metadata > class > field > annotation. */
#include "formats/jfr/metadata.h"

#include "base/units.h"
#include "formats/jfr/strings.h"

#include <inttypes.h>

/* The JDK's widest event has about 30. */
enum { MOST_FIELDS = 4096 };

/* The attributes of an element that matter here. */
struct element {
    struct span tag;
    struct span name, id, class_id, dimension, constant_pool, value;
    size_t children_left;
};

struct parser {
    struct jfr_metadata *metadata;
    struct jfr_cursor cursor;
    VECTOR(struct span) strings;
};

static void take_strings(struct parser *parser) {
    struct intern_table *table = &parser->metadata->strings;
    struct buffer text = {0};
    for (size_t left = jfr_take_count(&parser->cursor); left && !parser->cursor.failed; left--) {
        uint64_t key = 0;
        buffer_clear(&text);
        if (!jfr_take_string(&parser->cursor, &text, &key))
            jfr_give_up(&parser->cursor);
        VECTOR_PUSH(parser->strings,
                    intern_span(table, intern(table, buffer_text(&text), text.length)));
    }
    buffer_release(&text);
}

static struct span take_text(struct parser *parser) {
    const uint64_t index = jfr_take_varint(&parser->cursor);
    if (index < parser->strings.count)
        return parser->strings.items[index];
    jfr_give_up(&parser->cursor);
    return SPAN("");
}

static struct element take_element(struct parser *parser) {
    struct element element = {.tag = take_text(parser), .name = SPAN("")};
    for (size_t left = jfr_take_count(&parser->cursor); left && !parser->cursor.failed; left--) {
        const struct span key = take_text(parser);
        const struct span value = take_text(parser);
        if (span_is(key, "name"))
            element.name = value;
        else if (span_is(key, "id"))
            element.id = value;
        else if (span_is(key, "class"))
            element.class_id = value;
        else if (span_is(key, "dimension"))
            element.dimension = value;
        else if (span_is(key, "constantPool"))
            element.constant_pool = value;
        else if (span_is(key, "value"))
            element.value = value;
    }
    element.children_left = jfr_take_count(&parser->cursor);
    return element;
}

static uint64_t parse_id(struct parser *parser, struct span text) {
    uint64_t id = 0;
    if (!text.length || !span_take_unsigned(&text, 10, &id) || text.length)
        jfr_give_up(&parser->cursor);
    return id;
}

static enum jfr_layout layout_of(struct span name) {
    static const struct {
        const char *name;
        enum jfr_layout layout;
    } primitives[] = {
        {"boolean", JFR_BYTE}, {"byte", JFR_BYTE},     {"char", JFR_INT},
        {"short", JFR_INT},    {"int", JFR_INT},       {"long", JFR_LONG},
        {"float", JFR_FLOAT},  {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
    };
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (span_is(name, primitives[i].name))
            return primitives[i].layout;
    return JFR_STRUCT;
}

static void add_element(struct parser *parser, const struct element *element, struct span parent) {
    struct jfr_metadata *metadata = parser->metadata;
    if (span_is(element->tag, "class") && span_is(parent, "metadata")) {
        VECTOR_PUSH(metadata->types,
                    (struct jfr_type){.name = element->name,
                                      .id = parse_id(parser, element->id),
                                      .layout = layout_of(element->name),
                                      .first_field = (uint32_t)metadata->fields.count});
    } else if (span_is(element->tag, "field") && span_is(parent, "class") &&
               metadata->types.count) {
        VECTOR_LAST(metadata->types).field_count++;
        VECTOR_PUSH(metadata->fields,
                    (struct jfr_field){.name = element->name,
                                       .type_id = parse_id(parser, element->class_id),
                                       .is_array = span_is(element->dimension, "1"),
                                       .is_pooled = span_is(element->constant_pool, "true")});
    } else if (span_is(element->tag, "annotation") && span_is(parent, "field") &&
               metadata->fields.count && span_ends_with(element->value, "SECONDS")) {
        /* Only @Timespan has such values: NANOSECONDS, MILLISECONDS... */
        VECTOR_LAST(metadata->fields).unit_ns = unit_lookup(element->value).size;
    }
}

static void take_elements(struct parser *parser) {
    VECTOR(struct element) open = {0};
    VECTOR_PUSH(open, take_element(parser));
    while (open.count && !parser->cursor.failed) {
        if (!VECTOR_LAST(open).children_left--) {
            open.count--;
            continue;
        }
        const struct element element = take_element(parser);
        add_element(parser, &element, VECTOR_LAST(open).tag);
        VECTOR_PUSH(open, element);
    }
    VECTOR_RELEASE(open);
}

static int compare_ids(const void *left, const void *right) {
    return COMPARE(((const struct jfr_type *)left)->id, ((const struct jfr_type *)right)->id);
}

static bool link_types(struct jfr_metadata *metadata, struct error *error) {
    VECTOR_SORT(metadata->types, compare_ids);
    for (size_t i = 0; i < metadata->types.count; i++)
        if (metadata->types.items[i].field_count > MOST_FIELDS)
            return error_set(error, "the type %.*s has more fields than the limit of %d",
                             SPAN_QUOTE(metadata->types.items[i].name), MOST_FIELDS);
    for (size_t i = 0; i < metadata->fields.count; i++) {
        struct jfr_field *field = &metadata->fields.items[i];
        field->type = jfr_type_of_id(metadata, field->type_id);
        if (!field->type)
            return error_set(error, "the field %.*s is of type %" PRIu64 ", which is not declared",
                             SPAN_QUOTE(field->name), field->type_id);
    }
    return true;
}

bool jfr_metadata_read(struct jfr_metadata *metadata, struct jfr_cursor event,
                       struct error *error) {
    struct parser parser = {.metadata = metadata, .cursor = event};
    for (int i = 0; i < 3; i++)
        jfr_take_varint(&parser.cursor); /* its time, duration and id */
    take_strings(&parser);
    take_elements(&parser);
    VECTOR_RELEASE(parser.strings);
    return parser.cursor.failed ? error_set(error, "the metadata is damaged")
                                : link_types(metadata, error);
}

void jfr_metadata_release(struct jfr_metadata *metadata) {
    intern_release(&metadata->strings);
    VECTOR_RELEASE(metadata->types);
    VECTOR_RELEASE(metadata->fields);
}

const struct jfr_type *jfr_type_of_id(const struct jfr_metadata *metadata, uint64_t id) {
    return metadata->types.count
               ? bsearch(&(struct jfr_type){.id = id}, metadata->types.items, metadata->types.count,
                         sizeof(struct jfr_type), compare_ids)
               : NULL;
}

const struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name) {
    for (size_t i = 0; i < metadata->types.count; i++)
        if (span_is(metadata->types.items[i].name, name))
            return &metadata->types.items[i];
    return NULL;
}
