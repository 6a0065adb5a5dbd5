/* Go's tracebacks, from debug=2, runtime.Stack, SIGQUIT or a panic:
 *
 *     goroutine 22 [sleep, 3 minutes]:
 *     time.Sleep(0x3b9aca00)
 *         /go/src/runtime/time.go:188 +0xbf
 *     created by main.main in goroutine 1
 *         /src/main.go:185 +0x35
 *
 * In a log each line has a prefix, and the lines of several programs may alternate.
 */
#include "formats/common/legacy/go_labels.h"
#include "formats/common/scan.h"
#include "formats/io/log_prefix.h"

enum { MAIN_GOROUTINE = 1, LONGEST_PREFIX = 512, MOST_LINES_BETWEEN = 20 };

enum place {
    OUTSIDE,
    IN_GOROUTINE,
    IN_OTHER_STACK, /* a scheduler's, or that of a goroutine's creator or ancestor */
};

/* What one writer has printed so far. */
struct traceback {
    struct reader *reader;
    uint32_t writer; /* a string; 0 if the lines do not say */
    enum place place;
    bool is_open;
    bool awaits_location;
    uint64_t id;
    id_vector frames; /* leaf first */
    label_vector labels;
    struct intern_table ids;
    /* Of the goroutines other than the main one, whether any was given a creator, or none. */
    bool has_creators, has_orphans;
};

struct log {
    struct log_prefix prefix;
    struct buffer writer;
    struct intern_table writers;
    VECTOR(struct traceback) tracebacks; /* by id in `writers` */
    uint32_t current;
};

/* Between the id and the brackets may stand "gp=0x1 m=0 mp=0x2". */
static bool parse_header(struct span line, uint64_t *id, struct span *status) {
    if (!span_take_prefix(&line, "goroutine ") || !span_take_unsigned(&line, 10, id) ||
        !span_ends_with(line, ":"))
        return false;
    span_take_until(&line, '[');
    *status = span_head(line, line.length ? line.length - 1 : 0);
    return span_find(*status, ']') != SPAN_NOT_FOUND;
}

/* The same for a line with any prefix, which it learns. */
static bool learn_from_header(struct span line, struct log_prefix *prefix) {
    static const char start[] = "goroutine ";
    for (size_t at = 0; span_ends_with(line, ":") && at < MIN(line.length, LONGEST_PREFIX); at++) {
        uint64_t id = 0;
        struct span status;
        if ((!at || is_blank(line.data[at - 1])) && span_starts_with(span_from(line, at), start) &&
            parse_header(span_from(line, at), &id, &status)) {
            *prefix = log_prefix_learn(span_head(line, at));
            return true;
        }
    }
    return false;
}

static void add_label(struct traceback *traceback, const char *key, struct span text) {
    VECTOR_PUSH(traceback->labels, builder_text_label(traceback->reader->builder, key, text));
}

/* "select, 3 minutes, locked to thread labels:{...}]" */
static void take_status(struct traceback *traceback, struct span status) {
    struct builder *builder = traceback->reader->builder;
    const size_t brace = span_find(status, '{');
    if (brace != SPAN_NOT_FOUND)
        go_labels_parse(builder, span_from(status, brace), &traceback->labels);
    status = span_head(status, MIN(span_find(status, ']'), span_find_text(status, " labels:{")));
    add_label(traceback, "state", span_take_until(&status, ','));
    while (status.length) {
        struct span part = span_trim(span_take_until(&status, ','));
        uint64_t minutes = 0;
        if (span_is(part, "locked to thread"))
            add_label(traceback, "locked_to_thread", SPAN("true"));
        else if (span_take_unsigned(&part, 10, &minutes) && span_is(part, " minutes") &&
                 minutes <= INT32_MAX)
            VECTOR_PUSH(traceback->labels,
                        builder_number_label(builder, "waiting", (int64_t)minutes * 60, "seconds"));
    }
}

