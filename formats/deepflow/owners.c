#include "formats/deepflow/owners.h"

enum { MOST_KEY_BYTES = 32 << 20, MOST_TAGS = 1024 };

/* DeepFlow repeats some columns among the tags. */
static void add_label(struct owners *owners, struct span key, struct span value) {
    if (!key.length || !value.length)
        return;
    struct label label = {.key = builder_add_string(owners->builder, key)};
    label.text = builder_add_string(owners->builder, value);
    for (size_t i = 0; i < owners->labels.count; i++)
        if (owners->labels.items[i].key == label.key && owners->labels.items[i].text == label.text)
            return;
    VECTOR_PUSH(owners->labels, label);
}

/* The table has no NULL: an unknown id or address is all zeroes. */
static bool is_unset(struct span key, struct span value) {
    if (span_ends_with(key, "_id") || span_ends_with(key, "_type"))
        return span_is(value, "0");
    return (span_is(key, "ip4") && span_is(value, "0.0.0.0")) ||
           (span_is(key, "ip6") && span_is(value, "::"));
}

static struct cell cell_in_role(const struct columns *columns, const struct cell *cells,
                                enum column_role role) {
    const size_t column = columns_find(columns, role);
    return column == NO_COLUMN ? (struct cell){.raw = SPAN("")} : cells[column];
}

static void add_tags(struct owners *owners, const struct columns *columns,
                     const struct cell *cells) {
    struct span names =
        cell_array(cell_in_role(columns, cells, COLUMN_TAG_NAMES), &owners->storage[0]);
    struct span values =
        cell_array(cell_in_role(columns, cells, COLUMN_TAG_VALUES), &owners->storage[1]);
    const size_t count_before = owners->labels.count;
    struct cell name;
    struct cell value;
    bool is_paired = true;
    for (size_t i = 0; is_paired && i < MOST_TAGS && cell_take_element(&names, &name); i++) {
        is_paired = cell_take_element(&values, &value);
        if (is_paired)
            add_label(owners, cell_text(name, &owners->storage[2]),
                      cell_text(value, &owners->storage[3]));
    }
    if (is_paired && !names.length && !values.length)
        return;
    owners->labels.count = count_before;
    builder_note(owners->builder, NOTE_WARNING,
                 "tags were left out where tag_names and tag_values are not two arrays of one "
                 "length, up to %d",
                 MOST_TAGS);
}

static bool is_host_total(const struct owners *owners) {
    for (size_t i = 0; i < owners->labels.count; i++)
        if (span_is(builder_string(owners->builder, owners->labels.items[i].key), "app_service"))
            return span_is(builder_string(owners->builder, owners->labels.items[i].text), "Total");
    return false;
}

static struct span folded_text(struct cell cell, struct buffer *scratch, struct buffer *storage) {
    const struct span text = span_trim(cell_text(cell, scratch));
    buffer_clear(storage);
    for (size_t i = 0; i < text.length; i++)
        buffer_add_byte(storage, column_fold(text.data[i]));
    return buffer_span(storage);
}

static bool describe(struct owners *owners, const struct columns *columns, const struct cell *cells,
                     struct owner *owner, struct error *error) {
    owners->labels.count = 0;
    for (size_t i = 0; i < columns->list.count; i++) {
        if (columns->list.items[i].role != COLUMN_LABEL)
            continue;
        const struct span key = span_of(columns->list.items[i].label_key);
        const struct span value = span_trim(cell_text(cells[i], &owners->storage[0]));
        if (!is_unset(key, value))
            add_label(owners, key, value);
    }
    add_tags(owners, columns, cells);
    const struct span event = folded_text(cell_in_role(columns, cells, COLUMN_EVENT),
                                          &owners->storage[0], &owners->storage[1]);
    const struct span unit = folded_text(cell_in_role(columns, cells, COLUMN_UNIT),
                                         &owners->storage[0], &owners->storage[2]);
    owner->type = event_types_resolve(&owners->types, owners->builder, event, unit,
                                      is_host_total(owners), error);
    owner->labels = builder_add_labels(owners->builder, owners->labels.items, owners->labels.count);
    return owner->type != NO_TYPE;
}

static struct span make_key(struct buffer *key, const struct columns *columns,
                            const struct cell *cells) {
    buffer_clear(key);
    for (size_t i = 0; i < columns->list.count; i++) {
        const enum column_role role = columns->list.items[i].role;
        if (role < COLUMN_EVENT || role == COLUMN_IGNORED)
            continue;
        const struct span raw = cells[i].raw;
        const uint32_t head = (uint32_t)raw.length << 2 | cells[i].escapes;
        char *end = buffer_reserve(key, sizeof head + raw.length);
        memcpy(end, &head, sizeof head);
        memcpy(end + sizeof head, raw.data, raw.length);
        buffer_set_length(key, key->length + sizeof head + raw.length);
    }
    return buffer_span(key);
}

bool owners_resolve(struct owners *owners, const struct columns *columns, const struct cell *cells,
                    struct owner *owner, struct error *error) {
    const struct span key = make_key(&owners->key, columns, cells);
    const uint32_t known = intern_find(&owners->keys, key.data, key.length);
    if (known != INTERN_NONE) {
        *owner = owners->by_key.items[known];
        return true;
    }
    if (!describe(owners, columns, cells, owner, error))
        return false;
    if (owners->key_bytes > MOST_KEY_BYTES)
        owners_forget(owners);
    intern(&owners->keys, key.data, key.length);
    owners->key_bytes += key.length;
    VECTOR_PUSH(owners->by_key, *owner);
    return true;
}

void owners_forget(struct owners *owners) {
    intern_release(&owners->keys);
    VECTOR_RELEASE(owners->by_key);
    owners->key_bytes = 0;
}

void owners_release(struct owners *owners) {
    owners_forget(owners);
    event_types_release(&owners->types);
    buffer_release(&owners->key);
    for (size_t i = 0; i < COUNT_OF(owners->storage); i++)
        buffer_release(&owners->storage[i]);
    VECTOR_RELEASE(owners->labels);
}
