/* The maps that bpftrace prints, where a key holds a stack:
 *
 *     @name[comm,
 *         leaf+12
 *         root+40
 *     ]: 5
 */
#include "formats/common/perf_frame.h"
#include "formats/common/scan.h"
#include "formats/common/tracer_entry.h"

struct dump {
    struct tracer_entry entry;
    bool is_open;
    bool has_stack; /* though it may be empty */
    uint32_t map_name;
};

/* Takes "@name" off a line that starts an entry. */
static bool take_map_name(struct span *rest, struct span *name) {
    if (!span_take_prefix(rest, "@"))
        return false;
    size_t length = 0;
    while (length < rest->length && (is_letter(rest->data[length]) ||
                                     is_digit(rest->data[length]) || rest->data[length] == '_'))
        length++;
    *name = span_head(*rest, length);
    *rest = span_from(*rest, length);
    return span_starts_with(*rest, "[") || span_starts_with(*rest, ":");
}

/* Nothing says which stack is the kernel's, but few functions are ways into the kernel. */
static bool enters_kernel(struct span name) {
    static const char *const entries[] = {"entry_SYS",
                                          "do_syscall_64",
                                          "ret_from_fork",
                                          "asm_exc_",
                                          "asm_sysvec_",
                                          "asm_common_interrupt",
                                          "secondary_startup_",
                                          "common_startup_64",
                                          "cpu_startup_entry",
                                          "el0_",
                                          "el0t_",
                                          "el1h_",
                                          "system_call_common",
                                          "do_page_fault",
                                          "__do_page_fault",
                                          "swapgs_",
                                          "ret_from_intr",
                                          "apic_timer_interrupt"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (span_starts_with(name, entries[i]))
            return true;
    return false;
}

static struct frame parse_frame(struct builder *builder, struct span line) {
    struct span text = span_trim(line);
    struct perf_frame parsed = {.binary = SPAN("")};
    const bool is_inlined = span_take_prefix(&text, "[inlined] ");
    /* Only the "perf" and "raw" modes print bare addresses, and neither indents with spaces. */
    if (line.data[0] == ' ' || !perf_frame_parse(text, &parsed))
        parsed = (struct perf_frame){.symbol = text, .binary = SPAN("")};
    struct frame source = {0};
    const size_t at = span_find_last(parsed.symbol, '@');
    if (at != SPAN_NOT_FOUND && scan_location(builder, span_from(parsed.symbol, at + 1), &source))
        parsed.symbol = span_head(parsed.symbol, at);
    parsed.symbol = scan_without_offset(parsed.symbol);
    if (scan_address(parsed.symbol, &parsed.address))
        parsed.symbol = SPAN("");
    struct frame frame = perf_frame_describe(builder, &parsed);
    frame.file = source.file;
    frame.line = source.line;
    frame.inlined = is_inlined;
    if (enters_kernel(parsed.symbol))
        frame.kind = FRAME_KERNEL;
    return frame;
}

/* A stack leaves an empty place in the list of keys, whether or not it has frames. */
static void take_keys(struct dump *dump, struct span keys) {
    dump->entry.is_in_stack = false;
    for (bool is_last = false; !is_last;) {
        is_last = span_find(keys, ',') == SPAN_NOT_FOUND;
        const struct span key = span_trim(span_take_until(&keys, ','));
        if (key.length)
            tracer_entry_add_key(&dump->entry, key);
        else
            dump->has_stack = true;
    }
}

static bool close_entry(struct dump *dump, struct span value) {
    struct reader *reader = dump->entry.reader;
    struct builder *builder = reader->builder;
    const char *map = builder_text(builder, dump->map_name);
    dump->is_open = false;
    if (!dump->has_stack || !tracer_is_value(value)) {
        tracer_entry_clear(&dump->entry);
        if (dump->has_stack)
            return reader_skip_line(reader, "the value in @%.80s is no count or sum", map);
        builder_note(builder, NOTE_INFO, "@%.80s is left out: its keys hold no stack", map);
        return true;
    }
    const char *name = *map ? map : "weight";
    uint32_t type = profile_find_type(builder_profile(builder), name);
    if (type == NO_TYPE && builder_profile(builder)->types.count == LIMIT_SAMPLE_TYPES)
        return error_set(reader->error, "more than the limit of %d maps", LIMIT_SAMPLE_TYPES);
    if (type == NO_TYPE)
        type = builder_add_type(builder, name, "");
    builder_metadata(builder)->default_type = builder_type(builder, 0)->name;
    return tracer_entry_commit(&dump->entry, type, value);
}

static bool take_key_line(struct dump *dump, struct span text) {
    const size_t bracket = span_find_last(text, ']');
    const bool closes = span_starts_with(span_from(text, bracket), "]:");
    take_keys(dump, closes ? span_head(text, bracket) : text);
    return !closes || close_entry(dump, span_trim(span_from(text, bracket + 2)));
}

static bool take_line(struct dump *dump, struct span line) {
    struct reader *reader = dump->entry.reader;
    const struct span text = span_trim(line);
    struct span rest = text;
    struct span name;
    if (!text.length)
        return true;
    if (take_map_name(&rest, &name)) {
        if (dump->is_open && !reader_skip_line(reader, "the entry before this one has no value"))
            return false;
        tracer_entry_clear(&dump->entry);
        dump->map_name = builder_add_string(reader->builder, name);
        dump->is_open = true;
        dump->has_stack = false;
        return span_take_prefix(&rest, "[") ? take_key_line(dump, rest) : close_entry(dump, rest);
    }
    if (dump->is_open)
        return text.data[0] == ',' || text.data[0] == ']'
                   ? take_key_line(dump, text)
                   : tracer_entry_add_frame(&dump->entry, parse_frame(reader->builder, line));
    return span_starts_with(text, "Attaching ") || span_starts_with(text, "Attached ") ||
           span_is(text, "^C") || scan_skip(reader, line, "part of a map");
}

static bool read_bpftrace(struct reader *reader) {
    struct dump dump = {.entry = {.reader = reader}};
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = reader_check_line_end(reader) && take_line(&dump, line);
    ok = ok && (!dump.is_open || reader_cut_short(reader, TRACER_NO_VALUE));
    return tracer_entry_finish(&dump.entry, ok);
}

/* Certain, because in its "perf" mode the frames are like perf script's. */
static enum confidence sniff_bpftrace(struct span head, bool is_whole) {
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    for (struct span line, name; sniff_line(&head, is_whole, &line);) {
        line = span_trim(line);
        if (take_map_name(&line, &name) && span_starts_with(line, "[") &&
            (span_is(line, "[") || span_ends_with(line, ",") || span_starts_with(line, "[]: ")))
            return CONFIDENCE_CERTAIN;
    }
    return CONFIDENCE_NONE;
}

const struct format format_bpftrace = {
    .name = "bpftrace",
    .summary = "bpftrace maps keyed by kstack or ustack",
    .sniff = sniff_bpftrace,
    .read = read_bpftrace,
    .is_incremental = true,
};
