/* The aggregations that DTrace prints, where a key holds a stack:
 *
 *     execname
 *                 libc.so.1`leaf+0xa
 *                 a.out`main+0x40
 *                   5
 */
#include "formats/common/perf_frame.h"
#include "formats/common/scan.h"
#include "formats/common/tracer_entry.h"
#include "formats/dtrace/rust_name.h"

enum { KEY_INDENT = 2, TAB_COLUMNS = 8 };

struct dump {
    struct tracer_entry entry;
    /* A number with no frames above it is a key if frames follow, else an empty stack's value. */
    struct buffer lone_number;
    struct buffer name;
    size_t frame_indent; /* frames without a module lie at least this far in, and keys less far */
};

static bool is_kernel_module(struct span module) {
    return span_is(module, "unix") || span_is(module, "genunix") || span_is(module, "kernel") ||
           span_is(module, "mach_kernel") || span_is(module, "vmlinux") ||
           span_is(module, "netbsd") || span_starts_with(module, "kernel.release") ||
           span_starts_with(module, "kernel.development");
}

static struct frame parse_frame(struct dump *dump, struct span text) {
    struct builder *builder = dump->entry.reader->builder;
    const size_t tick = span_find(text, '`');
    const size_t start = tick == SPAN_NOT_FOUND ? 0 : tick + 1;
    struct perf_frame parsed = {.symbol = scan_without_offset(text),
                                .binary = span_head(text, start ? tick : 0)};
    const struct span printed = parsed.symbol;
    buffer_clear(&dump->name);
    buffer_add(&dump->name, span_head(text, start));
    const bool is_rust = rust_name_tidy(span_from(printed, start), &dump->name);
    if (is_rust)
        parsed.symbol = buffer_span(&dump->name);
    else if (scan_address(span_from(printed, start), &parsed.address))
        parsed.symbol = SPAN("");
    struct frame frame = perf_frame_describe(builder, &parsed);
    if (is_rust)
        frame.system_name = builder_add_string(builder, printed);
    /* On illumos, user libraries too may lie at the top of the address space. */
    frame.kind = is_kernel_module(parsed.binary) ? FRAME_KERNEL : FRAME_PLAIN;
    return frame;
}

/* "CPU ID FUNCTION:NAME", and the line below it for each probe that fires. */
static bool is_probe_line(struct span text) {
    const struct span cpu = span_take_word(&text);
    const struct span id = span_take_word(&text);
    return ((span_is(cpu, "CPU") && span_is(id, "ID")) ||
            (tracer_is_value(cpu) && tracer_is_value(id))) &&
           span_find(span_take_word(&text), ':') != SPAN_NOT_FOUND;
}

/* Columns are at least two blanks apart. */
static void take_keys(struct dump *dump, struct span text) {
    while ((text = span_trim(text)).length) {
        const struct span key = span_head(text, span_find_text(text, "  "));
        tracer_entry_add_key(&dump->entry, key);
        text = span_from(text, key.length);
    }
}

static bool settle_lone_number(struct dump *dump, bool is_key) {
    const struct span number = buffer_span(&dump->lone_number);
    bool ok = true;
    if (number.length && is_key)
        tracer_entry_add_key(&dump->entry, number);
    else if (number.length)
        ok = tracer_entry_commit(&dump->entry, 0, number);
    buffer_clear(&dump->lone_number);
    return ok;
}

/* Three backticks are the fence around a dump that was pasted into Markdown. */
static bool names_module(struct span text) {
    return span_find(text, '`') != SPAN_NOT_FOUND && !span_starts_with(text, "```");
}

static size_t indent_of(struct span line) {
    size_t columns = 0;
    for (size_t i = 0; i < line.length && is_blank(line.data[i]); i++)
        columns += line.data[i] == '\t' ? TAB_COLUMNS - columns % TAB_COLUMNS : 1;
    return columns;
}

