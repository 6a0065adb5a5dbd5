#include "formats/nix/frame.h"

#include "base/buffer.h"

#define BUILTIN_PREFIX "primop "
#define DERIVATION_PREFIX BUILTIN_PREFIX "derivationStrict:"

/* Takes ":12" if a colon or the end follows it. */
static bool take_number(struct span *text, int32_t *number) {
    struct span rest = *text;
    uint64_t value = 0;
    if (!span_take_prefix(&rest, ":") || !span_take_unsigned(&rest, 10, &value) ||
        value > INT32_MAX || (rest.length && rest.data[0] != ':'))
        return false;
    *text = rest;
    *number = (int32_t)value;
    return true;
}

bool nix_frame_parse(struct span text, struct nix_frame *frame) {
    *frame = (struct nix_frame){.origin = SPAN(""), .name = text};
    if (span_starts_with(text, BUILTIN_PREFIX))
        return true;
    /* A flake's URL may hold a port, which looks like a line. */
    const bool is_bracketed = span_starts_with(text, "«");
    if (!is_bracketed && !span_starts_with(text, "/") && !span_starts_with(text, "<"))
        return false;
    for (size_t at = is_bracketed ? span_find_text(text, "»") : 1; at < text.length; at++) {
        struct span rest = span_from(text, at);
        if (text.data[at] != ':' || !take_number(&rest, &frame->line))
            continue;
        /* Only an unknown position lacks a column, so in a path one number is part of the path. */
        if (!take_number(&rest, &frame->column) && frame->line)
            continue;
        frame->origin = span_head(text, at);
        frame->name = span_from(rest, 1);
        return true;
    }
    frame->line = 0;
    return false;
}

static uint32_t add_name(struct builder *builder, struct span name) {
    if (name.length < 3 || name.data[0] != '"' || name.data[name.length - 1] != '"')
        return builder_add_string(builder, name);
    struct buffer plain = {0};
    for (size_t i = 1; i + 1 < name.length; i++) {
        char c = name.data[i];
        if (c == '\\') {
            c = name.data[++i];
            c = (char)(c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c);
        }
        buffer_add_byte(&plain, c);
    }
    const uint32_t string = builder_add_string(builder, buffer_span(&plain));
    buffer_release(&plain);
    return string;
}

static enum frame_kind kind_of(struct span name) {
    if (span_take_prefix(&name, DERIVATION_PREFIX))
        return name.length ? FRAME_DERIVATION : FRAME_BUILTIN;
    return span_starts_with(name, BUILTIN_PREFIX) ? FRAME_BUILTIN : FRAME_PLAIN;
}

uint32_t nix_frame_add(struct builder *builder, struct span text) {
    struct nix_frame parsed;
    if (!nix_frame_parse(text, &parsed))
        return builder_add_frame(builder,
                                 (struct frame){.name = builder_add_string(builder, text)});
    struct frame frame = {
        .line = parsed.line, .column = parsed.column, .kind = (uint16_t)kind_of(parsed.name)};
    frame.name =
        parsed.name.length ? add_name(builder, parsed.name) : builder_add_string(builder, text);
    if (parsed.line)
        frame.file = builder_add_string(builder, parsed.origin);
    return builder_add_frame(builder, frame);
}

struct span nix_frame_derivation(const struct profile *profile, const struct frame *frame) {
    return span_from(profile_string(profile, frame->name), strlen(DERIVATION_PREFIX));
}
