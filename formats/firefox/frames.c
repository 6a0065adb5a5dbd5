#include "formats/firefox/frames.h"

#include "formats/firefox/location.h"

#include <ctype.h>

void frame_source_open(struct frame_source *source, const struct code_tables *code) {
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        source->frames[field] = table_take_indexes(&code->tables[TABLE_FRAMES], field);
        source->funcs[field] = table_take_indexes(&code->tables[TABLE_FUNCS], field);
    }
    source->resource_libraries = table_take_indexes(&code->tables[TABLE_RESOURCES], FIELD_LIB);
    source->is_raw = source->frames[FIELD_LOCATION].count;
    source->count = source->frames[source->is_raw ? FIELD_LOCATION : FIELD_FUNC].count;
}

void frame_source_release(struct frame_source *source) {
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        VECTOR_RELEASE(source->frames[field]);
        VECTOR_RELEASE(source->funcs[field]);
    }
    VECTOR_RELEASE(source->resource_libraries);
    VECTOR_RELEASE(source->mappings);
    buffer_release(&source->text);
}

static uint32_t keep_text(struct frame_source *source) {
    const uint32_t string = builder_add_string(source->builder, buffer_span(&source->text));
    buffer_clear(&source->text);
    return string;
}

static uint32_t add_lower_case(struct frame_source *source, uint32_t string) {
    const struct span text = document_string(source->document, string);
    for (size_t i = 0; i < text.length; i++)
        buffer_add_byte(&source->text, (char)tolower((unsigned char)text.data[i]));
    return keep_text(source);
}

static uint32_t add_mapping(struct frame_source *source, size_t index) {
    uint32_t *mapping = id_vector_slot(&source->mappings, index);
    if (*mapping)
        return *mapping;
    const struct library *library = &source->libraries->items[index];
    const struct span path = document_string(source->document, library->path);
    for (size_t i = 0; i < path.length; i++)
        buffer_add_byte(&source->text, (char)(path.data[i] == '\\' ? '/' : path.data[i]));
    if (!path.length)
        buffer_add(&source->text, document_string(source->document, library->name));
    struct mapping added = {.limit = MAPPING_FROM_BASE, .path = keep_text(source)};
    added.build_id = add_lower_case(source, library->code_id);
    added.debug_id = add_lower_case(source, library->breakpad_id);
    return *mapping = builder_add_mapping(source->builder, added);
}

static bool find_string(const struct frame_source *source, int64_t index, const char *from,
                        size_t row, struct span *text) {
    if (!index_check(index, source->strings->count, from, row, source->error))
        return false;
    *text = document_string(source->document, source->strings->items[index]);
    return true;
}

static int32_t position_at(const index_vector *column, size_t row) {
    const int64_t position = index_at(column, row);
    return position > 0 && position <= INT32_MAX ? (int32_t)position : 0;
}

static uint32_t add_file(struct frame_source *source, struct span file) {
    gecko_add_path(&source->text, file);
    return keep_text(source);
}

static bool place_in_library(struct frame_source *source, size_t row, size_t func,
                             struct frame *frame) {
    int64_t library = index_at(&source->frames[FIELD_LIB], row);
    const int64_t resource = index_at(&source->funcs[FIELD_RESOURCE], func);
    const char *from = "frameTable.lib";
    if (resource != INDEX_NONE && source->resource_libraries.count && library == INDEX_NONE) {
        /* A column of libraries may stop at the last resource that is one. */
        row = (size_t)resource;
        library = index_at(&source->resource_libraries, row);
        from = "resourceTable.lib";
    }
    if (library == INDEX_NONE)
        return true;
    if (!index_check(library, source->libraries->count, from, row, source->error))
        return false;
    frame->mapping = add_mapping(source, (size_t)library);
    return true;
}

static bool find_file(const struct frame_source *source, size_t func, struct span *file) {
    const int64_t name = index_at(&source->funcs[FIELD_FILE_NAME], func);
    const int64_t row = index_at(&source->funcs[FIELD_SOURCE], func);
    if (row == INDEX_NONE)
        return name == INDEX_NONE || find_string(source, name, "funcTable.fileName", func, file);
    return index_check(row, source->source_names->count, "funcTable.source", func, source->error) &&
           find_string(source, source->source_names->items[row], "sources.filename", (size_t)row,
                       file);
}

