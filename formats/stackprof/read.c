/* Ruby's stackprof, as JSON. With `raw: true` it has stacks, and otherwise only a call graph. */
#include "base/timestamp.h"
#include "formats/common/json/sniff.h"
#include "formats/common/spool.h"
#include "formats/stackprof/frames.h"

#include <inttypes.h>

struct dump {
    struct reader *reader;
    struct json_reader *json;
    struct ruby_frames frames;
    /* The first two hold, for each stack: its depth, so many ids or lines, and a count. */
    struct spool stacks, lines, delays_us;
    bool has_frames, is_timed;
    int64_t interval, missed;
    uint64_t delays_taken;
    int64_t time_ns;
    id_vector path;
};

static enum confidence sniff_stackprof(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {
        {"frames", "total_samples"}, {"gc_samples", NULL}, {"missed_samples", NULL}};
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

static void read_numbers(struct json_reader *json, struct spool *spool) {
    json_enter(json, JSON_ARRAY);
    for (int64_t number = 0; json_next_item(json) && json_read_integer(json, &number);)
        spool_put(spool, number);
}

static void read_member(struct dump *dump, struct span key) {
    struct json_reader *json = dump->json;
    struct builder *builder = dump->reader->builder;
    struct spool *spool = span_is(key, "raw")                    ? &dump->stacks
                          : span_is(key, "raw_lines")            ? &dump->lines
                          : span_is(key, "raw_timestamp_deltas") ? &dump->delays_us
                                                                 : NULL;
    int64_t *number = span_is(key, "interval")         ? &dump->interval
                      : span_is(key, "missed_samples") ? &dump->missed
                                                       : NULL;
    const bool is_frames = span_is(key, "frames");
    const bool is_mode = span_is(key, "mode");
    struct span mode;
    if (json_take_null(json))
        return;
    dump->has_frames |= is_frames;
    if (spool) {
        read_numbers(json, spool);
    } else if (number) {
        json_read_integer(json, number);
    } else if (is_frames) {
        ruby_frames_read(&dump->frames, json);
    } else if (!is_mode) {
        json_skip(json);
    } else if (json_expect(json, JSON_STRING, &mode)) {
        builder_metadata(builder)->period_type = builder_add_string(builder, mode);
        dump->is_timed = span_is(mode, "cpu") || span_is(mode, "wall");
    }
}

static int64_t next_time(struct dump *dump) {
    const int64_t delay_us = spool_take(&dump->delays_us);
    dump->delays_taken++;
    return dump->time_ns = MIN(
               call_sum(dump->time_ns, call_product(MAX(delay_us, 0), NANOSECONDS_PER_MICROSECOND)),
               INT64_MAX / 2);
}

/* Older dumps have lines only by function, so a leaf's are dealt out among its stacks. */
static bool add_samples(struct dump *dump, struct ruby_function *leaf, int64_t count) {
    struct builder *builder = dump->reader->builder;
    for (int64_t part = 0; count > 0; count -= part) {
        const bool has_time = dump->delays_taken < dump->delays_us.count;
        part = has_time ? 1 : count;
        if (leaf && !dump->lines.count)
            VECTOR_LAST(dump->path) = ruby_frames_at_line(
                &dump->frames, leaf, ruby_frames_take_line(&dump->frames, leaf, &part));
        const uint32_t node = builder_add_stack(builder, dump->path.items, dump->path.count);
        if (!builder_add_sample(builder, node, 0, has_time ? next_time(dump) : NO_TIME, &part,
                                dump->reader->error))
            return false;
    }
    return true;
}

static int32_t next_line(struct dump *dump) {
    const int64_t line = dump->lines.count ? spool_take(&dump->lines) : 0;
    return line > 0 && line <= INT32_MAX ? (int32_t)line : 0;
}

static bool add_stacks(struct dump *dump) {
    struct error *error = dump->reader->error;
    if (dump->lines.count && dump->lines.count != dump->stacks.count)
        return error_set(error, "\"raw_lines\" is not as long as \"raw\"");
    for (uint64_t left = dump->stacks.count; left;) {
        const uint64_t depth = (uint64_t)spool_take(&dump->stacks);
        if (left < 2 || depth > left - 2)
            return error_set(error, "\"raw\" ends inside a stack");
        if (!reader_check_depth(dump->reader, depth))
            return false;
        left -= depth + 2;
        struct ruby_function *function = NULL;
        next_line(dump);
        for (dump->path.count = 0; dump->path.count < depth;) {
            const int64_t id = spool_take(&dump->stacks);
            function = ruby_frames_find(&dump->frames, (uint64_t)id);
            if (!function)
                return error_set(error, "\"raw\" has the frame %" PRId64 ", which is not listed",
                                 id);
            const uint32_t frame = ruby_frames_at_line(&dump->frames, function, next_line(dump));
            VECTOR_PUSH(dump->path, frame);
        }
        next_line(dump);
        const int64_t count = spool_take(&dump->stacks);
        if (count < 0)
            return error_set(error, "\"raw\" has a negative count");
        if (!add_samples(dump, function, count))
            return false;
    }
    return true;
}

static bool conclude(struct dump *dump) {
    struct builder *builder = dump->reader->builder;
    struct metadata *meta = builder_metadata(builder);
    if (!dump->has_frames)
        return error_set(dump->reader->error, "there are no \"frames\"");
    meta->period = MAX(dump->interval, 0);
    meta->period_unit = builder_add_text(builder, dump->is_timed ? "microseconds" : "count");
    if (dump->missed > 0)
        builder_note(builder, NOTE_WARNING, "stackprof missed %" PRId64 " samples", dump->missed);
    return dump->stacks.count ? add_stacks(dump) : ruby_frames_add_graph(&dump->frames);
}

static bool read_stackprof(struct reader *reader) {
    struct dump dump = {.reader = reader,
                        .json = json_reader_new(reader->input, reader->error),
                        .frames.graph = {.reader = reader, .width = 1}};
    builder_add_counter(reader->builder, "samples");
    json_enter(dump.json, JSON_OBJECT);
    for (struct span key; json_next_member(dump.json, &key);)
        read_member(&dump, key);
    bool ok = json_expect(dump.json, JSON_END, NULL) && conclude(&dump);
    struct spool *spools[] = {&dump.stacks, &dump.lines, &dump.delays_us};
    for (size_t i = 0; i < COUNT_OF(spools); i++) {
        ok = spool_check(spools[i], reader->error) && ok;
        spool_release(spools[i]);
    }
    json_reader_free(dump.json);
    ruby_frames_release(&dump.frames);
    VECTOR_RELEASE(dump.path);
    return ok;
}

const struct format format_stackprof = {
    .name = "stackprof",
    .summary = "the JSON of Ruby's stackprof",
    .sniff = sniff_stackprof,
    .read = read_stackprof,
};
