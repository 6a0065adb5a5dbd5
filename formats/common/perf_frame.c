#include "formats/common/perf_frame.h"

#include "formats/common/scan.h"

#define FIRST_KERNEL_ADDRESS UINT64_C(0xffff000000000000)

/* Where the closing "(binary)" opens. Both symbols and paths may hold brackets and blanks. */
static size_t find_binary(struct span text) {
    if (!span_ends_with(text, ")"))
        return SPAN_NOT_FOUND;
    size_t depth = 0;
    for (size_t at = text.length; at--;) {
        depth += text.data[at] == ')';
        if (text.data[at] != '(')
            continue;
        const struct span inside = span_from(text, at + 1);
        const bool starts_field = !at || is_blank(text.data[at - 1]);
        if (starts_field && span_starts_with(inside, "/"))
            return at;
        if (--depth == 0)
            return starts_field &&
                           (inside.data[0] == '[' || span_find(inside, ' ') == SPAN_NOT_FOUND)
                       ? at
                       : SPAN_NOT_FOUND;
    }
    return SPAN_NOT_FOUND;
}

static struct span unless_unknown(struct span name) {
    return span_is(name, "[unknown]") || span_is(name, "unknown") ? SPAN("") : name;
}

/* Perf's offsets are hexadecimal, so "a+1" is a whole name. */
static struct span without_offset(struct span name) {
    const struct span bare = scan_without_offset(name);
    return span_starts_with(span_from(name, bare.length), "+0x") ? bare : name;
}

struct perf_frame perf_frame_parse_names(struct span text) {
    struct perf_frame parsed = {.binary = SPAN("")};
    text = span_trim(text);
    const size_t open = find_binary(text);
    if (open != SPAN_NOT_FOUND) {
        const struct span binary = {text.data + open + 1, text.length - open - 2};
        parsed.has_binary_field = true;
        parsed.is_inlined = span_is(binary, "inlined");
        if (!parsed.is_inlined)
            parsed.binary = unless_unknown(without_offset(binary));
    }
    parsed.symbol = without_offset(span_trim(span_head(text, open)));
    parsed.has_symbol_field = parsed.symbol.length > 0;
    if (!parsed.binary.length || !span_is(parsed.symbol, "unknown"))
        parsed.symbol = unless_unknown(parsed.symbol);
    return parsed;
}

bool perf_frame_parse(struct span text, struct perf_frame *parsed) {
    uint64_t address = 0;
    text = span_trim(text);
    if (!span_take_unsigned(&text, 16, &address) || (text.length && !is_blank(text.data[0])))
        return false;
    *parsed = perf_frame_parse_names(text);
    parsed->address = address;
    return true;
}

bool perf_binary_is_jit(struct span path) {
    const struct span file = span_basename(path);
    return (span_starts_with(file, "perf-") && span_ends_with(file, ".map")) ||
           span_starts_with(file, "jitted-") || span_starts_with(file, "[JIT") ||
           span_starts_with(file, "memfd:jit-");
}

static enum frame_kind kind_of(const struct perf_frame *parsed) {
    const struct span file = span_basename(parsed->binary);
    if (perf_binary_is_jit(parsed->binary))
        return FRAME_JIT;
    const bool is_module =
        span_ends_with(file, ".ko") || span_find_text(file, ".ko.") != SPAN_NOT_FOUND;
    /* An unwinder that gives up reports the last address of all. */
    const bool is_high = parsed->address >= FIRST_KERNEL_ADDRESS && parsed->address != UINT64_MAX;
    return is_high || is_module || span_starts_with(file, "[kernel.") ||
                   span_starts_with(file, "[guest.kernel") || span_starts_with(file, "vmlinux")
               ? FRAME_KERNEL
               : FRAME_PLAIN;
}

static struct frame frame_with(const struct perf_frame *parsed, uint32_t name, uint32_t mapping) {
    return (struct frame){.address = parsed->address,
                          .name = name,
                          .mapping = mapping,
                          .kind = (uint16_t)kind_of(parsed),
                          .inlined = parsed->is_inlined};
}

struct frame perf_frame_describe(struct builder *builder, const struct perf_frame *parsed) {
    const struct mapping mapping = {.path = builder_add_string(builder, parsed->binary)};
    const uint32_t name = builder_add_string(builder, parsed->symbol);
    return frame_with(parsed, name, builder_add_mapping(builder, mapping));
}

bool perf_frame_recognise(const struct profile *profile, const struct perf_frame *parsed,
                          struct frame *frame) {
    const struct mapping mapping = {
        .path = intern_find(&profile->strings, parsed->binary.data, parsed->binary.length)};
    *frame = frame_with(parsed,
                        intern_find(&profile->strings, parsed->symbol.data, parsed->symbol.length),
                        intern_find(&profile->mappings, &mapping, sizeof mapping));
    return frame->name != INTERN_NONE && frame->mapping != INTERN_NONE;
}

void perf_frames_settle_inlining(struct builder *builder, id_vector *frames) {
    const struct frame *caller = NULL;
    for (size_t i = frames->count; i--;) {
        struct frame frame = *profile_frame(builder_profile(builder), frames->items[i]);
        if (frame.inlined) {
            frame.inlined = caller && caller->address == frame.address;
            if (frame.inlined) {
                frame.mapping = caller->mapping;
                frame.kind = caller->kind;
            }
            frames->items[i] = builder_add_frame(builder, frame);
        }
        caller = profile_frame(builder_profile(builder), frames->items[i]);
    }
}
