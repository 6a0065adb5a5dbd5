#include "formats/common/json/document.h"

/* Rows repeat their keys and much of their text, so the table is kept until it has grown large. */
enum { TEXTS_KEPT = 4096 };

static struct span keep_text(struct json_document *document, struct span text) {
    return text.length
               ? intern_span(&document->texts, intern(&document->texts, text.data, text.length))
               : SPAN("");
}

/* An array or object whose end is still to come. */
struct open_value {
    size_t index, last_child;
};

const struct json_value *json_document_read(struct json_document *document,
                                            struct json_reader *json) {
    document->values.count = 0;
    if (intern_count(&document->texts) > TEXTS_KEPT)
        json_document_release(document);
    VECTOR(struct open_value) open = {0};
    struct span key = SPAN("");
    do {
        const struct json_token token = json_next(json);
        const size_t index = document->values.count;
        if (token.kind > JSON_OBJECT && (!open.count || token.kind == JSON_FAILED)) {
            json_fail(json, "expected a value, not %s", json_kind_name(token.kind));
            break;
        }
        if (token.kind == JSON_KEY) {
            key = keep_text(document, token.text);
            continue;
        }
        if (token.kind == JSON_CLOSE) {
            const struct open_value closed = open.items[--open.count];
            document->values.items[closed.index].extent = index - closed.index;
            document->values.items[closed.last_child].is_last |= closed.last_child != closed.index;
            continue;
        }
        VECTOR_PUSH(document->values, (struct json_value){.kind = token.kind,
                                                          .is_last = !open.count,
                                                          .key = key,
                                                          .text = keep_text(document, token.text),
                                                          .extent = 1,
                                                          .line = json_line(json)});
        key = SPAN("");
        if (open.count) {
            document->values.items[VECTOR_LAST(open).index].count++;
            VECTOR_LAST(open).last_child = index;
        }
        if (token.kind == JSON_ARRAY || token.kind == JSON_OBJECT)
            VECTOR_PUSH(open, (struct open_value){index, index});
    } while (open.count);
    VECTOR_RELEASE(open);
    return json_ok(json) ? document->values.items : NULL;
}

const struct json_value *json_document_parse(struct json_document *document, struct span text,
                                             struct error *error) {
    struct json_reader *json = json_reader_of_span(text, error);
    const struct json_value *root = json_document_read(document, json);
    const bool ok = json_expect(json, JSON_END, NULL);
    json_reader_free(json);
    return ok ? root : NULL;
}

void json_document_release(struct json_document *document) {
    VECTOR_RELEASE(document->values);
    intern_release(&document->texts);
    *document = (struct json_document){0};
}

const struct json_value *json_first(const struct json_value *container) {
    return container && container->count ? container + 1 : NULL;
}

const struct json_value *json_following(const struct json_value *value) {
    return value && !value->is_last ? value + value->extent : NULL;
}

const struct json_value *json_item(const struct json_value *array, size_t index) {
    const struct json_value *item = json_is(array, JSON_ARRAY) ? json_first(array) : NULL;
    while (item && index--)
        item = json_following(item);
    return item;
}

const struct json_value *json_member(const struct json_value *object, const char *key) {
    const struct json_value *found = NULL;
    JSON_FOR_EACH(member, json_is(object, JSON_OBJECT) ? object : NULL) {
        if (span_is(member->key, key))
            found = member;
    }
    return found;
}

bool json_is(const struct json_value *value, enum json_kind kind) {
    return value && value->kind == kind;
}
