#include "formats/common/valgrind_frame.h"

#include "formats/common/scan.h"

/* Names and paths have brackets of their own. */
static size_t find_last_group(struct span text) {
    size_t depth = 0;
    for (size_t at = span_ends_with(text, ")") ? text.length : 0; at > 1;) {
        at--;
        depth += text.data[at] == ')';
        if (text.data[at] == '(' && !--depth)
            return text.data[at - 1] == ' ' ? at : SPAN_NOT_FOUND;
    }
    return SPAN_NOT_FOUND;
}

static bool take_place(struct builder *builder, struct span place, struct frame *frame) {
    if (span_take_prefix(&place, "in ") || span_take_prefix(&place, "within ")) {
        frame->mapping = builder_add_mapping(
            builder, (struct mapping){.path = builder_add_string(builder, place)});
        return true;
    }
    /* Rust's dhat crate adds a column, and writes "???:0:0" for none. */
    return span_starts_with(place, "???:") ||
           scan_location(builder, span_head(place, span_find_last(place, ':')), frame) ||
           scan_location(builder, place, frame);
}

uint32_t valgrind_frame_add(struct builder *builder, struct span text) {
    struct frame frame = {0};
    struct span name = text;
    uint64_t address = 0;
    if (!scan_address(span_take_until(&name, ':'), &address))
        name = text;
    name = span_trim(name);
    const size_t group = find_last_group(name);
    if (group != SPAN_NOT_FOUND &&
        take_place(builder, span_from(span_head(name, name.length - 1), group + 1), &frame))
        name = span_head(name, group - 1);
    frame.name = span_is(name, "???") ? 0 : builder_add_string(builder, name);
    /* Where the binary was loaded is not recorded, so an address would find the wrong code in it.
     */
    frame.address = frame.name || frame.mapping ? 0 : address;
    return builder_add_frame(builder, frame);
}
