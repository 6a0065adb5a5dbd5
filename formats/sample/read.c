/* The call graph that macOS's `sample` prints. Counts include callees:
 *
 *     825 Thread_157   DispatchQueue_1: com.apple.main-thread  (serial)
 *     + 800 main  (in app) + 41  [0x10384b549]  main.c:12
 *     + ! 68 wait(int)  (in libc.dylib) + 731,744,...  [0x7fff69cb7577,0x7fff69cb7584,...]
 */
#include "base/timestamp.h"
#include "formats/common/scan.h"

struct level {
    uint32_t node;
    size_t indent;
    int64_t count; /* that its callees have not claimed */
};

struct sampling {
    struct reader *reader;
    uint32_t labels;
    VECTOR(struct level) path; /* from the thread down */
};

static bool is_title(struct span line) {
    return span_starts_with(line, "Analysis of sampling ");
}

static enum confidence sniff_sample(struct span head, bool is_whole) {
    bool follows_heading = false;
    for (struct span line; sniff_line(&head, is_whole, &line);) {
        line = span_trim(line);
        if (is_title(line) ||
            (follows_heading && span_find_text(line, " Thread_") != SPAN_NOT_FOUND))
            return CONFIDENCE_CERTAIN;
        follows_heading = span_is(line, "Call graph:") || (follows_heading && !line.length);
    }
    return CONFIDENCE_NONE;
}

static void take_title(struct builder *builder, struct span line) {
    struct span rest = span_from(line, span_find_text(line, ") every "));
    uint64_t milliseconds = 0;
    scan_keep_comment(builder, line);
    if (!span_take_prefix(&rest, ") every ") || !span_take_unsigned(&rest, 10, &milliseconds) ||
        !span_starts_with(rest, " millisecond") || milliseconds > INT32_MAX)
        return;
    struct metadata *meta = builder_metadata(builder);
    meta->period = (int64_t)milliseconds * NANOSECONDS_PER_MILLISECOND;
    meta->period_type = builder_add_text(builder, "wall");
    meta->period_unit = builder_add_text(builder, "nanoseconds");
}

/* "Thread_158: name" or "Thread_157   DispatchQueue_1: com.apple.main-thread  (serial)". */
static uint32_t add_thread_labels(struct builder *builder, struct span text) {
    struct label labels[3];
    size_t count = 0;
    struct span queue = span_from(text, span_find_text(text, "DispatchQueue_"));
    struct span name = span_trim(span_head(text, text.length - queue.length));
    struct span word = span_take_word(&name);
    word.length -= span_ends_with(word, ":");
    name = span_trim(name);
    labels[count++] = builder_text_label(builder, "thread", name.length ? name : word);
    if (span_take_prefix(&word, "Thread_"))
        labels[count++] = builder_text_label(builder, "tid", word);
    span_take_until(&queue, ':');
    queue = span_trim(span_head(queue, span_find_text(queue, "  (")));
    if (queue.length)
        labels[count++] = builder_text_label(builder, "queue", queue);
    return builder_add_labels(builder, labels, count);
}

static uint32_t add_frame(struct builder *builder, struct span text) {
    struct frame frame = {0};
    const size_t mark = span_find_text(text, "  (in ");
    const struct span name =
        span_trim(span_head(text, mark != SPAN_NOT_FOUND ? mark : span_find_text(text, "  [0x")));
    struct span rest = span_from(text, mark);
    frame.name = span_is(name, "???") ? 0 : builder_add_string(builder, name);
    if (span_take_prefix(&rest, "  (in ") && !span_starts_with(rest, "<unknown")) {
        struct span binary = span_head(rest, span_find_text(rest, ") "));
        binary.length -= binary.length == rest.length && span_ends_with(binary, ")");
        frame.mapping = builder_add_mapping(
            builder, (struct mapping){.path = builder_add_string(builder, binary)});
    }
    struct span place = span_from(rest, span_find_text(rest, "  [0x"));
    span_take_until(&place, ']');
    scan_location(builder, span_trim(place), &frame);
    return builder_add_frame(builder, frame);
}

static bool close_levels(struct sampling *sampling, size_t indent) {
    for (; sampling->path.count && VECTOR_LAST(sampling->path).indent >= indent;
         sampling->path.count--) {
        const struct level *level = &VECTOR_LAST(sampling->path);
        if (level->count &&
            !builder_add_sample(sampling->reader->builder, level->node, sampling->labels, NO_TIME,
                                &level->count, sampling->reader->error))
            return false;
    }
    return true;
}

static bool take_level(struct sampling *sampling, struct span line) {
    struct reader *reader = sampling->reader;
    struct level level = {0};
    while (level.indent < line.length && line.data[level.indent] &&
           strchr(" +!:|", line.data[level.indent]))
        level.indent++;
    struct span text = span_from(line, level.indent);
    uint64_t count = 0;
    if (!span_take_unsigned(&text, 10, &count) || count > INT64_MAX ||
        !span_take_prefix(&text, " "))
        return error_set(reader->error, "expected a count and a function or thread");
    level.count = (int64_t)count;
    if (!close_levels(sampling, level.indent))
        return false;
    if (sampling->path.count) {
        struct level *caller = &VECTOR_LAST(sampling->path);
        if (level.count > caller->count)
            return error_set(reader->error, "a call has more samples than are left of its caller");
        caller->count -= level.count;
        level.node = builder_add_child(reader->builder, caller->node,
                                       add_frame(reader->builder, span_trim(text)));
    } else {
        sampling->labels = add_thread_labels(reader->builder, span_trim(text));
    }
    VECTOR_PUSH(sampling->path, level);
    return reader_check_depth(reader, sampling->path.count);
}

/* What follows the graph is summaries, whose lines look like its own. */
static bool read_graph(struct sampling *sampling) {
    struct reader *reader = sampling->reader;
    bool follows_blank = false;
    for (struct span line; input_line(reader->input, &line);) {
        const struct span text = span_trim(line);
        if (text.length && is_letter(text.data[0]) &&
            (follows_blank || span_starts_with(text, "Total number in stack")))
            return true;
        follows_blank = !text.length && !reader->input->lacks_line_end;
        if (text.length && reader->input->lacks_line_end && !span_ends_with(text, "]"))
            return reader_check_line_end(reader);
        if (text.length && !take_level(sampling, line))
            return reader_fail_at_line(reader);
    }
    return follows_blank || reader_cut_short(reader, "the call graph has no end");
}

static bool read_sample(struct reader *reader) {
    struct sampling sampling = {.reader = reader};
    builder_add_counter(reader->builder, "samples");
    bool has_graph = false;
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);) {
        line = span_trim(line);
        if (is_title(line))
            take_title(reader->builder, line);
        if (span_starts_with(line, "Date/Time:") || span_starts_with(line, "OS Version:"))
            scan_keep_comment(reader->builder, line);
        if (!span_is(line, "Call graph:"))
            continue;
        has_graph = true;
        ok = read_graph(&sampling) && close_levels(&sampling, 0);
    }
    VECTOR_RELEASE(sampling.path);
    return ok && (has_graph || error_set(reader->error, "there is no line \"Call graph:\"; the "
                                                        "input may have been cut short"));
}

const struct format format_sample = {
    .name = "macos-sample",
    .summary = "the call graph that macOS's sample prints",
    .sniff = sniff_sample,
    .read = read_sample,
};
