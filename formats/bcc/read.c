/* What bcc's profile, offcputime and stackcount print without -f:
 *
 *     leaf
 *     main
 *     -                comm (pid)
 *         12
 */
#include "formats/common/scan.h"

struct tool {
    const char *start, *middle; /* of its first line */
    const char *type, *unit;
    bool says_detaching; /* as its last line */
};

static const struct tool tools[] = {
    {"Sampling at ", " stack", "samples", "count", false},
    {"Tracing off-CPU time (us) of ", " stack", "off-cpu", "microseconds", false},
    {"Tracing ", " functions for \"", "calls", "count", true},
};

struct listing {
    struct reader *reader;
    const struct tool *tool; /* NULL until a first line names it */
    bool is_indented;        /* else indentation was lost, and cannot tell frames from messages */
    bool awaits_detaching;
    id_vector frames; /* leaf first */
    struct label labels[2];
    size_t label_count;
};

static const struct tool *tool_of(struct span text) {
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (span_starts_with(text, tools[i].start) &&
            span_find_text(text, tools[i].middle) != SPAN_NOT_FOUND)
            return &tools[i];
    return NULL;
}

/* Some versions let Python print names as b'name'. */
static struct span without_bytes_quotes(struct span text) {
    if (text.length > 2 && span_ends_with(text, "'") && span_take_prefix(&text, "b'"))
        text.length--;
    return text;
}

/* "-   comm (12)", or from stackcount "comm [12]". */
static bool parse_owner(struct span text, struct span *comm, struct span *pid) {
    const bool has_dash = span_take_prefix(&text, "-") && text.length && is_blank(text.data[0]);
    *pid = scan_last_word(&text);
    *comm = without_bytes_quotes(span_trim(text));
    if (!span_ends_with(*pid, has_dash ? ")" : "]") || !span_take_prefix(pid, has_dash ? "(" : "["))
        return false;
    pid->length--;
    return scan_is_number(*pid, 10);
}

/* With addresses asked for, a frame is "ffff8100 name" or "#0 0xffff8100 name+0x1c". */
static struct span without_address(struct span text) {
    struct span rest = text;
    struct span word = span_take_word(&rest);
    if (span_take_prefix(&word, "#") && scan_is_number(word, 10))
        word = span_take_word(&rest);
    span_take_prefix(&word, "0x");
    const bool is_address = word.length >= strlen("401000") && scan_is_number(word, 16);
    return is_address && span_trim(rest).length ? span_trim(rest) : text;
}

static bool add_frame(struct listing *listing, struct span text) {
    struct builder *builder = listing->reader->builder;
    const struct span name = scan_without_offset(without_bytes_quotes(without_address(text)));
    const struct frame frame = {.name = builder_add_string(builder, name),
                                .kind = span_ends_with(name, "_[k]") ? FRAME_KERNEL : FRAME_PLAIN};
    VECTOR_PUSH(listing->frames, builder_add_frame(builder, frame));
    return reader_check_depth(listing->reader, listing->frames.count) ||
           reader_fail_at_line(listing->reader);
}

static void mark_frames_as_kernel(const struct listing *listing) {
    struct builder *builder = listing->reader->builder;
    for (size_t i = 0; i < listing->frames.count; i++) {
        struct frame frame = *profile_frame(builder_profile(builder), listing->frames.items[i]);
        frame.kind = FRAME_KERNEL;
        listing->frames.items[i] = builder_add_frame(builder, frame);
    }
}

static bool add_sample(struct listing *listing, struct span count) {
    struct reader *reader = listing->reader;
    struct builder *builder = reader->builder;
    const struct tool *tool = listing->tool;
    if (!builder_profile(builder)->types.count) {
        builder_add_type(builder, tool ? tool->type : "weight", tool ? tool->unit : "");
        if (tool == &tools[0])
            builder_set_counter(builder, 0, 0);
    }
    const uint32_t labels = builder_add_labels(builder, listing->labels, listing->label_count);
    uint32_t node = 0;
    struct decimal value;
    const bool ok = reader_parse_weight(reader, count, &value) &&
                    scan_add_stack(reader, &listing->frames, &node) &&
                    builder_add_value(builder, node, labels, NO_TIME, 0, value, reader->error);
    listing->frames.count = listing->label_count = 0;
    return ok ? reader_check_line_end(reader) : reader_fail_at_line(reader);
}

