#include "query/rows.h"

#include "base/hash.h"
#include "base/paths/order.h"
#include "names/origin/package.h"

/* A row is keyed by its role, as one byte, and then its name. */
static struct span make_key(struct buffer *key, enum row_role role, struct span name) {
    buffer_clear(key);
    buffer_add_byte(key, (char)role);
    buffer_add(key, name);
    return buffer_span(key);
}

struct span rows_keep_text(struct rows *rows, struct span text) {
    return intern_span(&rows->texts, intern(&rows->texts, text.data, text.length));
}

void rows_expect(struct rows *rows, size_t count) {
    count += ROW_TRUNCATED + 1;
    VECTOR_RESERVE(rows->all, count);
    intern_expect(&rows->keys, count);
}

uint32_t rows_add(struct rows *rows, struct span name, struct row model) {
    const struct span key = make_key(&rows->key, model.role, name);
    const uint32_t id = intern(&rows->keys, key.data, key.length);
    if (id < rows->all.count) {
        rows->all.items[id].origin = MIN(rows->all.items[id].origin, model.origin);
        return id;
    }
    model.name = span_from(intern_span(&rows->keys, id), 1);
    struct span *const texts[] = {&model.function, &model.identity, &model.file, &model.binary};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = texts[i]->length ? *texts[i] : SPAN("");
    VECTOR_PUSH(rows->all, model);
    return id;
}

void rows_init(struct rows *rows) {
    static const char *const names[] = {
        [ROW_ALL] = "all", [ROW_NO_STACK] = "[no stack]", [ROW_TRUNCATED] = "[truncated]"};
    *rows = (struct rows){0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        rows_add(rows, span_of(names[i]), (struct row){.role = i == ROW_ALL ? ROW_ROOT : ROW_MARK});
}

struct rows rows_fork(const struct rows *rows) {
    struct rows fork = {.keys = intern_fork(&rows->keys)};
    VECTOR_COPY(fork.all, rows->all);
    VECTOR_COPY(fork.recorded_names, rows->recorded_names);
    return fork;
}

void rows_release(struct rows *rows) {
    intern_release(&rows->keys);
    intern_release(&rows->texts);
    VECTOR_RELEASE(rows->all);
    VECTOR_RELEASE(rows->recorded_names);
    buffer_release(&rows->key);
}

uint32_t rows_add_group(struct rows *rows, struct span key, const struct span *value) {
    struct buffer text = {0};
    buffer_add(&text, key);
    buffer_add_byte(&text, '=');
    buffer_add(&text, value ? *value : SPAN("(none)"));
    const uint32_t row = rows_add(rows, buffer_span(&text),
                                  (struct row){.function = rows_keep_text(rows, key),
                                               .role = ROW_GROUP,
                                               .is_absent = !value});
    buffer_release(&text);
    return row;
}

void rows_add_recorded_name(struct rows *rows, uint32_t row, struct span name) {
    if (!span_equals(name, rows_get(rows, row)->name))
        VECTOR_PUSH(rows->recorded_names, (struct recorded_name){row, rows_keep_text(rows, name)});
}

uint32_t rows_find(const struct rows *rows, enum row_role role, struct span name) {
    struct buffer storage = {0};
    const struct span key = make_key(&storage, role, name);
    const uint32_t row = intern_find(&rows->keys, key.data, key.length);
    buffer_release(&storage);
    return row;
}

void rows_find_recorded(const struct rows *rows, struct span name, id_vector *found) {
    for (size_t i = 0; i < rows->recorded_names.count; i++)
        if (span_equals(rows->recorded_names.items[i].name, name))
            VECTOR_PUSH(*found, rows->recorded_names.items[i].row);
}

bool *rows_match(const struct rows *rows, struct regex *regex) {
    bool *matches = allocate(rows_count(rows), sizeof *matches);
    for (uint32_t row = 0; row < rows_count(rows); row++)
        matches[row] = regex_matches(regex, rows_get(rows, row)->name);
    for (size_t i = 0; i < rows->recorded_names.count; i++) {
        const struct recorded_name *recorded = &rows->recorded_names.items[i];
        matches[recorded->row] = matches[recorded->row] || regex_matches(regex, recorded->name);
    }
    return matches;
}

uint32_t *rows_rank(const struct rows *rows) {
    const uint32_t count = rows_count(rows);
    struct span *names = allocate(count, sizeof *names);
    for (uint32_t row = 0; row < count; row++)
        names[row] = rows_get(rows, row)->name;
    struct keyed_id *order = paths_order(names, count);
    uint32_t *ranks = allocate(count, sizeof *ranks);
    for (uint32_t i = 0; i < count; i++)
        ranks[order[i].id] = i;
    free(order);
    free(names);
    return ranks;
}

uint64_t row_family(const struct row *row) {
    struct buffer package = {0};
    package_add(&package, &(struct code){row->function, row->file, row->binary,
                                         language_of_file(row->file), row->kind});
    const struct span family = package.length ? buffer_span(&package) : row->name;
    const uint64_t hash = XXH3_64bits(family.data, family.length);
    buffer_release(&package);
    return hash;
}

const struct short_names *rows_shorten(const struct rows *rows, const struct short_names *earlier) {
    struct span *names = allocate_zeroed(rows_count(rows), sizeof *names);
    for (uint32_t row = 0; row < rows_count(rows); row++)
        if (rows_get(rows, row)->role == ROW_FRAME)
            names[row] = rows_get(rows, row)->name;
    const struct short_names *short_names = short_names_new(names, rows_count(rows), earlier);
    free(names);
    return short_names;
}
