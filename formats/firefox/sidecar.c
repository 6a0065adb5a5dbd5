/* Only symbols are used. The lines and inlined calls beside them are those of one address in the
 * function, and wrong for the others. */
#include "formats/firefox/sidecar.h"

#include "formats/common/json/document.h"

#include <ctype.h>

enum { UUID_DIGITS = 32 };

struct place {
    uint64_t library, address;
};

struct sidecar {
    struct intern_table libraries; /* their UUIDs, as lower-case digits */
    struct intern_table places;
    VECTOR(struct span) names; /* by place */
    size_t named;
};

typedef VECTOR(struct span) span_vector;

static bool find_text(const span_vector *texts, const struct json_value *index, struct span *text) {
    struct span digits = json_is(index, JSON_NUMBER) ? index->text : SPAN("");
    uint64_t row = 0;
    if (!span_take_unsigned(&digits, 10, &row) || digits.length || row >= texts->count)
        return false;
    *text = texts->items[row];
    return true;
}

static uint32_t add_library(struct sidecar *sidecar, struct span id) {
    char digits[UUID_DIGITS];
    size_t count = 0;
    for (size_t i = 0; i < id.length && count < UUID_DIGITS; i++)
        if (id.data[i] != '-')
            digits[count++] = (char)tolower((unsigned char)id.data[i]);
    return intern(&sidecar->libraries, digits, count);
}

static bool add_addresses(struct sidecar *sidecar, const struct json_value *library,
                          const span_vector *symbols) {
    const struct json_value *id = json_member(library, "debug_id");
    if (!json_is(id, JSON_STRING))
        return false;
    struct place place = {.library = add_library(sidecar, id->text)};
    JSON_FOR_EACH(pair, json_member(library, "known_addresses")) {
        struct span digits = json_first(pair) ? json_first(pair)->text : SPAN("");
        struct span name;
        if (!span_take_unsigned(&digits, 10, &place.address) || digits.length ||
            !find_text(symbols, json_item(pair, 1), &name))
            return false;
        if (intern(&sidecar->places, &place, sizeof place) == sidecar->names.count)
            VECTOR_PUSH(sidecar->names, name);
    }
    return true;
}

static bool index_names(struct sidecar *sidecar, const struct json_value *root,
                        struct error *error) {
    const struct json_value *libraries = json_member(root, "data");
    span_vector strings = {0};
    span_vector symbols = {0};
    JSON_FOR_EACH(string, json_member(root, "string_table"))
    VECTOR_PUSH(strings, string->text);
    bool ok = json_is(libraries, JSON_ARRAY) || error_set(error, "there is no array \"data\"");
    size_t number = 0;
    for (const struct json_value *library = json_first(libraries); ok && library;
         library = json_following(library), number++) {
        symbols.count = 0;
        JSON_FOR_EACH(symbol, json_member(library, "symbol_table")) {
            struct span name = SPAN("");
            ok &= find_text(&strings, json_member(symbol, "symbol"), &name);
            VECTOR_PUSH(symbols, name);
        }
        ok = (ok && add_addresses(sidecar, library, &symbols)) ||
             error_set(error, "data[%zu] lacks its id, or refers to a row that is not there",
                       number);
    }
    VECTOR_RELEASE(strings);
    VECTOR_RELEASE(symbols);
    return ok;
}

static void name_frame(void *context, struct builder *builder, uint32_t frame_id,
                       struct frame frame, id_vector *frames) {
    (void)frame_id;
    struct sidecar *sidecar = context;
    const struct mapping *mapping = profile_mapping(builder_profile(builder), frame.mapping);
    if (!frame.name && !frame.system_name && mapping->debug_id) {
        const struct span id = span_head(builder_string(builder, mapping->debug_id), UUID_DIGITS);
        const struct place place = {intern_find(&sidecar->libraries, id.data, id.length),
                                    frame.address};
        const uint32_t known = intern_find(&sidecar->places, &place, sizeof place);
        if (known < sidecar->names.count) {
            frame.name = builder_add_string(builder, sidecar->names.items[known]);
            sidecar->named++;
        }
    }
    VECTOR_PUSH(*frames, builder_add_frame(builder, frame));
}

bool samply_sidecar_apply(struct input *input, struct builder *builder, size_t *named,
                          struct error *error) {
    struct json_reader *json = json_reader_new(input, error);
    struct json_document document = {0};
    struct sidecar sidecar = {0};
    const struct json_value *root = json_document_read(&document, json);
    const bool ok = root && json_expect(json, JSON_END, NULL) && index_names(&sidecar, root, error);
    if (ok) {
        builder_rewrite_frames(builder, (struct frame_rewriter){name_frame, .context = &sidecar});
        builder_forget_stacks(builder);
    }
    *named = sidecar.named;
    json_reader_free(json);
    json_document_release(&document);
    intern_release(&sidecar.libraries);
    intern_release(&sidecar.places);
    VECTOR_RELEASE(sidecar.names);
    return ok;
}