/* What follows a stack's owner is its count, or else the stack is lost. */
static bool drop_stack(struct listing *listing, struct span text) {
    listing->frames.count = listing->label_count = 0;
    return scan_skip(listing->reader, text, "count, so the stack above it is left out");
}

static bool take_title(struct listing *listing, const struct tool *tool, struct span text) {
    struct reader *reader = listing->reader;
    if (listing->tool && tool != listing->tool) {
        error_format(reader->error, "the output of another tool begins; give each its own file");
        return reader_fail_at_line(reader);
    }
    listing->tool = tool;
    listing->awaits_detaching = tool->says_detaching;
    listing->frames.count = 0;
    scan_keep_comment(reader->builder, text);
    return reader_check_line_end(reader);
}

/* stackcount -T puts the time above each interval. */
static bool is_time(struct span text) {
    return text.length == strlen("12:00:00") && is_digit(text.data[0]) && text.data[2] == ':';
}

static bool take_line(struct listing *listing, struct span line) {
    struct builder *builder = listing->reader->builder;
    struct span text = span_trim(line);
    span_take_prefix(&text, "^C");
    const struct tool *tool = tool_of(text);
    struct span comm;
    struct span pid;
    if (tool)
        return take_title(listing, tool, text);
    if (span_is(text, "Detaching...")) {
        listing->awaits_detaching = false;
    } else if (span_starts_with(text, "WARNING: ") || span_starts_with(text, "WARN: ")) {
        builder_note(builder, NOTE_WARNING, "bcc says: %.*s", (int)text.length, text.data);
    } else if (!text.length || is_time(text)) {
        return true;
    } else if (listing->is_indented && !is_blank(line.data[0])) {
        return scan_skip(listing->reader, text, "frame or count");
    } else if (scan_is_number(text, 10)) {
        return add_sample(listing, text);
    } else if (listing->label_count || (is_digit(text.data[0]) && text.length < 16 &&
                                        span_find(text, ',') != SPAN_NOT_FOUND)) {
        return drop_stack(listing, text);
    } else if (parse_owner(text, &comm, &pid)) {
        listing->labels[listing->label_count++] = builder_text_label(builder, "comm", comm);
        listing->labels[listing->label_count++] = builder_text_label(builder, "pid", pid);
    } else if (span_is(text, "--")) {
        mark_frames_as_kernel(listing);
    } else {
        return add_frame(listing, text);
    }
    return true;
}

static bool has_indented_count(struct span head) {
    for (struct span line; sniff_line(&head, true, &line);)
        if (scan_is_number(span_trim(line), 10))
            return is_blank(line.data[0]);
    return true;
}

static bool read_bcc(struct reader *reader) {
    struct listing listing = {.reader = reader,
                              .is_indented = has_indented_count(reader->input->unread)};
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = take_line(&listing, line);
    if (ok && (listing.frames.count || listing.label_count))
        ok = reader_cut_short(reader, "the last stack lacks its count, and is left out");
    if (ok && listing.awaits_detaching)
        ok = reader_cut_short(reader, "stackcount's closing \"Detaching...\" is missing");
    VECTOR_RELEASE(listing.frames);
    return ok && (!reader_only_skipped(reader) ||
                  error_set(reader->error, "no stack is followed by a count: %s",
                            buffer_text(&reader->skipped)));
}

static bool is_title(struct span text) {
    return tool_of(text) != NULL;
}

static enum confidence sniff_bcc(struct span head, bool is_whole) {
    enum { SNIFFED_LINES = 300 };
    if (scan_has_header(head, is_whole, is_title))
        return CONFIDENCE_CERTAIN;
    bool follows_owner = false;
    struct span line;
    for (size_t i = 0; i < SNIFFED_LINES && sniff_line(&head, is_whole, &line); i++) {
        struct span comm;
        struct span pid;
        line = span_trim(line);
        if (follows_owner && scan_is_number(line, 10))
            return CONFIDENCE_LIKELY;
        follows_owner = parse_owner(line, &comm, &pid);
    }
    return CONFIDENCE_NONE;
}

const struct format format_bcc = {
    .name = "bcc",
    .summary = "the stacks that bcc's profile, offcputime and stackcount print",
    .sniff = sniff_bcc,
    .read = read_bcc,
    .is_incremental = true,
};
