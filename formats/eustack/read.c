/* The stacks that elfutils' eu-stack prints:
 *
 *     TID 17069:
 *     #0  0x00007ff7ab55cdf2 pause - /usr/lib/libc.so.6
 *         ../sysdeps/unix/sysv/linux/pause.c:29:10
 */
#include "formats/common/perf_frame.h"
#include "formats/common/scan.h"
#include "formats/common/thread_dump.h"

static bool take_tid(struct span text, struct span *tid) {
    if (!span_take_prefix(&text, "TID ") || !span_ends_with(text, ":"))
        return false;
    *tid = span_head(text, text.length - 1);
    return scan_is_number(*tid, 10);
}

static bool parse_frame(struct span text, struct perf_frame *parsed) {
    uint64_t number = 0;
    if (!thread_dump_take_number(&text, &number) ||
        !scan_address(span_take_word(&text), &parsed->address))
        return false;
    /* -a marks return addresses with "- 1". */
    text = span_trim(text);
    if (span_is(text, "- 1") || span_starts_with(text, "- 1 "))
        text = span_trim(span_from(text, strlen("- 1")));
    const size_t dash = span_starts_with(text, "- ") ? 0 : span_find_text(text, " - ");
    parsed->symbol = span_head(text, dash);
    parsed->binary = span_trim(span_from(span_from(text, dash), 2));
    return true;
}

static bool add_frame(struct thread_dump *dump, const struct perf_frame *parsed) {
    const struct frame frame = perf_frame_describe(dump->reader->builder, parsed);
    /* With -i, an inlined function is at the address of its caller. So is one that calls itself. */
    if (dump->frames.count && VECTOR_LAST(dump->frames).address == frame.address &&
        VECTOR_LAST(dump->frames).name != frame.name)
        VECTOR_LAST(dump->frames).inlined = true;
    return thread_dump_add_frame(dump, frame) && reader_check_line_end(dump->reader);
}

/* "path:12", perhaps with a column. */
static bool take_location(struct thread_dump *dump, struct span text) {
    struct builder *builder = dump->reader->builder;
    struct frame *frame = &VECTOR_LAST(dump->frames);
    return scan_location(builder, span_head(text, span_find_last(text, ':')), frame) ||
           scan_location(builder, text, frame);
}

static bool take_line(struct thread_dump *dump, struct span text) {
    struct reader *reader = dump->reader;
    struct perf_frame frame = {0};
    struct span tid;
    if (take_tid(text, &tid)) {
        const bool ok = thread_dump_end_thread(dump);
        thread_dump_add_label(dump, "tid", tid);
        return ok;
    }
    if (parse_frame(text, &frame))
        return add_frame(dump, &frame);
    if (span_find_text(text, "shown max number of frames") != SPAN_NOT_FOUND)
        return thread_dump_truncate(dump);
    if (span_starts_with(text, "eu-stack: ")) {
        builder_note(reader->builder, NOTE_WARNING, "%.*s", (int)text.length, text.data);
        return true;
    }
    if (!text.length || span_starts_with(text, "PID "))
        return true;
    if (dump->frames.count && (span_starts_with(text, "[") || take_location(dump, text)))
        return reader_check_line_end(reader);
    return scan_skip(reader, text, "thread or frame");
}

static bool read_eustack(struct reader *reader) {
    struct thread_dump dump = thread_dump_begin(reader);
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = take_line(&dump, span_trim(line));
    if (ok && dump.labels.count && !dump.frames.count)
        ok = reader_cut_short(reader, "the last thread has no frames");
    return thread_dump_finish(&dump, ok, "#1  0x4011e0 main");
}

static bool is_header(struct span text) {
    struct span tid;
    return take_tid(text, &tid);
}

static bool is_frame(struct span text) {
    struct perf_frame frame = {0};
    return parse_frame(text, &frame);
}

static enum confidence sniff_eustack(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) &&
                   thread_dump_has_line(head, is_whole, is_frame)
               ? CONFIDENCE_CERTAIN
               : CONFIDENCE_NONE;
}

const struct format format_eustack = {
    .name = "eu-stack",
    .summary = "the stacks that eu-stack prints",
    .sniff = sniff_eustack,
    .read = read_eustack,
    .is_incremental = true,
};
