#include "formats/common/legacy/rows.h"

#include "formats/common/legacy/go_labels.h"
#include "formats/common/legacy/memory_map.h"
#include "formats/common/scan.h"

struct named_frame {
    struct frame frame;
    uint64_t entry; /* of the machine code that holds it; 0 if unknown */
};

struct row_reading {
    struct reader *reader;
    const struct row_syntax *syntax;
    bool is_open;
    struct row_values row;
    id_vector frames;                 /* leaf first */
    VECTOR(struct named_frame) named; /* the same stack, from the comments */
    label_vector labels;
    bool follows_blank_line;
    struct row_ending ending;
};

bool rows_take_addresses(struct builder *builder, struct span text, id_vector *frames) {
    for (struct span word; (word = span_take_word(&text)).length;) {
        uint64_t address = 0;
        if (!scan_address(word, &address))
            return false;
        if (address) /* Go pads some stacks with zeroes */
            VECTOR_PUSH(*frames,
                        builder_add_frame(builder, (struct frame){.address = address - 1}));
    }
    return true;
}

enum row_status rows_take_number(struct span *rest, const char *field, int64_t *value,
                                 struct error *error) {
    const bool is_negative = scan_token(rest, "-");
    if (!rest->length || !is_digit(rest->data[0]))
        return ROW_UNKNOWN;
    uint64_t number = 0;
    if (!span_take_unsigned(rest, 10, &number) || number > INT64_MAX) {
        error_format(error, "overflow: the %s does not fit 64 bits", field);
        return ROW_FAILED;
    }
    *value = is_negative ? -(int64_t)number : (int64_t)number;
    if (!is_negative)
        return ROW_READ;
    error_format(error, "the %s is negative, %jd: the profiler's counter has wrapped around", field,
                 (intmax_t)*value);
    return ROW_FAILED;
}

/* Go gives an inlined frame's offset from the function that it was inlined into. */
static void use_named_frames(struct row_reading *reading) {
    const struct named_frame *outer = NULL;
    VECTOR_RESERVE(reading->frames, reading->named.count);
    reading->frames.count = reading->named.count;
    for (size_t i = reading->named.count; i--;) {
        struct named_frame *named = &reading->named.items[i];
        named->frame.inlined = outer && named->entry && named->entry == outer->entry &&
                               named->frame.name != outer->frame.name;
        if (!named->frame.inlined)
            outer = named;
        reading->frames.items[i] = builder_add_frame(reading->reader->builder, named->frame);
    }
}

static bool end_row(struct row_reading *reading) {
    struct reader *reader = reading->reader;
    struct builder *builder = reader->builder;
    if (!reading->is_open)
        return true;
    if (reading->named.count)
        use_named_frames(reading);
    if (reading->row.object_bytes)
        VECTOR_PUSH(reading->labels,
                    builder_number_label(builder, "bytes", reading->row.object_bytes, "bytes"));
    const uint32_t labels =
        builder_add_labels(builder, reading->labels.items, reading->labels.count);
    uint32_t node = 0;
    const bool ok =
        scan_add_stack(reader, &reading->frames, &node) &&
        builder_add_sample(builder, node, labels, NO_TIME, reading->row.values, reader->error);
    reading->is_open = false;
    reading->named.count = reading->labels.count = 0;
    return ok || reader_fail_at_line(reader);
}

/* "0x4a1f main.work+0x1f /src/main.go:12", or just the address. */
static void take_named_frame(struct row_reading *reading, uint64_t address, struct span rest) {
    struct builder *builder = reading->reader->builder;
    struct frame frame = {.address = address};
    rest = span_trim(rest);
    /* Tabs separate the columns, unless an editor has turned them into spaces. */
    const struct span symbol = span_find(rest, '\t') == SPAN_NOT_FOUND
                                   ? span_take_word(&rest)
                                   : span_take_until(&rest, '\t');
    const struct span name = scan_without_offset(symbol);
    uint64_t offset = 0;
    const bool has_offset = scan_address(span_from(symbol, name.length + 1), &offset);
    frame.name = builder_add_string(builder, name);
    scan_location(builder, span_trim(rest), &frame);
    reading->ending.has_names |= frame.name != 0;
    if (address)
        VECTOR_PUSH(reading->named, (struct named_frame){frame, has_offset ? address - offset : 0});
}