/* The whole dump may have been indented, so its own frames set the measure. */
static size_t find_frame_indent(struct span head) {
    for (struct span line; sniff_line(&head, false, &line);)
        if (names_module(span_trim(line)) && span_find_text(line, "+0x") != SPAN_NOT_FOUND &&
            indent_of(line) > KEY_INDENT)
            return indent_of(line);
    return KEY_INDENT + 1;
}

static bool is_frame(const struct dump *dump, struct span line, struct span text) {
    return names_module(text) ||
           (indent_of(line) >= dump->frame_indent && span_find_text(text, "  ") == SPAN_NOT_FOUND &&
            !tracer_is_value(text));
}

static bool take_message(struct dump *dump, struct span text) {
    struct reader *reader = dump->entry.reader;
    if (!span_starts_with(text, "dtrace: "))
        return span_is(text, "^C") || scan_skip(reader, text, "frame, key or value");
    if (span_find_text(text, " drop") != SPAN_NOT_FOUND || span_starts_with(text, "dtrace: error"))
        builder_note(reader->builder, NOTE_WARNING, "%.*s", (int)text.length, text.data);
    else
        scan_keep_comment(reader->builder, text);
    return true;
}

static bool take_line(struct dump *dump, struct span line) {
    struct tracer_entry *entry = &dump->entry;
    const struct span text = span_trim(line);
    const bool has_frame = text.length && is_frame(dump, line, text) && !is_probe_line(text);
    if (!settle_lone_number(dump, has_frame))
        return false;
    if (has_frame)
        return tracer_entry_add_frame(entry, parse_frame(dump, text));
    entry->is_in_stack = false;
    if (!text.length || is_probe_line(text))
        return true;
    if (span_find_text(text, "- Distribution -") != SPAN_NOT_FOUND) {
        error_format(entry->reader->error, "this is a histogram; aggregate with count() or sum()");
        return reader_fail_at_line(entry->reader);
    }
    struct span keys = text;
    const struct span value = scan_last_word(&keys);
    if (span_starts_with(text, "dtrace: ") || (!is_blank(line.data[0]) && !tracer_is_value(text)))
        return take_message(dump, text);
    if (!tracer_is_value(value) || (keys.length && !span_ends_with(keys, "  "))) {
        take_keys(dump, text);
        return true;
    }
    take_keys(dump, keys);
    if (entry->frames.count)
        return tracer_entry_commit(entry, 0, value);
    buffer_add(&dump->lone_number, value);
    return true;
}

static bool read_dtrace(struct reader *reader) {
    struct dump dump = {.entry = {.reader = reader},
                        .frame_indent = find_frame_indent(reader->input->unread)};
    builder_add_type(reader->builder, "weight", "");
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = reader_check_line_end(reader) && take_line(&dump, line);
    ok = ok && settle_lone_number(&dump, false);
    buffer_release(&dump.lone_number);
    buffer_release(&dump.name);
    return tracer_entry_finish(&dump.entry, ok);
}

static enum confidence sniff_dtrace(struct span head, bool is_whole) {
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    bool is_in_stack = false;
    for (struct span line; sniff_line(&head, is_whole, &line);) {
        const struct span text = span_trim(line);
        struct span keys = text;
        const struct span last = scan_last_word(&keys);
        uint64_t address = 0;
        if (!text.length)
            continue;
        if (span_find(text, '`') != SPAN_NOT_FOUND || scan_address(text, &address))
            is_in_stack = is_blank(line.data[0]) && !tracer_is_value(last);
        else if (is_in_stack &&
                 ((tracer_is_value(last) && (!keys.length || span_ends_with(keys, "  "))) ||
                  span_find_text(text, "- Distribution -") != SPAN_NOT_FOUND))
            return CONFIDENCE_LIKELY;
        else
            is_in_stack &= is_blank(line.data[0]);
    }
    return CONFIDENCE_NONE;
}

const struct format format_dtrace = {
    .name = "dtrace",
    .summary = "DTrace aggregations keyed by stack() or ustack()",
    .sniff = sniff_dtrace,
    .read = read_dtrace,
    .is_incremental = true,
};