static bool end_goroutine(struct traceback *traceback) {
    struct reader *reader = traceback->reader;
    const bool was_open = traceback->is_open;
    traceback->has_orphans |= traceback->place == IN_GOROUTINE && traceback->id != MAIN_GOROUTINE;
    traceback->place = OUTSIDE;
    traceback->is_open = traceback->awaits_location = false;
    if (!was_open)
        return true;
    const uint32_t labels =
        builder_add_labels(reader->builder, traceback->labels.items, traceback->labels.count);
    uint32_t node = 0;
    const bool ok = scan_add_stack(reader, &traceback->frames, &node) &&
                    builder_add_sample(reader->builder, node, labels, NO_TIME, (const int64_t[]){1},
                                       reader->error);
    traceback->frames.count = traceback->labels.count = 0;
    return ok || reader_fail_at_line(reader);
}

static void begin_goroutine(struct traceback *traceback, uint64_t id, struct span status) {
    struct builder *builder = traceback->reader->builder;
    traceback->id = id;
    traceback->is_open = id != 0;
    traceback->place = id ? IN_GOROUTINE : IN_OTHER_STACK;
    if (!id) {
        builder_note(builder, NOTE_INFO, "goroutine 0 is a thread's own stack, and is left out");
        return;
    }
    const uint32_t known = intern_count(&traceback->ids);
    if (intern(&traceback->ids, &id, sizeof id) < known)
        builder_note(builder, NOTE_WARNING,
                     "some goroutines appear more than once: several dumps are added together");
    if (traceback->writer)
        add_label(traceback, "logged_by", builder_string(builder, traceback->writer));
    take_status(traceback, status);
}

/* The function of "pkg.(*T).M(0x1, {0x2, 0x3})"; empty if the line is no call. */
static struct span called_function(struct span line) {
    const size_t open = span_find_last(line, '(');
    const struct span name = span_head(line, open);
    const bool is_call = span_ends_with(line, ")") && open != SPAN_NOT_FOUND &&
                         span_find(name, ' ') == SPAN_NOT_FOUND &&
                         span_find(name, '\t') == SPAN_NOT_FOUND;
    return is_call ? name : SPAN("");
}

static void add_frame(struct traceback *traceback, struct span name, enum frame_kind kind,
                      bool is_inlined) {
    struct builder *builder = traceback->reader->builder;
    const struct frame frame = {
        .name = builder_add_string(builder, name), .kind = (uint16_t)kind, .inlined = is_inlined};
    if (traceback->place == IN_GOROUTINE)
        VECTOR_PUSH(traceback->frames, builder_add_frame(builder, frame));
}

static bool take_location(struct traceback *traceback, struct span line) {
    struct builder *builder = traceback->reader->builder;
    const bool is_kept = traceback->place == IN_GOROUTINE;
    struct frame frame =
        *profile_frame(builder_profile(builder), is_kept ? VECTOR_LAST(traceback->frames) : 0);
    struct span after_line = span_from(line, span_find_last(line, ':'));
    span_take_word(&after_line);
    /* A logged line may end in a time or a port, and then words. */
    if ((after_line.length && span_find_text(after_line, "0x") == SPAN_NOT_FOUND) ||
        !scan_location(builder, line, &frame))
        return false;
    if (is_kept)
        VECTOR_LAST(traceback->frames) = builder_add_frame(builder, frame);
    return true;
}

