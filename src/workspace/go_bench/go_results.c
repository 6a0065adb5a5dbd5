#include "workspace/go_bench/go_results.h"

#include "base/decimal.h"
#include "formats/common/json/document.h"
#include "formats/io/file_stream.h"
#include "formats/io/transcode.h"

enum { MOST_BYTES = 256 << 20 };

static const char *const metric_units[] = {"ns/op", "B/op", "allocs/op"};

struct parsing {
    go_result_vector *results;
    struct span name; /* the last one seen: a benchmark's own output parts it from its figures */
    size_t invocation;
    bool has_result; /* in this invocation */
};

/* Negative unless the word is a number. */
static double number_of(struct span word) {
    struct decimal number;
    return decimal_parse(word, &number) <= DECIMAL_ROUNDED ? decimal_to_double(number) : -1;
}

static bool is_name(struct span word) {
    return span_take_prefix(&word, "Benchmark") &&
           (!word.length || word.data[0] < 'a' || word.data[0] > 'z');
}

static void add_result(struct parsing *parsing, double count, double nanoseconds,
                       struct span rest) {
    struct go_result result = {.processors = 1,
                               .count = count,
                               .metrics = {nanoseconds, -1, -1},
                               .invocation = parsing->invocation};
    struct span name = parsing->name;
    const size_t dash = span_find_last(name, '-');
    if (dash != SPAN_NOT_FOUND && number_of(span_from(name, dash + 1)) >= 1) {
        result.processors = number_of(span_from(name, dash + 1));
        name.length = dash;
    }
    result.name = span_copy(name);
    for (struct span value = span_take_word(&rest); value.length; value = span_take_word(&rest)) {
        const struct span unit = span_take_word(&rest);
        for (size_t metric = GO_BYTES; metric < GO_METRIC_COUNT; metric++)
            if (span_is(unit, metric_units[metric]))
                result.metrics[metric] = number_of(value);
    }
    VECTOR_PUSH(*parsing->results, result);
    parsing->has_result = true;
    parsing->name.length = 0;
}

/* A log may put a time or a job's name before every line, so words count wherever they stand. */
static bool parse_line(struct parsing *parsing, struct span line, struct error *error) {
    if (span_is(line, "FAIL") || span_find_text(line, "--- FAIL:") != SPAN_NOT_FOUND)
        return error_set(error, "`go test` failed, so its figures cannot be used");
    if (span_is(line, "PASS") || span_find_text(line, "goos: ") != SPAN_NOT_FOUND) {
        parsing->invocation += parsing->has_result;
        parsing->has_result = false;
    }
    struct span before[2] = {0};
    for (struct span word = span_take_word(&line); word.length; word = span_take_word(&line)) {
        const bool ends_column =
            !line.length || span_starts_with(line, "\t") || span_starts_with(line, "  ");
        const bool is_logged = parsing->name.length && before[1].length && !ends_column;
        if (is_name(word) && !is_logged && !span_ends_with(word, ":"))
            parsing->name = word;
        if (span_is(word, metric_units[GO_NANOSECONDS]) && parsing->name.length &&
            number_of(before[0]) >= 0 && number_of(before[1]) >= 0) {
            if (number_of(before[0]) == 0 || number_of(before[1]) == 0)
                return error_set(error, "%.*s has no operations, or they took no time",
                                 SPAN_QUOTE(parsing->name));
            add_result(parsing, number_of(before[0]), number_of(before[1]), line);
            return true;
        }
        if (span_is(word, "BENCH:")) /* heads the log of the result before */
            return true;
        before[0] = before[1];
        before[1] = word;
    }
    return true;
}

/* -json cuts the text into events, even within a line. */
static void add_unwrapped(struct span text, struct buffer *out) {
    struct json_document document = {0};
    while (text.length) {
        const struct span line = span_take_until(&text, '\n');
        struct error ignored;
        const struct json_value *event =
            span_starts_with(line, "{") ? json_document_parse(&document, line, &ignored) : NULL;
        const struct json_value *output = json_member(event, "Output");
        if (output) {
            buffer_add(out, output->text);
        } else if (!event) {
            buffer_add(out, line);
            buffer_add_byte(out, '\n');
        }
    }
    json_document_release(&document);
}

static bool read_text(const char *path, struct buffer *text, struct error *error) {
    struct load_monitor unseen = {0};
    struct stream *stream = file_stream_open(path, &unseen, error);
    if (!stream)
        return false;
    struct input *input = input_new(stream);
    struct buffer decoded = {0};
    const bool ok = input_need(input, MOST_BYTES) ? error_set(error, "the file is too large")
                    : input->failed               ? error_set(error, "%s", input->failure.text)
                                                  : transcode_text(input->unread, &decoded, error);
    if (ok)
        add_unwrapped(buffer_span(&decoded), text);
    buffer_release(&decoded);
    input_free(input);
    return ok;
}

bool go_results_read(const char *path, go_result_vector *results, struct error *error) {
    const size_t earlier = results->count;
    struct parsing parsing = {results,
                              .invocation = earlier ? VECTOR_LAST(*results).invocation + 1 : 0};
    struct buffer text = {0};
    bool ok = read_text(path, &text, error);
    size_t line_number = 1;
    for (struct span rest = buffer_span(&text); ok && rest.length; line_number++)
        ok = parse_line(&parsing, span_trim(span_take_until(&rest, '\n')), error) ||
             error_wrap(error, "line %zu", line_number);
    buffer_release(&text);
    if (ok && results->count == earlier)
        ok = error_set(error, "no line is a benchmark's result, such as \"BenchmarkSort-8 5526 "
                              "433557 ns/op\"");
    return ok || error_wrap(error, "%s", path);
}

void go_results_release(go_result_vector *results) {
    for (size_t i = 0; i < results->count; i++)
        free(results->items[i].name);
    VECTOR_RELEASE(*results);
}
