/* Go's tracebacks, from debug=2, runtime.Stack, SIGQUIT or a panic:
 *
 *     goroutine 22 [sleep, 3 minutes]:
 *     time.Sleep(0x3b9aca00)
 *         /go/src/runtime/time.go:188 +0xbf
 *     created by main.main in goroutine 1
 *         /src/main.go:185 +0x35
 */
#include "formats/common/legacy/go_labels.h"
#include "formats/common/scan.h"

enum place {
    OUTSIDE,
    IN_GOROUTINE,
    IN_OTHER_STACK, /* a scheduler's, or that of a goroutine's creator or ancestor */
};

struct traceback {
    struct reader *reader;
    enum place place;
    bool is_open;
    bool awaits_location;
    id_vector frames; /* leaf first */
    label_vector labels;
    struct intern_table ids;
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
    take_status(traceback, status);
}

/* The function of "pkg.(*T).M(0x1, {0x2, 0x3})"; empty if the line is no call. */
static struct span called_function(struct span line) {
    const size_t open = span_find_last(line, '(');
    const struct span name = span_head(line, open);
    const bool is_call = span_ends_with(line, ")") && open != SPAN_NOT_FOUND &&
                         span_find(name, ' ') == SPAN_NOT_FOUND;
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
    if (!scan_location(builder, line, &frame))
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
        traceback->awaits_location = true;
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
        return span_ends_with(line, "stack unavailable") ||
               (awaited_location && take_location(traceback, line));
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

static bool read_go_traceback(struct reader *reader) {
    struct traceback traceback = {.reader = reader};
    builder_add_type(reader->builder, "goroutine", "count");
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = take_line(&traceback, span_trim(line));
    if (ok && traceback.awaits_location) {
        builder_metadata(reader->builder)->is_damaged = true;
        ok = reader_skip_line(reader, "the input ends inside a goroutine's stack");
    }
    ok = ok && end_goroutine(&traceback) &&
         (builder_profile(reader->builder)->samples.count ||
          error_set(reader->error,
                    "no line starts a goroutine, as \"goroutine 1 [running]:\" does"));
    VECTOR_RELEASE(traceback.frames);
    VECTOR_RELEASE(traceback.labels);
    intern_release(&traceback.ids);
    return ok;
}

/* A crash follows whatever the program had logged. */
static enum confidence sniff_go_traceback(struct span head, bool is_whole) {
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    bool follows_header = false;
    for (struct span line, status; sniff_line(&head, is_whole, &line);) {
        uint64_t id = 0;
        line = span_trim(line);
        if (follows_header && called_function(line).length)
            return CONFIDENCE_LIKELY;
        follows_header = parse_header(line, &id, &status);
    }
    return CONFIDENCE_NONE;
}

const struct format format_go_traceback = {
    .name = "go-traceback",
    .summary = "goroutine dumps: debug=2, SIGQUIT, panics",
    .sniff = sniff_go_traceback,
    .read = read_go_traceback,
    .is_incremental = true,
};