static bool take_comment(struct row_reading *reading, struct span text) {
    struct builder *builder = reading->reader->builder;
    struct span rest = text;
    uint64_t address = 0;
    reading->ending.has_statistics |= span_is(span_trim(text), "runtime.MemStats");
    if (reading->is_open && scan_token(&rest, "labels:"))
        return go_labels_parse(builder, rest, &reading->labels) ||
               scan_skip(reading->reader, text, "set of labels");
    if (!scan_address(span_take_word(&rest), &address))
        scan_keep_comment(builder, text);
    else if (reading->is_open)
        take_named_frame(reading, address, rest);
    return true;
}

static bool take_line(struct row_reading *reading, struct span line) {
    struct reader *reader = reading->reader;
    const struct row_syntax *syntax = reading->syntax;
    reading->follows_blank_line = !line.length;
    if (!line.length)
        return true;
    if (line.data[0] == '#')
        return take_comment(reading, span_from(line, 1));
    if (!end_row(reading))
        return false;
    const size_t at = span_find(line, '@');
    enum row_status status = ROW_UNKNOWN;
    reading->frames.count = 0;
    reading->row = (struct row_values){0};
    if (at == SPAN_NOT_FOUND && syntax->parse_setting) {
        status = syntax->parse_setting(syntax->context, line);
    } else if (at != SPAN_NOT_FOUND &&
               rows_take_addresses(reader->builder, span_from(line, at + 1), &reading->frames)) {
        status = syntax->parse(syntax->context, span_trim(span_head(line, at)), &reading->row);
        reading->is_open = status == ROW_READ;
    }
    if (status == ROW_FAILED)
        return reader_fail_at_line(reader);
    return status == ROW_READ || scan_skip(reader, line, "row of numbers, @ and addresses");
}

/* Go names each address of a row but the last, runtime.goexit, and then leaves a blank line. */
static bool lacks_last_names(const struct row_reading *reading) {
    const struct profile *profile = builder_profile(reading->reader->builder);
    if (!reading->is_open || reading->follows_blank_line || !reading->ending.has_names ||
        reading->ending.has_map || reading->ending.has_statistics)
        return false;
    if (!reading->named.count)
        return reading->frames.count > 0;
    const uint64_t last_named = VECTOR_LAST(reading->named).frame.address;
    for (size_t i = reading->frames.count; i--;)
        if (last_named - profile_frame(profile, reading->frames.items[i])->address <= 1)
            return i + 2 < reading->frames.count;
    return false;
}

static bool read_rows(struct row_reading *reading) {
    struct reader *reader = reading->reader;
    const struct row_syntax *syntax = reading->syntax;
    for (struct span line; !reading->ending.has_map && input_line(reader->input, &line);) {
        line = span_trim(line);
        reading->ending.has_map = memory_map_starts(line);
        if (!reading->ending.has_map &&
            !(reader_check_line_end(reader) && take_line(reading, line)))
            return false;
    }
    return (!lacks_last_names(reading) ||
            reader_cut_short(reader, "the last row has more addresses than names")) &&
           end_row(reading) &&
           (!syntax->check_end || syntax->check_end(syntax->context, &reading->ending));
}

bool rows_read(struct reader *reader, const struct row_syntax *syntax) {
    struct row_reading reading = {.reader = reader, .syntax = syntax};
    const bool ok = reader_check_line_end(reader) && read_rows(&reading) && memory_map_read(reader);
    if (reading.ending.has_names) /* Go has left out its allocator already */
        builder_metadata(reader->builder)->drop_frames = 0;
    VECTOR_RELEASE(reading.frames);
    VECTOR_RELEASE(reading.named);
    VECTOR_RELEASE(reading.labels);
    return ok;
}
