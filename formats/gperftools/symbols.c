#include "formats/gperftools/symbols.h"

#include "formats/common/scan.h"

enum { FEWEST_ADDRESS_DIGITS = 8, MOST_INLINED = 256 };

struct naming {
    const struct listed_symbols *symbols;
    struct builder *builder;
    id_vector frames; /* that the last frame stands for */
};

static bool take_line(struct listed_symbols *symbols, struct reader *reader, struct span line) {
    struct span rest = line;
    uint64_t address = 0;
    if (scan_address(span_take_word(&rest), &address))
        *id_vector_slot(&symbols->names, intern(&symbols->addresses, &address, sizeof address)) =
            builder_add_string(reader->builder, span_trim(rest));
    else if (span_find(line, '=') != SPAN_NOT_FOUND)
        scan_keep_comment(reader->builder, line);
    else if (line.length)
        return scan_skip(reader, line, "address and name");
    return true;
}

bool listed_symbols_read(struct listed_symbols *symbols, struct reader *reader) {
    for (struct span line; input_line(reader->input, &line) && !reader->input->lacks_line_end;) {
        line = span_trim(line);
        if (span_is(line, "---"))
            return true;
        if (!take_line(symbols, reader, line))
            return false;
    }
    error_format(reader->error, "the input is cut short in its symbols, before any sample");
    return reader_fail_at_line(reader);
}

/* The scripts list callers one byte back, inside the call, but differ over the leaf. */
static struct span find_names(const struct naming *naming, uint64_t address) {
    const uint64_t tried[] = {address, address + 1, address - 1};
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        const uint32_t id = intern_find(&naming->symbols->addresses, &tried[i], sizeof tried[i]);
        if (id < naming->symbols->names.count)
            return builder_string(naming->builder, naming->symbols->names.items[id]);
    }
    return SPAN("");
}

/* Up to the next "--" that is not C++'s operator. */
static struct span take_name(struct span *names) {
    size_t end = 0;
    while (end < names->length) {
        if (!span_starts_with(span_from(*names, end), "--"))
            end++;
        else if (span_ends_with(span_head(*names, end), "operator"))
            end += 2;
        else
            break;
    }
    const struct span name = span_head(*names, end);
    *names = span_from(*names, end + 2);
    return name;
}

/* Drops the "<0000000000401150>" that says where the function starts. Empty if it is unknown. */
static struct span plain_name(struct span name) {
    const size_t open = span_find_last(name, '<');
    if (open != SPAN_NOT_FOUND && span_ends_with(name, ">")) {
        const struct span start = span_from(span_head(name, name.length - 1), open + 1);
        if (start.length >= FEWEST_ADDRESS_DIGITS && start.length % FEWEST_ADDRESS_DIGITS == 0 &&
            scan_is_number(start, 16))
            name.length = open;
    }
    uint64_t address = 0;
    const bool is_address = scan_address(name, &address) ||
                            (name.length >= FEWEST_ADDRESS_DIGITS && scan_is_number(name, 16));
    return is_address || span_is(name, "??") ? SPAN("") : name;
}

static struct frame_list name_frame(void *context, uint32_t id) {
    struct naming *naming = context;
    struct frame frame = *profile_frame(builder_profile(naming->builder), id);
    struct span names = frame.name ? SPAN("") : find_names(naming, frame.address);
    naming->frames.count = 0;
    while (names.length && naming->frames.count < MOST_INLINED) {
        frame.name = builder_add_string(naming->builder, plain_name(take_name(&names)));
        frame.inlined = naming->frames.count > 0;
        if (frame.name)
            VECTOR_PUSH(naming->frames, builder_add_frame(naming->builder, frame));
    }
    if (!naming->frames.count)
        VECTOR_PUSH(naming->frames, id);
    return (struct frame_list){naming->frames.items, naming->frames.count};
}

void listed_symbols_apply(const struct listed_symbols *symbols, struct builder *builder) {
    struct naming naming = {.symbols = symbols, .builder = builder};
    builder_expand_frames(builder, name_frame, &naming);
    VECTOR_RELEASE(naming.frames);
}

void listed_symbols_release(struct listed_symbols *symbols) {
    intern_release(&symbols->addresses);
    VECTOR_RELEASE(symbols->names);
}
