#include "formats/gdb/frame.h"

#include "formats/common/perf_frame.h"
#include "formats/common/scan.h"

/* A C++ name has parentheses of its own, but none that are empty and last, or that name a value. */
static bool starts_arguments(struct span inside) {
    if (span_take_prefix(&inside, ")") || span_take_prefix(&inside, "...)"))
        return !inside.length || span_starts_with(inside, " at ") ||
               span_starts_with(inside, " from ");
    size_t length = 0;
    while (length < inside.length && !strchr(" (),<>*=", inside.data[length]))
        length++;
    return length && span_starts_with(span_from(inside, length), "=");
}

static size_t find_arguments(struct span text) {
    for (size_t at = 0; at + 1 < text.length; at++)
        if (text.data[at] == ' ' && text.data[at + 1] == '(' &&
            starts_arguments(span_from(text, at + 2)))
            return at;
    return SPAN_NOT_FOUND;
}

/* From the end, since an argument may be a string that holds anything. */
static bool find_place(struct span arguments, struct gdb_frame *parsed) {
    if (span_ends_with(arguments, ")"))
        return true;
    for (size_t at = arguments.length; at--;) {
        struct span rest = span_from(arguments, at);
        struct span *place = span_take_prefix(&rest, ") at ")     ? &parsed->location
                             : span_take_prefix(&rest, ") from ") ? &parsed->library
                                                                  : NULL;
        if (place) {
            *place = rest;
            return true;
        }
    }
    return false;
}

bool gdb_frame_parse(struct span text, struct gdb_frame *parsed) {
    *parsed = (struct gdb_frame){.function = SPAN(""), .location = SPAN(""), .library = SPAN("")};
    text = span_trim(text);
    struct span rest = text;
    if (scan_address(span_take_word(&rest), &parsed->address) && scan_token(&rest, "in "))
        text = rest;
    if (span_is(text, "<signal handler called>") || span_is(text, "<function called from gdb>")) {
        parsed->function = text;
        return true;
    }
    const size_t arguments = find_arguments(text);
    if (arguments == SPAN_NOT_FOUND)
        return false;
    if (!span_starts_with(text, "?? "))
        parsed->function = span_trim(span_head(text, arguments));
    return find_place(span_from(text, arguments), parsed);
}

struct frame gdb_frame_describe(struct builder *builder, const struct gdb_frame *parsed) {
    struct frame frame =
        perf_frame_describe(builder, &(struct perf_frame){.address = parsed->address,
                                                          .symbol = parsed->function,
                                                          .binary = parsed->library});
    scan_location(builder, parsed->location, &frame);
    return frame;
}
