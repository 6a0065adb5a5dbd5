#include "formats/firefox/location.h"

#include "base/memory.h"

bool gecko_parse_address(struct span name, uint64_t *address) {
    return span_take_prefix(&name, "0x") && span_take_unsigned(&name, 16, address) && !name.length;
}

/* Takes `opening`, some digits and `closing` off the end. */
static bool take_last_number(struct span *text, char opening, const char *closing,
                             int32_t *number) {
    const size_t at = span_find_last(*text, opening);
    if (at == SPAN_NOT_FOUND)
        return false;
    struct span rest = span_from(*text, at + 1);
    uint64_t value = 0;
    if (!span_take_unsigned(&rest, 10, &value) || !span_is(rest, closing))
        return false;
    *number = value <= INT32_MAX ? (int32_t)value : 0;
    text->length = at;
    return true;
}

/* "FILE:LINE" or "FILE:LINE:COLUMN". A file may be a chain of those that loaded it. */
static bool parse_place(struct span text, struct gecko_location *location) {
    int32_t last = 0;
    if (!take_last_number(&text, ':', "", &last) || !text.length)
        return false;
    location->line = last;
    if (take_last_number(&text, ':', "", &location->line))
        location->column = last;
    for (size_t arrow; (arrow = span_find_text(text, " -> ")) != SPAN_NOT_FOUND;)
        text = span_from(text, arrow + strlen(" -> "));
    location->file = text;
    return true;
}

/* "NAME (in BINARY)", which " + OFFSET" or " (FILE:LINE)" may follow. */
static bool parse_native(struct span text, struct gecko_location *location) {
    const size_t at = span_find_text(text, " (in ");
    if (at == SPAN_NOT_FOUND)
        return false;
    struct span rest = span_from(text, at + strlen(" (in "));
    const size_t place = span_find_text(rest, ") (");
    int32_t offset = 0;
    struct span bare = rest;
    if (place != SPAN_NOT_FOUND && span_ends_with(rest, ")") &&
        parse_place(span_from(span_head(rest, rest.length - 1), place + strlen(") (")), location))
        rest.length = place + 1;
    else if (take_last_number(&bare, ' ', "", &offset) && span_ends_with(bare, ") +"))
        rest.length = bare.length - strlen(" +");
    if (!span_ends_with(rest, ")"))
        return false;
    location->name = span_head(text, at);
    location->binary = span_head(rest, rest.length - 1);
    return true;
}

/* "NAME (PLACE)", or a place alone. Since version 32, the number of a source may follow. */
static bool parse_script(struct span text, struct gecko_location *location) {
    int32_t source = 0;
    take_last_number(&text, '[', "]", &source);
    const size_t at = span_find_text(text, " (");
    if (at != SPAN_NOT_FOUND && span_ends_with(text, ")")) {
        location->name = span_head(text, at);
        return parse_place(span_from(span_head(text, text.length - 1), at + strlen(" (")),
                           location);
    }
    /* A label may end in a URL with a port. */
    return span_find(span_head(text, span_find_text(text, " -> ")), ' ') == SPAN_NOT_FOUND &&
           parse_place(text, location);
}

struct gecko_location gecko_location_parse(struct span text) {
    struct gecko_location location = {0};
    return parse_native(text, &location) || parse_script(text, &location)
               ? location
               : (struct gecko_location){.name = text};
}

/* A symbol server names a file by where it can be fetched: "git:REPOSITORY:PATH:REVISION", or
 * "cargo:REGISTRY:CRATE-VERSION:PATH". */
void gecko_add_path(struct buffer *path, struct span file) {
    struct span rest = file;
    const struct span scheme = span_take_until(&rest, ':');
    const struct span host = span_take_until(&rest, ':');
    const struct span second = span_take_until(&rest, ':');
    const bool is_fetched = second.length && !span_starts_with(host, "/");
    if (span_starts_with(file, "file:///")) {
        buffer_add(path, span_from(file, strlen("file://")));
    } else if (is_fetched && span_is(scheme, "cargo")) {
        buffer_printf(path, ".cargo/registry/src/%.*s/%.*s/", SPAN_QUOTE(host), SPAN_QUOTE(second));
        buffer_add(path, rest);
    } else if (is_fetched && span_is(scheme, "git") && span_is(host, "github.com/rust-lang/rust")) {
        buffer_printf(path, "/rustc/%.*s/", SPAN_QUOTE(rest));
        buffer_add(path, second);
    } else {
        buffer_add(path,
                   is_fetched && (span_is(scheme, "git") || span_is(scheme, "hg")) ? second : file);
    }
}

bool gecko_is_browser_file(struct span file) {
    static const char *const starts[] = {"resource:", "chrome:", "moz-src:", "self-hosted"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(file, starts[i]))
            return true;
    return false;
}
