/* HotSpot's thread dumps, from jstack, jcmd Thread.print or SIGQUIT. */
#include "formats/common/scan.h"
#include "formats/common/thread_dump.h"

#include <inttypes.h>

struct java_dump {
    struct thread_dump dump;
    struct buffer file;
    bool is_open;      /* between a dump's first and last lines */
    bool is_in_thread; /* the report of a deadlock repeats stacks outside any */
    bool is_in_deadlock;
    uint64_t frameless_threads;
};

/* '"main" #1 prio=5 os_prio=0 tid=0x7f8c nid=0x42e3 runnable' */
static bool is_header(struct span text) {
    if (!span_take_prefix(&text, "\""))
        return false;
    const struct span details = span_from(text, span_find_last(text, '"'));
    return span_find_text(details, " tid=0x") != SPAN_NOT_FOUND &&
           span_find_text(details, "prio=") != SPAN_NOT_FOUND;
}

static bool end_thread(struct java_dump *java) {
    java->frameless_threads += java->is_in_thread && !java->dump.frames.count;
    java->is_in_thread = false;
    return thread_dump_end_thread(&java->dump);
}

/* Sources lie in folders named after their packages. */
static void set_source(struct java_dump *java, struct span method, struct span source,
                       struct frame *frame) {
    struct span package = span_head(method, span_find(method, '/'));
    for (int i = 0; i < 2; i++) {
        const size_t dot = span_find_last(package, '.');
        package.length = dot == SPAN_NOT_FOUND ? 0 : dot;
    }
    buffer_clear(&java->file);
    for (size_t i = 0; i < package.length; i++)
        buffer_add_byte(&java->file, (char)(package.data[i] == '.' ? '/' : package.data[i]));
    buffer_separate(&java->file, "/");
    buffer_add(&java->file, source);
    struct builder *builder = java->dump.reader->builder;
    if (!scan_location(builder, buffer_span(&java->file), frame))
        frame->file = builder_add_string(builder, buffer_span(&java->file));
}

/* "java.lang.Thread.run(java.base@17/Thread.java:840)" */
static bool take_frame(struct java_dump *java, struct span text) {
    struct reader *reader = java->dump.reader;
    const size_t open = span_find_last(text, '(');
    if (open == SPAN_NOT_FOUND || !span_ends_with(text, ")"))
        return reader->input->lacks_line_end
                   ? reader_cut_short(reader, "the last frame is unfinished")
                   : scan_skip(reader, text, "frame");
    const struct span method = span_head(text, open);
    const struct span source = span_basename(span_from(span_head(text, text.length - 1), open + 1));
    struct frame frame = {.name = builder_add_string(reader->builder, method)};
    if (span_find(source, '.') != SPAN_NOT_FOUND) /* not "Native Method" or "Unknown Source" */
        set_source(java, method, source, &frame);
    return thread_dump_add_frame(&java->dump, frame);
}

/* Locks, compile tasks, lists of addresses, the time of the dump, and SIGQUIT's heap summary. */
static bool is_detail(const struct java_dump *java, struct span line) {
    const struct span text = span_trim(line);
    if (!text.length || is_blank(line.data[0]) || span_is(text, "Heap"))
        return true;
    if (java->is_in_thread)
        return span_starts_with(text, "- ") || span_starts_with(text, "Locked ownable ") ||
               span_starts_with(text, "No compile task") || span_starts_with(text, "Compiling:");
    if (span_starts_with(text, "Threads class SMR") || span_starts_with(text, "_") ||
        span_starts_with(text, "0x") || span_is(text, "}"))
        return java->is_open;
    for (size_t i = 0; i < text.length; i++)
        if (!is_digit(text.data[i]) && !strchr("-: ", text.data[i]))
            return false;
    return true;
}

static bool check_closed(const struct java_dump *java) {
    return !java->is_open ||
           reader_cut_short(java->dump.reader, "a dump's closing \"JNI global refs\" is missing");
}

static bool take_line(struct java_dump *java, struct span line) {
    struct reader *reader = java->dump.reader;
    struct span text = span_trim(line);
    if (span_starts_with(text, "Full thread dump ")) {
        scan_keep_comment(reader->builder, text);
        const bool ok = check_closed(java) && end_thread(java);
        java->is_open = true;
        java->is_in_deadlock = false;
        return ok;
    }
    if (span_starts_with(text, "JNI global ref")) {
        java->is_open = false;
        return end_thread(java);
    }
    if (span_starts_with(text, "Found ") && span_find_text(text, " deadlock") != SPAN_NOT_FOUND) {
        java->is_in_deadlock = span_ends_with(text, ":");
        if (!java->is_in_deadlock)
            scan_keep_comment(reader->builder, text);
        return end_thread(java);
    }
    if (is_header(text)) {
        const bool ok = end_thread(java);
        java->is_in_thread = true;
        thread_dump_add_label(&java->dump, "thread",
                              span_from(span_head(text, span_find_last(text, '"')), 1));
        return ok;
    }
    if (java->is_in_thread && span_take_prefix(&text, "java.lang.Thread.State:")) {
        thread_dump_add_label(&java->dump, "state", span_take_word(&text));
        return true;
    }
    if (java->is_in_thread && span_take_prefix(&text, "at "))
        return take_frame(java, text);
    if (java->is_in_deadlock || (!span_starts_with(text, "at ") && is_detail(java, line)))
        return true;
    /* The program's log may be mixed in, and the frames of its exceptions are no thread's. */
    return (!java->dump.frames.count || end_thread(java)) &&
           scan_skip(reader, text, "part of a thread dump");
}

static bool read_jstack(struct reader *reader) {
    struct java_dump java = {.dump = thread_dump_begin(reader)};
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = take_line(&java, line);
    ok = ok && check_closed(&java) && end_thread(&java);
    if (java.frameless_threads)
        builder_note(reader->builder, NOTE_INFO,
                     "threads without Java frames are left out: %" PRIu64, java.frameless_threads);
    buffer_release(&java.file);
    return thread_dump_finish(&java.dump, ok, "at Shop.main(Shop.java:9)");
}

/* The list of threads' addresses may fill the head. */
static bool is_telling(struct span text) {
    return is_header(text) || span_starts_with(text, "Full thread dump ");
}

static enum confidence sniff_jstack(struct span head, bool is_whole) {
    return thread_dump_has_line(head, is_whole, is_telling) ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

const struct format format_jstack = {
    .name = "jstack",
    .summary = "Java's thread dumps: jstack, jcmd Thread.print, SIGQUIT",
    .sniff = sniff_jstack,
    .read = read_jstack,
    .is_incremental = true,
};
