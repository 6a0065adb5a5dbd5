#include "names/generated_names.h"

#include "base/memory.h"

#define DIGITS "0123456789"
#define HEX DIGITS "abcdefABCDEF"

/* A prefix, then at least `least` bytes of an alphabet up to the end of a word. */
static const struct generated_part {
    const char *prefix, *alphabet;
    size_t least;
    const char *replacement;
    const char *context; /* what the name must hold before it */
} parts[] = {
    /* Java: Cart$$Lambda$12/0x0000000800c03000.run, Cart.lambda$total$3, proxies */
    {"$", DIGITS, 1, "", "$$Lambda"},
    {"/", DIGITS, 1, "", "Lambda"},
    {".", DIGITS, 1, "", "Lambda"},
    {"/0x", HEX, 1, "", "Lambda"},
    {".0x", HEX, 1, "", "Lambda"},
    {"_0x", HEX, 1, "", "Lambda"},
    {"$", DIGITS, 1, "", "lambda$"},
    {"$Proxy", DIGITS, 1, "$Proxy", ""},
    {"Accessor", DIGITS, 1, "Accessor", "Generated"},
    {"CGLIB$$", HEX, 1, "CGLIB", ""},
    /* Rust, and copies of a function that LLVM and GCC make */
    {"::h", HEX, 16, "", ""},
    {".llvm.", HEX, 1, "", ""},
    {".isra.", DIGITS, 1, "", ""},
    {".constprop.", DIGITS, 1, "", ""},
    {".part.", DIGITS, 1, "", ""},
    {".lto_priv.", DIGITS, 1, "", ""},
    {"/nix/store/", DIGITS "abcdefghijklmnopqrstuvwxyz", 32, "/nix/store/*", ""},
    {"+0x", HEX, 1, "", ""},
    {"0x", HEX, 4, "0x*", ""},
};

static size_t run_length(struct span text, const char *alphabet) {
    size_t length = 0;
    while (length < text.length && text.data[length] && strchr(alphabet, text.data[length]))
        length++;
    return length;
}

/* How much of `rest` is this part; 0 if it does not start with it. */
static size_t part_length(const struct generated_part *part, struct span before, struct span rest) {
    if (rest.data[0] != part->prefix[0] || !span_take_prefix(&rest, part->prefix))
        return 0;
    const size_t length = run_length(rest, part->alphabet);
    const bool ends_word =
        length == rest.length || !(is_letter(rest.data[length]) || is_digit(rest.data[length]));
    /* The context is near, and looking no further keeps a long name from taking quadratic time. */
    const struct span near = span_from(before, before.length - MIN(before.length, 256));
    return length >= part->least && ends_word &&
                   (!*part->context || span_find_text(near, part->context) != SPAN_NOT_FOUND)
               ? strlen(part->prefix) + length
               : 0;
}

/* Go's "[go.shape.int]", which other producers write "[...]". It runs to the last bracket. */
static size_t type_arguments_length(struct span rest) {
    if (!span_starts_with(rest, "[go.shape.") && !span_starts_with(rest, "[...]"))
        return 0;
    const size_t last = span_find_last(rest, ']');
    return last == SPAN_NOT_FOUND ? rest.length : last + 1;
}

bool name_without_generated_parts(struct span name, struct buffer *out) {
    bool found = false;
    for (size_t at = 0; at < name.length;) {
        const struct span rest = span_from(name, at);
        const char *replacement = "[...]";
        size_t length = type_arguments_length(rest);
        for (size_t i = 0; !length && i < COUNT_OF(parts); i++) {
            length = part_length(&parts[i], span_head(name, at), rest);
            replacement = parts[i].replacement;
        }
        buffer_add(out, length ? span_of(replacement) : span_head(rest, 1));
        found |= length > 0;
        at += MAX(length, 1);
    }
    return found;
}
