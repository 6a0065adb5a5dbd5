/* The backtraces of gdb, and of pstack and gstack, which run it. */
#include "formats/common/scan.h"
#include "formats/common/thread_dump.h"
#include "formats/gdb/frame.h"

#include <inttypes.h>

enum { LOCALS_INDENT = 8 };

struct backtraces {
    struct thread_dump dump;
    struct buffer frame; /* the text of the last, to which a wrapped line may yet add */
    size_t frame_indent;
    uint64_t next_frame;
    bool has_header; /* the stack being read does */
    uint64_t thread; /* the number in the last header */
    bool awaits_first_thread;
};

/* 'Thread 5 (Thread 0x7ff7 (LWP 17079) "name"):' */
static bool parse_header(struct span *rest, uint64_t *thread) {
    uint64_t in_inferior = 0;
    if (!span_take_prefix(rest, "Thread ") || !span_take_unsigned(rest, 10, thread))
        return false;
    if (span_take_prefix(rest, ".") && span_take_unsigned(rest, 10, &in_inferior))
        *thread = in_inferior;
    return span_starts_with(*rest, " (") && span_ends_with(*rest, "):");
}

static bool settle_frame(struct backtraces *traces) {
    struct thread_dump *dump = &traces->dump;
    struct builder *builder = dump->reader->builder;
    const struct span text = buffer_span(&traces->frame);
    struct gdb_frame parsed;
    if (!text.length)
        return true;
    bool ok = true;
    if (gdb_frame_parse(text, &parsed)) {
        /* A caller has no address of its own if its callee was inlined. */
        if (!parsed.address && parsed.location.length && dump->frames.count &&
            VECTOR_LAST(dump->frames).file)
            VECTOR_LAST(dump->frames).inlined = true;
        ok = thread_dump_add_frame(dump, gdb_frame_describe(builder, &parsed));
    } else {
        ok = reader_skip_line(dump->reader, "the frame \"%.*s\" above cannot be read",
                              SPAN_QUOTE(text));
    }
    buffer_clear(&traces->frame);
    return ok;
}

/* On opening a core file gdb shows the innermost frame, which its backtrace then repeats. */
static bool end_stack(struct backtraces *traces) {
    if (!traces->has_header && traces->dump.frames.count == 1)
        traces->dump.frames.count = 0;
    traces->has_header = false;
    traces->next_frame = 0;
    return thread_dump_end_thread(&traces->dump);
}

static bool take_header(struct backtraces *traces, uint64_t thread, struct span rest) {
    if (!end_stack(traces))
        return false;
    traces->awaits_first_thread = thread > 1 && thread != traces->thread + 1;
    traces->thread = thread;
    traces->has_header = true;
    struct span tid = span_from(span_from(rest, span_find_text(rest, "LWP ")), strlen("LWP "));
    tid = span_take_word(&tid);
    thread_dump_add_label(&traces->dump, "tid", span_take_until(&tid, ')'));
    span_take_until(&rest, '"');
    if (rest.length)
        thread_dump_add_label(&traces->dump, "thread", span_head(rest, span_find_last(rest, '"')));
    return true;
}

static bool take_frame(struct backtraces *traces, uint64_t number, struct span rest) {
    struct reader *reader = traces->dump.reader;
    if (number < traces->next_frame && !end_stack(traces))
        return false;
    if (number > traces->next_frame &&
        !reader_skip_line(reader, "frame #%" PRIu64 " is missing above", traces->next_frame))
        return false;
    traces->next_frame = number + 1;
    buffer_add(&traces->frame, span_trim(rest));
    return true;
}

/* What gdb prints on attaching, around frames, and on leaving. */
static bool is_chatter(struct span text) {
    static const char *const starts[] = {
        "[",          "(gdb)",           "warning: ",        "Using host ",
        "No locals.", "No symbol table", "Reading symbols ", "Loaded symbols ",
        "Core was ",  "Program ",        "Attaching to ",    "Detaching "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(text, starts[i]))
            return true;
    struct gdb_frame current;
    struct span source = text;
    uint64_t line = 0;
    return !text.length || gdb_frame_parse(text, &current) ||
           (span_take_unsigned(&source, 10, &line) && source.length && is_blank(source.data[0]));
}

static bool take_line(struct backtraces *traces, struct span line) {
    const struct span text = span_trim(line);
    const size_t indent = text.length ? (size_t)(text.data - line.data) : 0;
    const bool is_inside = traces->next_frame && indent > traces->frame_indent;
    struct span rest = text;
    uint64_t number = 0;
    const bool is_frame = thread_dump_take_number(&rest, &number);
    if (!is_frame && is_inside && traces->frame.length &&
        indent < traces->frame_indent + LOCALS_INDENT && line.data[indent - 1] != '\t') {
        buffer_add_byte(&traces->frame, ' ');
        buffer_add(&traces->frame, text);
        return true;
    }
    if (!settle_frame(traces))
        return false;
    if (is_frame) {
        traces->frame_indent = indent;
        return take_frame(traces, number, rest);
    }
    rest = text;
    if (parse_header(&rest, &number))
        return take_header(traces, number, rest);
    if (span_starts_with(text, "(More stack frames follow") ||
        span_starts_with(text, "Backtrace stopped: "))
        return thread_dump_truncate(&traces->dump);
    if (span_starts_with(text, "[Inferior "))
        traces->awaits_first_thread = false;
    if (is_inside) /* a local variable */
        return reader_check_line_end(traces->dump.reader);
    return is_chatter(text) || scan_skip(traces->dump.reader, text, "part of a backtrace");
}

static bool check_end(struct backtraces *traces) {
    struct reader *reader = traces->dump.reader;
    if ((traces->frame.length && !reader_check_line_end(reader)) || !settle_frame(traces))
        return false;
    if (traces->has_header && !traces->dump.frames.count)
        return reader_cut_short(reader, "the last thread has no frames");
    return !traces->awaits_first_thread ||
           reader_cut_short(reader, "gdb counts threads down to 1, but the last is %" PRIu64,
                            traces->thread);
}

static bool read_gdb(struct reader *reader) {
    struct backtraces traces = {.dump = thread_dump_begin(reader)};
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = take_line(&traces, line);
    ok = ok && check_end(&traces);
    buffer_release(&traces.frame);
    return thread_dump_finish(&traces.dump, ok, "#1  0x4011e0 in main () at shop.c:9");
}

static bool is_frame(struct span text) {
    uint64_t number = 0;
    struct gdb_frame frame;
    return thread_dump_take_number(&text, &number) && gdb_frame_parse(text, &frame) &&
           (frame.address || frame.location.length);
}

static enum confidence sniff_gdb(struct span head, bool is_whole) {
    return thread_dump_has_line(head, is_whole, is_frame) ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

const struct format format_gdb = {
    .name = "gdb",
    .summary = "backtraces of gdb, pstack and gstack",
    .sniff = sniff_gdb,
    .read = read_gdb,
    .is_incremental = true,
};
