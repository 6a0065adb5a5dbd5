#include "formats/go/traceback.h"

#include "formats/common/scan.h"

enum { MAIN_GOROUTINE = 1 };

/* Between the id and the brackets may stand "gp=0x1 m=0 mp=0x2". */
bool traceback_parse_header(struct span line, uint64_t *id, struct span *status) {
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

struct span traceback_called_function(struct span line) {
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
    const struct span function = traceback_called_function(line);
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

bool traceback_take_line(struct traceback *traceback, struct span line) {
    uint64_t id = 0;
    struct span status;
    if (!line.length)
        return end_goroutine(traceback);
    if (traceback_parse_header(line, &id, &status)) {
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

bool traceback_finish(struct traceback *traceback) {
    const bool is_unfinished =
        traceback->awaits_location || (traceback->place == IN_GOROUTINE &&
                                       (!traceback->frames.count || !reaches_start(traceback)));
    return (!is_unfinished ||
            reader_cut_short(traceback->reader, "it ends inside a goroutine's stack")) &&
           end_goroutine(traceback);
}

void traceback_release(struct traceback *traceback) {
    VECTOR_RELEASE(traceback->frames);
    VECTOR_RELEASE(traceback->labels);
    intern_release(&traceback->ids);
}
