/* speedscope's own JSON, which py-spy, rbspy, dotnet-trace and others write. */
#include "formats/common/json/sniff.h"
#include "formats/speedscope/speedscope.h"

#include <inttypes.h>

static enum confidence sniff_speedscope(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {
        {"$schema", SPEEDSCOPE_SCHEMA}, {"profiles", "sampled"},  {"profiles", "evented"},
        {"profiles", "startValue"},     {"profiles", "endValue"},
    };
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

static int32_t read_position(struct json_reader *json) {
    int64_t number = 0;
    if (!json_take_null(json))
        json_read_integer(json, &number);
    return number > 0 && number <= INT32_MAX ? (int32_t)number : 0;
}

static void read_frame(struct speedscope *file) {
    struct builder *builder = file->reader->builder;
    struct frame frame = {0};
    json_enter(file->json, JSON_OBJECT);
    for (struct span key; json_next_member(file->json, &key);) {
        if (span_is(key, "name"))
            frame.name = speedscope_read_text(file);
        else if (span_is(key, "file"))
            frame.file = speedscope_read_text(file);
        else if (span_is(key, "line"))
            frame.line = read_position(file->json);
        else if (span_is(key, "col"))
            frame.column = read_position(file->json);
        else
            json_skip(file->json);
    }
    if (span_is(builder_string(builder, frame.name), "[truncated]"))
        frame.kind = FRAME_TRUNCATED;
    VECTOR_PUSH(file->frames, builder_add_frame(builder, frame));
}

static void read_shared(struct speedscope *file) {
    json_enter(file->json, JSON_OBJECT);
    for (struct span key; json_next_member(file->json, &key);) {
        if (!span_is(key, "frames")) {
            json_skip(file->json);
            continue;
        }
        json_enter(file->json, JSON_ARRAY);
        while (json_next_item(file->json))
            read_frame(file);
    }
}

static struct span note_text(struct speedscope *file, const char *what) {
    struct builder *builder = file->reader->builder;
    const uint32_t text = speedscope_read_text(file);
    if (text)
        builder_note(builder, NOTE_COMMENT, "%s: %s", what, builder_text(builder, text));
    return builder_string(builder, text);
}

static bool read_document(struct speedscope *file) {
    struct json_reader *json = file->json;
    bool has_profiles = false;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "shared")) {
            read_shared(file);
        } else if (span_is(key, "profiles")) {
            has_profiles = json_enter(json, JSON_ARRAY);
            while (json_next_item(json))
                speedscope_read_part(file);
        } else if (span_is(key, "name")) {
            note_text(file, "name");
        } else if (span_is(key, "exporter")) {
            file->may_be_dotnet |=
                span_starts_with(note_text(file, "exporter"), "Microsoft.Diagnostics.");
        } else {
            json_skip(json);
        }
    }
    return json_expect(json, JSON_END, NULL) &&
           (has_profiles || error_set(file->reader->error, "there is no member \"profiles\""));
}

static uint32_t shared_frame(void *file, uint32_t index) {
    return ((const struct speedscope *)file)->frames.items[index];
}

static bool resolve_frames(struct speedscope *file) {
    const struct profile *profile = builder_profile(file->reader->builder);
    for (size_t i = 1; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].frame >= file->frames.count)
            return error_set(file->reader->error,
                             "a stack has frame %" PRIu32 ", but \"shared\" lists %zu frames",
                             profile->nodes.items[i].frame, file->frames.count);
    if (!file->may_be_dotnet || !speedscope_resolve_dotnet_frames(file))
        builder_replace_frames(file->reader->builder, shared_frame, file);
    return true;
}

/* Entries of unequal weight may each be many samples, so their number says nothing of noise. */
static void mark_true_counts(const struct speedscope *file) {
    struct builder *builder = file->reader->builder;
    if (file->has_uneven_weights || file->counter == NO_TYPE)
        return;
    for (uint32_t i = 0; i < builder_profile(builder)->types.count; i++)
        builder_set_counter(builder, i, file->counter);
}

static bool read_speedscope(struct reader *reader) {
    struct speedscope file = {.reader = reader,
                              .json = json_reader_new(reader->input, reader->error),
                              .counter = NO_TYPE};
    const bool ok = read_document(&file) && resolve_frames(&file);
    mark_true_counts(&file);
    json_reader_free(file.json);
    VECTOR_RELEASE(file.frames);
    return ok;
}

const struct format format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope JSON, sampled or evented: py-spy, rbspy, dotnet-trace",
    .sniff = sniff_speedscope,
    .read = read_speedscope,
};