static bool describe_processed(struct frame_source *source, size_t row, struct frame *frame) {
    const index_vector *names = &source->funcs[FIELD_NAME];
    const int64_t index = source->frames[FIELD_FUNC].items[row];
    const size_t func = (size_t)index;
    struct span name;
    struct span file = SPAN("");
    if (!index_check(index, names->count, "frameTable.func", row, source->error) ||
        !find_string(source, names->items[func], "funcTable.name", func, &name) ||
        !find_file(source, func, &file) || !place_in_library(source, row, func, frame))
        return false;
    if (!gecko_parse_address(name, &frame->address))
        frame->name = builder_add_string(source->builder, name);
    const int64_t address = index_at(&source->frames[FIELD_ADDRESS], row);
    if (address != INDEX_NONE && address != INDEX_BAD)
        frame->address = (uint64_t)address;
    frame->file = add_file(source, file);
    frame->start_line = position_at(&source->funcs[FIELD_LINE_NUMBER], func);
    frame->column = position_at(&source->funcs[FIELD_COLUMN_NUMBER], func);
    frame->inlined = position_at(&source->frames[FIELD_INLINE_DEPTH], row) > 0;
    return true;
}

static void place_address(struct frame_source *source, struct frame *frame) {
    for (size_t i = 0; i < source->libraries->count; i++) {
        const struct library *library = &source->libraries->items[i];
        if (frame->address >= library->start && frame->address < library->end) {
            frame->address += library->offset - library->start;
            frame->mapping = add_mapping(source, i);
            return;
        }
    }
}

static uint32_t find_binary(struct frame_source *source, struct span name) {
    for (size_t i = 0; i < source->libraries->count; i++)
        if (span_equals(name, document_string(source->document, source->libraries->items[i].name)))
            return add_mapping(source, i);
    return builder_add_mapping(source->builder,
                               (struct mapping){.path = builder_add_string(source->builder, name)});
}

static bool describe_raw(struct frame_source *source, size_t row, struct frame *frame) {
    struct span text;
    if (!find_string(source, source->frames[FIELD_LOCATION].items[row], "frameTable.location", row,
                     &text))
        return false;
    uint64_t address = 0;
    if (gecko_parse_address(text, &address)) {
        frame->address = address;
        place_address(source, frame);
        return true;
    }
    const struct gecko_location location = gecko_location_parse(text);
    if (!location.name.length && location.file.length) {
        buffer_add_text(&source->text, "(root scope) ");
        buffer_add(&source->text, location.file);
    }
    buffer_add(&source->text, location.name);
    frame->name = keep_text(source);
    frame->file = add_file(source, location.file);
    frame->column = location.column;
    if (location.binary.length) {
        frame->mapping = find_binary(source, location.binary);
        frame->line = location.line;
    } else {
        frame->start_line = location.line;
    }
    return true;
}

/* A label has a line of Firefox's own source, without the file. */
static void set_line(const struct frame_source *source, size_t row, struct frame *frame) {
    const int32_t line = position_at(&source->frames[FIELD_LINE], row);
    if (line && frame->file) {
        frame->line = line;
        frame->column = position_at(&source->frames[FIELD_COLUMN], row);
    } else if (!frame->line && !frame->address) {
        frame->line = frame->start_line;
    }
}

static enum frame_kind kind_of(const struct frame_source *source, const struct frame *frame,
                               struct span category) {
    const struct profile *profile = builder_profile(source->builder);
    const struct span binary =
        span_basename(profile_string(profile, profile_mapping(profile, frame->mapping)->path));
    if (span_is(category, "Kernel") || span_starts_with(binary, "[kernel.kallsyms]"))
        return FRAME_KERNEL;
    if ((span_starts_with(binary, "jit") && span_ends_with(binary, ".dump")) ||
        (span_starts_with(binary, "perf-") && span_ends_with(binary, ".map")))
        return FRAME_JIT;
    const bool is_label = frame->name && !frame->file && !frame->mapping;
    return source->meta->is_firefox &&
                   (is_label || gecko_is_browser_file(profile_string(profile, frame->file)))
               ? FRAME_BUILTIN
               : FRAME_PLAIN;
}

bool frame_source_describe(struct frame_source *source, size_t row,
                           struct described_frame *described) {
    struct frame frame = {0};
    if (!(source->is_raw ? describe_raw : describe_processed)(source, row, &frame))
        return false;
    const id_vector *categories = &source->meta->categories;
    const uint64_t index = (uint64_t)index_at(&source->frames[FIELD_CATEGORY], row);
    const struct span category =
        document_string(source->document, index < categories->count ? categories->items[index] : 0);
    set_line(source, row, &frame);
    frame.kind = (uint16_t)kind_of(source, &frame, category);
    described->category = builder_add_string(source->builder, category);
    described->as_leaf = described->as_caller = builder_add_frame(source->builder, frame);
    /* Processing moves a return address back into its call, so in a raw profile that is to do. */
    if (source->is_raw && frame.address) {
        frame.address--;
        described->as_caller = builder_add_frame(source->builder, frame);
    }
    return true;
}
