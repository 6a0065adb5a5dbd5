/* Go's goroutine dumps, alone or in a log. There each line has a prefix, and the lines of several
 * programs may alternate. */
#include "formats/go/traceback.h"
#include "formats/io/log_prefix.h"

enum { LONGEST_PREFIX = 512, MOST_LINES_BETWEEN = 20 };

struct log {
    struct log_prefix prefix;
    struct buffer writer;
    struct intern_table writers;
    VECTOR(struct traceback) tracebacks; /* by id in `writers` */
    uint32_t current;
};

/* Whether the line starts a goroutine behind any prefix, which it then learns. */
static bool learn_from_header(struct span line, struct log_prefix *prefix) {
    static const char start[] = "goroutine ";
    for (size_t at = 0; span_ends_with(line, ":") && at < MIN(line.length, LONGEST_PREFIX); at++) {
        uint64_t id = 0;
        struct span status;
        if ((!at || is_blank(line.data[at - 1])) && span_starts_with(span_from(line, at), start) &&
            traceback_parse_header(span_from(line, at), &id, &status)) {
            *prefix = log_prefix_learn(span_head(line, at));
            return true;
        }
    }
    return false;
}

static struct span without_indentation(struct span line) {
    line = span_trim(line);
    span_take_prefix(&line, SYSLOG_TAB);
    return line;
}

/* Go's own logger prefixes only the first line of a message, which the first call below shows. */
static void shorten_to_call(struct log_prefix *prefix, struct span line, struct buffer *writer) {
    struct log_prefix shorter = *prefix;
    for (shorter.words = 0; shorter.words < prefix->words; shorter.words++) {
        struct span text = line;
        log_prefix_take(&shorter, &text, writer);
        if (traceback_called_function(span_trim(text)).length)
            prefix->words = shorter.words;
    }
}

/* Takes the prefix off a trimmed line. A line without one continues the line before it. */
static bool take_prefix(struct log_prefix *prefix, struct span *line, struct buffer *writer) {
    if (!learn_from_header(*line, prefix) && span_ends_with(*line, ")"))
        shorten_to_call(prefix, *line, writer);
    const bool has_prefix = log_prefix_take(prefix, line, writer);
    *line = without_indentation(*line);
    return has_prefix;
}

static void turn_to_writer(struct log *log, struct reader *reader) {
    const struct span writer = buffer_span(&log->writer);
    log->current = intern(&log->writers, writer.data, writer.length);
    if (log->current == log->tracebacks.count)
        VECTOR_PUSH(log->tracebacks,
                    (struct traceback){.reader = reader,
                                       .writer = builder_add_string(reader->builder, writer)});
}

/* That of the first goroutine, so that the crash report above it is understood. */
static struct log_prefix find_first_prefix(struct span head) {
    struct log_prefix prefix = {0};
    for (struct span line; sniff_line(&head, false, &line);)
        if (learn_from_header(span_trim(line), &prefix))
            break;
    return prefix;
}

static bool read_log(struct log *log, struct reader *reader) {
    turn_to_writer(log, reader);
    for (struct span line; input_line(reader->input, &line);) {
        line = span_trim(line);
        if (take_prefix(&log->prefix, &line, &log->writer))
            turn_to_writer(log, reader);
        if (!reader_check_line_end(reader) ||
            !traceback_take_line(&log->tracebacks.items[log->current], line))
            return false;
    }
    size_t dumps = 0;
    for (size_t i = 0; i < log->tracebacks.count; i++) {
        dumps += intern_count(&log->tracebacks.items[i].ids) > 0;
        if (!traceback_finish(&log->tracebacks.items[i]))
            return false;
    }
    if (dumps > 1)
        builder_note(
            reader->builder, NOTE_WARNING,
            "the dumps of %zu programs are added together; --group-by logged_by tells them apart",
            dumps);
    return builder_profile(reader->builder)->samples.count ||
           error_set(reader->error,
                     "no line starts a goroutine, as \"goroutine 1 [running]:\" does");
}

static bool read_go_traceback(struct reader *reader) {
    struct log log = {.prefix = find_first_prefix(reader->input->unread)};
    builder_add_type(reader->builder, "goroutine", "count");
    const bool ok = read_log(&log, reader);
    for (size_t i = 0; i < log.tracebacks.count; i++)
        traceback_release(&log.tracebacks.items[i]);
    VECTOR_RELEASE(log.tracebacks);
    intern_release(&log.writers);
    buffer_release(&log.writer);
    return ok;
}

/* A crash follows whatever the program had logged, and others may log between its lines. */
static enum confidence sniff_go_traceback(struct span head, bool is_whole) {
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    struct log_prefix prefix = {0};
    struct buffer writer = {0};
    size_t lines_left = 0; /* in which the last header's first call may come */
    bool has_call = false;
    for (struct span line, status; !has_call && sniff_line(&head, is_whole, &line);) {
        uint64_t id = 0;
        line = span_trim(line);
        const bool has_prefix = take_prefix(&prefix, &line, &writer);
        has_call = lines_left && traceback_called_function(line).length;
        if (traceback_parse_header(line, &id, &status))
            lines_left = has_prefix ? MOST_LINES_BETWEEN : 1;
        else if (lines_left)
            lines_left--;
    }
    buffer_release(&writer);
    return has_call ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

const struct format format_go_traceback = {
    .name = "go-traceback",
    .summary = "goroutine dumps: debug=2, SIGQUIT, panics",
    .sniff = sniff_go_traceback,
    .read = read_go_traceback,
    .is_incremental = true,
    .reads_logs = true,
};
