/* DHAT's JSON, from Valgrind or from Rust's dhat crate. Its stacks come before their frames. */
#include "formats/common/json/reader.h"
#include "formats/common/json/sniff.h"
#include "formats/common/scan.h"
#include "formats/common/valgrind_frame.h"

#include <inttypes.h>

enum { VERSION = 2 };

static const struct {
    const char *key, *name, *unit;
    bool is_level;
} measures[] = {
    {"tb", "alloc_space", "bytes", false}, {"tbk", "alloc_objects", "count", false},
    {"gb", "peak_space", "bytes", true},   {"gbk", "peak_objects", "count", true},
    {"eb", "inuse_space", "bytes", true},  {"ebk", "inuse_objects", "count", true},
    {"rb", "read", "bytes", false},        {"wb", "written", "bytes", false},
};

struct dhat {
    struct reader *reader;
    struct json_reader *json;
    bool is_recorded[COUNT_OF(measures)];
    bool has_stacks;
    id_vector stack;  /* of rows in the table of frames, which stand for frames until the end */
    id_vector frames; /* by row */
    int64_t last_row;
};

static enum confidence sniff_dhat(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {{"dhatFileVersion", NULL}};
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

/* Row 0 is the root, which is no frame. */
static void read_stack(struct dhat *dhat) {
    json_enter(dhat->json, JSON_ARRAY);
    for (int64_t row = 0; json_next_item(dhat->json) && json_read_integer(dhat->json, &row);) {
        if (row < 0 || row > INT32_MAX || dhat->stack.count > LIMIT_STACK_DEPTH)
            json_fail(dhat->json, "the frame %" PRId64 " is out of range, or too deep", row);
        else if (row)
            VECTOR_PUSH(dhat->stack, (uint32_t)row);
        dhat->last_row = MAX(dhat->last_row, row);
    }
}

static void read_site(struct dhat *dhat) {
    struct json_reader *json = dhat->json;
    struct reader *reader = dhat->reader;
    int64_t values[COUNT_OF(measures)] = {0};
    dhat->stack.count = 0;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        size_t type = 0;
        while (type < COUNT_OF(measures) && !span_is(key, measures[type].key))
            type++;
        if (type < COUNT_OF(measures))
            dhat->is_recorded[type] = json_read_integer(json, &values[type]);
        else if (span_is(key, "fs"))
            read_stack(dhat);
        else
            json_skip(json);
    }
    uint32_t node = 0;
    if (json_ok(json) &&
        !(scan_add_stack(reader, &dhat->stack, &node) &&
          builder_add_sample(reader->builder, node, 0, NO_TIME, values, reader->error)))
        json_fail(json, "%s", reader->error->text);
}

static void read_member(struct dhat *dhat, struct span key) {
    struct json_reader *json = dhat->json;
    struct builder *builder = dhat->reader->builder;
    struct span text;
    int64_t version = VERSION;
    if (span_is(key, "pps")) {
        dhat->has_stacks = json_enter(json, JSON_ARRAY);
        while (json_next_item(json))
            read_site(dhat);
    } else if (span_is(key, "ftbl")) {
        json_enter(json, JSON_ARRAY);
        while (json_next_item(json) && json_expect(json, JSON_STRING, &text))
            VECTOR_PUSH(dhat->frames, valgrind_frame_add(builder, text));
    } else if (span_is(key, "dhatFileVersion")) {
        if (json_read_integer(json, &version) && version != VERSION)
            json_fail(json, "this is version %" PRId64 " of DHAT's format; only %d is known",
                      version, VERSION);
    } else if (span_is(key, "bsu")) {
        if (json_expect(json, JSON_STRING, &text))
            builder_set_unit(builder, 0, builder_text(builder, builder_add_string(builder, text)));
    } else if (span_is(key, "cmd") || span_is(key, "mode")) {
        const char *what = span_is(key, "cmd") ? "cmd" : "mode";
        if (json_expect(json, JSON_STRING, &text))
            builder_note(builder, NOTE_COMMENT, "%s: %.*s", what, (int)text.length, text.data);
    } else {
        json_skip(json);
    }
}

static uint32_t frame_of_row(void *context, uint32_t row) {
    return ((const struct dhat *)context)->frames.items[row];
}

static bool conclude(struct dhat *dhat) {
    struct builder *builder = dhat->reader->builder;
    if (!dhat->has_stacks)
        return error_set(dhat->reader->error, "there are no stacks: \"pps\" is missing");
    if (dhat->last_row && (uint64_t)dhat->last_row >= dhat->frames.count)
        return error_set(dhat->reader->error,
                         "a stack has the frame %" PRId64 ", and \"ftbl\" has only %zu",
                         dhat->last_row, dhat->frames.count);
    builder_replace_frames(builder, frame_of_row, dhat);
    for (uint32_t type = COUNT_OF(measures) - 1; type; type--)
        if (!dhat->is_recorded[type])
            builder_remove_type(builder, type);
    builder_metadata(builder)->default_type = builder_type(builder, 0)->name;
    return true;
}

static bool read_dhat(struct reader *reader) {
    struct dhat dhat = {.reader = reader, .json = json_reader_new(reader->input, reader->error)};
    for (uint32_t type = 0; type < COUNT_OF(measures); type++) {
        builder_add_type(reader->builder, measures[type].name, measures[type].unit);
        builder_set_gauge(reader->builder, type, measures[type].is_level);
        builder_set_exact(reader->builder, type, true);
    }
    json_enter(dhat.json, JSON_OBJECT);
    for (struct span key; json_next_member(dhat.json, &key);)
        read_member(&dhat, key);
    const bool ok = json_expect(dhat.json, JSON_END, NULL) && conclude(&dhat);
    json_reader_free(dhat.json);
    VECTOR_RELEASE(dhat.stack);
    VECTOR_RELEASE(dhat.frames);
    return ok;
}

const struct format format_dhat = {
    .name = "dhat",
    .summary = "the heap profile of DHAT, from Valgrind or Rust",
    .sniff = sniff_dhat,
    .read = read_dhat,
};
