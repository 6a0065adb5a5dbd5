/* One JSON value held whole, for small documents and for the rows of large ones. */
#pragma once

#include "base/intern.h"
#include "formats/common/json/reader.h"

/* Keys and texts are followed by a NUL. */
struct json_value {
    enum json_kind kind; /* up to JSON_OBJECT */
    bool is_last;        /* in its array or object */
    struct span key;     /* empty unless it is a member */
    struct span text;    /* of a number or string; else empty */
    size_t count;        /* of items or members */
    size_t extent;       /* values in it at any depth, itself included */
    uint64_t line;
};

/* A zeroed document is empty. Values live until it is read into again or released. */
struct json_document {
    VECTOR(struct json_value) values;
    struct intern_table texts;
};

/* Takes the reader's next value; NULL if the reader fails. */
const struct json_value *json_document_read(struct json_document *document,
                                            struct json_reader *json);
/* `text` must be exactly one value; else NULL, with an error. */
const struct json_value *json_document_parse(struct json_document *document, struct span text,
                                             struct error *error);
void json_document_release(struct json_document *document);

/* These accept NULL and values of any kind, and give NULL or false where there is no answer. */

const struct json_value *json_first(const struct json_value *container);
const struct json_value *json_following(const struct json_value *value);
const struct json_value *json_item(const struct json_value *array, size_t index);
/* The last member of that name, as in JavaScript. */
const struct json_value *json_member(const struct json_value *object, const char *key);
bool json_is(const struct json_value *value, enum json_kind kind);

#define JSON_FOR_EACH(child, container)                                                            \
    for (const struct json_value *(child) = json_first(container); (child);                        \
         (child) = json_following(child))