/* False if the line is no part of a stack. */
static bool take_stack_line(struct traceback *traceback, struct span line) {
    const bool awaited_location = traceback->awaits_location;
    const struct span function = called_function(line);
    traceback->awaits_location = false;
    if (span_take_prefix(&line, "created by ")) {
        if (traceback->place == IN_GOROUTINE)
            add_label(traceback, "created_by", span_take_word(&line));
        traceback->place = IN_OTHER_STACK;
        traceback->has_creators = traceback->awaits_location = true;
    } else if (function.length) {
        add_frame(traceback, span_is(function, "panic") ? SPAN("runtime.gopanic") : function,
                  FRAME_PLAIN, span_ends_with(line, "(...)"));
        traceback->awaits_location = true;
    } else if (span_is(line, "...additional frames elided...")) {
        add_frame(traceback, SPAN("[truncated]"), FRAME_TRUNCATED, false);
    } else if (span_starts_with(line, "...") && span_ends_with(line, " elided...")) {
        add_frame(traceback, SPAN("[frames elided]"), FRAME_PLAIN, false);
    } else if (span_starts_with(line, "[originating from goroutine ")) {
        traceback->place = IN_OTHER_STACK;
    } else {
        const bool is_location = awaited_location && take_location(traceback, line);
        traceback->awaits_location = awaited_location && !is_location;
        return is_location || span_ends_with(line, "stack unavailable");
    }
    return true;
}

/* What the runtime prints around the stacks when a program dies. */
static bool take_crash_report(struct traceback *traceback, struct span line) {
    static const char *const starts[] = {"panic: ", "fatal error: ", "SIG",         "[signal ",
                                         "PC=",     "runtime: ",     "exit status "};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (span_starts_with(line, starts[i])) {
            scan_keep_comment(traceback->reader->builder, line);
            return true;
        }
    }
    if (span_is(line, "runtime stack:")) {
        traceback->place = IN_OTHER_STACK;
        return true;
    }
    uint64_t register_value = 0;
    return span_is(span_take_word(&line), "-----") ||
           scan_address(span_trim(line), &register_value);
}

static bool take_line(struct traceback *traceback, struct span line) {
    uint64_t id = 0;
    struct span status;
    if (!line.length)
        return end_goroutine(traceback);
    if (parse_header(line, &id, &status)) {
        if (!end_goroutine(traceback))
            return false;
        begin_goroutine(traceback, id, status);
        return true;
    }
    return (traceback->place != OUTSIDE && take_stack_line(traceback, line)) ||
           take_crash_report(traceback, line) ||
           scan_skip(traceback->reader, line, "part of a traceback");
}

/* Whether the stack so far ends where Go's do when no creator follows. */
static bool reaches_start(const struct traceback *traceback) {
    const struct profile *profile = builder_profile(traceback->reader->builder);
    const struct frame *outermost = profile_frame(profile, VECTOR_LAST(traceback->frames));
    const struct span name = profile_string(profile, outermost->name);
    if (outermost->kind == FRAME_TRUNCATED || span_is(name, "runtime.goexit"))
        return true;
    if (traceback->id != MAIN_GOROUTINE)
        return !traceback->has_creators || traceback->has_orphans;
    return span_is(name, "main.main") || span_is(name, "runtime.main") ||
           span_find_text(name, ".init") != SPAN_NOT_FOUND;
}

static bool end_traceback(struct traceback *traceback) {
    const bool is_unfinished =
        traceback->awaits_location || (traceback->place == IN_GOROUTINE &&
                                       (!traceback->frames.count || !reaches_start(traceback)));
    return (!is_unfinished ||
            reader_cut_short(traceback->reader, "it ends inside a goroutine's stack")) &&
           end_goroutine(traceback);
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
        if (called_function(span_trim(text)).length)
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
            !take_line(&log->tracebacks.items[log->current], line))
            return false;
    }
    size_t dumps = 0;
    for (size_t i = 0; i < log->tracebacks.count; i++) {
        dumps += intern_count(&log->tracebacks.items[i].ids) > 0;
        if (!end_traceback(&log->tracebacks.items[i]))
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
    for (size_t i = 0; i < log.tracebacks.count; i++) {
        VECTOR_RELEASE(log.tracebacks.items[i].frames);
        VECTOR_RELEASE(log.tracebacks.items[i].labels);
        intern_release(&log.tracebacks.items[i].ids);
    }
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
        has_call = lines_left && called_function(line).length;
        if (parse_header(line, &id, &status))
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
