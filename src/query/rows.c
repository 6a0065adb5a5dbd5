#include "query/rows.h"

#include <inttypes.h>

/* A row is keyed by its role, as one byte, and then its name. */
static void begin_key(struct buffer *key, enum row_role role) {
    buffer_clear(key);
    buffer_add_byte(key, (char)role);
}

static struct span keep_text(struct rows *rows, struct span text) {
    return text.length ? intern_span(&rows->texts, intern(&rows->texts, text.data, text.length))
                       : SPAN("");
}

static uint32_t add_row(struct rows *rows, const struct buffer *key, struct row row) {
    const uint32_t id = intern(&rows->keys, key->data, key->length);
    if (id < rows->all.count)
        return id;
    row.name = span_from(intern_span(&rows->keys, id), 1);
    row.function = span_equals(row.function, row.name) ? row.name : keep_text(rows, row.function);
    row.file = keep_text(rows, row.file);
    row.binary = keep_text(rows, row.binary);
    VECTOR_PUSH(rows->all, row);
    return id;
}

void rows_init(struct rows *rows) {
    static const char *const names[] = {
        [ROW_ALL] = "all", [ROW_NO_STACK] = "[no stack]", [ROW_TRUNCATED] = "[truncated]"};
    struct buffer key = {0};
    *rows = (struct rows){0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const enum row_role role = i == ROW_ALL ? ROW_ROOT : ROW_MARK;
        begin_key(&key, role);
        buffer_add_text(&key, names[i]);
        add_row(rows, &key, (struct row){.role = role});
    }
    buffer_release(&key);
}

void rows_release(struct rows *rows) {
    intern_release(&rows->keys);
    intern_release(&rows->texts);
    VECTOR_RELEASE(rows->all);
}

/* Without the build sandbox's prefix, "./" or doubled slashes, as pprof prints files. */
static void add_clean_path(struct buffer *out, struct span path) {
    span_take_prefix(&path, "/proc/self/cwd/");
    if (span_find_text(path, ":/") != SPAN_NOT_FOUND) {
        buffer_add(out, path); /* a URL */
        return;
    }
    if (span_take_prefix(&path, "/"))
        buffer_add_byte(out, '/');
    const size_t start = out->length;
    while (path.length) {
        const struct span part = span_take_until(&path, '/');
        const struct span written = span_from(buffer_span(out), start);
        const struct span last = span_basename(written);
        if (span_is(part, "..") && last.length && !span_is(last, "..")) {
            buffer_set_length(out, out->length - MIN(last.length + 1, written.length));
        } else if (part.length && !span_is(part, ".")) {
            if (written.length)
                buffer_add_byte(out, '/');
            buffer_add(out, part);
        }
    }
}

static void separate(struct buffer *key) {
    if (key->length > 1)
        buffer_add_byte(key, ' ');
}

static void add_name(struct buffer *key, const struct row *row, uint64_t address,
                     enum granularity granularity) {
    const bool shows_line = (granularity == BY_LINE || granularity == BY_ADDRESS) && row->line;
    const bool shows_function =
        granularity != BY_FILE && granularity != BY_BINARY && row->function.length;
    const bool shows_file =
        granularity != BY_FUNCTION && granularity != BY_BINARY && (row->file.length || shows_line);
    if (granularity == BY_ADDRESS && address)
        buffer_printf(key, "%016" PRIx64, address);
    if (shows_function) {
        separate(key);
        buffer_add(key, row->function);
    }
    if (shows_file) {
        separate(key);
        add_clean_path(key, row->file);
        if (shows_line)
            buffer_printf(key, ":%" PRId32, row->line);
    }
    if (shows_function || shows_file)
        return;
    separate(key);
    const struct span binary = span_basename(row->binary);
    if (binary.length)
        buffer_printf(key, "[%.*s]", (int)binary.length, binary.data);
    else
        buffer_add_text(key, "<unknown>");
}

uint32_t *rows_add_frames(struct rows *rows, struct names *names, enum granularity granularity) {
    const struct profile *profile = names->profile;
    uint32_t *frame_rows = allocate_zeroed(intern_count(&profile->frames), sizeof *frame_rows);
    uint32_t *symbol_rows = allocate_zeroed(intern_count(&profile->strings), sizeof *symbol_rows);
    struct buffer key = {0};
    for (uint32_t i = 0; i < intern_count(&profile->frames); i++) {
        const struct frame *frame = profile_frame(profile, i);
        const uint32_t symbol = names_symbol(names, frame);
        frame_rows[i] = frame->kind == FRAME_TRUNCATED ? ROW_TRUNCATED : symbol_rows[symbol];
        if (frame_rows[i])
            continue;
        const struct row row = {
            .function = names_text(names, symbol),
            .file = profile_string(profile, frame->file),
            .binary = profile_string(profile, profile_mapping(profile, frame->mapping)->path),
            .line =
                granularity == BY_FUNCTION && frame->start_line ? frame->start_line : frame->line,
            .kind = frame->kind,
        };
        begin_key(&key, ROW_FRAME);
        add_name(&key, &row, frame->address, granularity);
        frame_rows[i] = add_row(rows, &key, row);
        if (symbol && granularity == BY_FUNCTION)
            symbol_rows[symbol] = frame_rows[i];
    }
    buffer_release(&key);
    free(symbol_rows);
    return frame_rows;
}

uint32_t rows_add_like(struct rows *rows, uint32_t model, struct span name) {
    struct buffer key = {0};
    begin_key(&key, rows_get(rows, model)->role);
    buffer_add(&key, name);
    const uint32_t row = add_row(rows, &key, *rows_get(rows, model));
    buffer_release(&key);
    return row;
}

uint32_t rows_add_group(struct rows *rows, struct span key, const struct span *value) {
    struct buffer text = {0};
    begin_key(&text, ROW_GROUP);
    buffer_add(&text, key);
    buffer_add_byte(&text, '=');
    buffer_add(&text, value ? *value : SPAN("(none)"));
    const uint32_t row =
        add_row(rows, &text, (struct row){.function = key, .role = ROW_GROUP, .is_absent = !value});
    buffer_release(&text);
    return row;
}

uint32_t rows_find(const struct rows *rows, enum row_role role, struct span name) {
    struct buffer key = {0};
    begin_key(&key, role);
    buffer_add(&key, name);
    const uint32_t row = intern_find(&rows->keys, key.data, key.length);
    buffer_release(&key);
    return row;
}
