/* V8's .cpuprofile, and its .heapprofile, which is the same tree with sizes. */
#include "formats/common/json/sniff.h"
#include "formats/cpuprofile/v8.h"

static enum confidence sniff_cpuprofile(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {
        {"nodes", "callFrame"}, {"head", "callFrame"},    {"head", "functionName"},
        {"head", "callUID"},    {"profile", "callFrame"}, {"result", "callFrame"},
    };
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

/* Producers hold these as doubles, and only their whole microseconds are used. */
static void read_clock(struct json_reader *json, double *reading) {
    struct span text;
    if (json_take_null(json) || !json_expect(json, JSON_NUMBER, &text))
        return;
    struct decimal number;
    if (decimal_parse(text, &number) > DECIMAL_ROUNDED)
        json_fail(json, "overflow: the time %.*s is out of range", SPAN_QUOTE(text));
    else
        *reading = decimal_to_double(number);
}

static void read_time(struct v8 *v8) {
    struct span text;
    struct decimal microseconds;
    int64_t time_ns = 0;
    if (!json_expect(v8->json, JSON_NUMBER, &text))
        return;
    if (decimal_parse(text, &microseconds) > DECIMAL_ROUNDED ||
        (microseconds.places <= 3 &&
         __builtin_mul_overflow(microseconds.digits, power_of_ten(3 - microseconds.places),
                                &time_ns))) {
        json_fail(v8->json, "overflow: the time %.*s is out of range", SPAN_QUOTE(text));
        return;
    }
    if (microseconds.places > 3)
        time_ns = microseconds.digits / power_of_ten(microseconds.places - 3);
    v8->has_fractions |= microseconds.places > 0;
    spool_put(&v8->times_ns, time_ns);
}

static void read_times(struct v8 *v8, bool are_timestamps) {
    if (v8->times_ns.count || json_peek(v8->json) == JSON_NULL) {
        json_skip(v8->json);
        return;
    }
    v8->has_timestamps = are_timestamps;
    json_enter(v8->json, JSON_ARRAY);
    while (json_next_item(v8->json))
        read_time(v8);
}

static void read_samples(struct v8 *v8) {
    if (json_take_null(v8->json))
        return;
    json_enter(v8->json, JSON_ARRAY);
    for (int64_t id = 0; json_next_item(v8->json);) {
        if (json_peek(v8->json) == JSON_OBJECT)
            json_skip(v8->json); /* a heap sample, which the tree's sizes already include */
        else if (json_read_integer(v8->json, &id))
            spool_put(&v8->samples, id);
    }
}

static void read_tree(struct v8 *v8, bool is_nested) {
    if (v8->has_nodes)
        json_fail(v8->json, "a second call tree; a file can hold only one");
    v8->has_nodes = true;
    v8->is_nested = is_nested;
    if (is_nested) {
        v8_read_node(v8);
        return;
    }
    json_enter(v8->json, JSON_ARRAY);
    while (json_next_item(v8->json))
        v8_read_node(v8);
}

static void read_member(struct v8 *v8, struct span key) {
    if (span_is(key, "nodes") || span_is(key, "head"))
        read_tree(v8, span_is(key, "head"));
    else if (span_is(key, "samples"))
        read_samples(v8);
    else if (span_is(key, "timeDeltas") || span_is(key, "timestamps"))
        read_times(v8, span_is(key, "timestamps"));
    else if (span_is(key, "startTime"))
        read_clock(v8->json, &v8->start);
    else if (span_is(key, "endTime"))
        read_clock(v8->json, &v8->end);
    else
        json_skip(v8->json);
}

/* The inspector protocol's reply to Profiler.stop is {"result": {"profile": ...}}. */
static bool read_document(struct v8 *v8) {
    struct json_reader *json = v8->json;
    json_enter(json, JSON_OBJECT);
    for (size_t depth = 1; depth && json_ok(json);) {
        struct span key;
        if (!json_next_member(json, &key))
            depth--;
        else if (!span_is(key, "result") && !span_is(key, "profile"))
            read_member(v8, key);
        else if (json_peek(json) == JSON_OBJECT)
            depth += json_enter(json, JSON_OBJECT);
        else
            json_skip(json);
    }
    return json_expect(json, JSON_END, NULL) &&
           (v8->has_nodes ||
            error_set(v8->reader->error, "there is no call tree: neither \"nodes\" nor \"head\""));
}

static bool read_cpuprofile(struct reader *reader) {
    struct v8 v8 = {.reader = reader, .json = json_reader_new(reader->input, reader->error)};
    bool ok = read_document(&v8) && v8_link_nodes(&v8) && v8_add_samples(&v8);
    ok = spool_check(&v8.samples, reader->error) && spool_check(&v8.times_ns, reader->error) && ok;
    json_reader_free(v8.json);
    v8_release_nodes(&v8);
    VECTOR_RELEASE(v8.ticks.lines);
    spool_release(&v8.samples);
    spool_release(&v8.times_ns);
    return ok;
}

const struct format format_cpuprofile = {
    .name = "cpuprofile",
    .summary = "V8's .cpuprofile and .heapprofile: Node, Chrome, Deno, Bun",
    .sniff = sniff_cpuprofile,
    .read = read_cpuprofile,
};
