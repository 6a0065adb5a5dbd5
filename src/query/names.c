#include "query/names.h"

#include <libiberty/demangle.h>

/* The demanglers recurse, and a symbol that refers back to itself can expand enormously. */
enum { LONGEST_SYMBOL = 8192, STORE_HASH_LENGTH = 32, STORE_HASH_SHOWN = 4 };

uint32_t names_symbol(const struct names *names, const struct frame *frame) {
    return frame->name || names->raw ? frame->name : frame->system_name;
}

struct span names_text(struct names *names, uint32_t symbol) {
    const struct span text = profile_string(names->profile, symbol);
    if (names->raw || !span_starts_with(text, "_"))
        return text;
    uint32_t *known = id_vector_slot(&names->demangled_plus_two, symbol);
    if (!*known) {
        struct buffer name = {0};
        *known =
            name_demangle(text, &name) ? intern(&names->demangled, name.data, name.length) + 2 : 1;
        buffer_release(&name);
    }
    return *known == 1 ? text : intern_span(&names->demangled, *known - 2);
}

void names_release(struct names *names) {
    intern_release(&names->demangled);
    VECTOR_RELEASE(names->demangled_plus_two);
}

/* The length of the bracketed group that `text` starts with, or 0 if it never closes. */
static size_t group_length(struct span text, char open, char close) {
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += text.data[i] == open;
        const bool is_arrow = close == '>' && i && text.data[i - 1] == '-';
        if (text.data[i] == close && !is_arrow && --depth == 0)
            return i + 1;
    }
    return 0;
}

static bool is_name_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

/* The length of "operator<<" and the like, if `text` starts with one. */
static size_t operator_length(struct span text) {
    if (!span_take_prefix(&text, "operator"))
        return 0;
    size_t length = span_starts_with(text, "()") ? 2 : 0;
    while (length < MIN(text.length, 3) && text.data[length] && strchr("<>=-", text.data[length]))
        length++;
    return strlen("operator") + length;
}

/* Drops the <...> that follow a name; Rust's leading "<T as Trait>" follows none. */
static void add_without_templates(struct buffer *out, struct span name) {
    const size_t start = out->length;
    while (name.length) {
        const struct span written = span_from(buffer_span(out), start);
        const bool follows_name =
            written.length &&
            (is_name_byte(written.data[written.length - 1]) || span_ends_with(written, "]"));
        const bool after_operator =
            span_ends_with(written, " ") && span_find_text(written, "operator") != SPAN_NOT_FOUND;
        const size_t dropped = name.data[0] == '<' && (follows_name || after_operator)
                                   ? group_length(name, '<', '>')
                                   : 0;
        const size_t kept = dropped ? 0 : MAX(operator_length(name), 1);
        if (dropped && after_operator)
            buffer_set_length(out, out->length - 1);
        buffer_add(out, span_head(name, kept));
        name = span_from(name, dropped + kept);
    }
}

static bool demangle_exactly(const char *symbol, struct buffer *out) {
    char *name = rust_demangle(symbol, DMGL_NO_OPTS);
    if (name && *name) {
        buffer_add_text(out, name);
    } else {
        free(name);
        name = cplus_demangle_v3(symbol, DMGL_NO_OPTS);
        if (!name)
            return false;
        add_without_templates(out, span_of(name));
    }
    free(name);
    return true;
}

bool name_demangle(struct span symbol, struct buffer *out) {
    if (span_starts_with(symbol, "__Z") || span_starts_with(symbol, "__R"))
        symbol = span_from(symbol, 1); /* as on macOS */
    if ((!span_starts_with(symbol, "_Z") && !span_starts_with(symbol, "_R")) ||
        symbol.length > LONGEST_SYMBOL)
        return false;
    char *terminated = span_copy(symbol);
    const bool ok = demangle_exactly(terminated, out);
    free(terminated);
    return ok;
}

struct span name_without_arguments(struct span name) {
    for (size_t i = 1; i < name.length; i++) {
        if (name.data[i] != '(' || name.data[i - 1] == '.')
            continue; /* Go's pkg.(*T).M has none */
        const bool is_call_operator = span_ends_with(span_head(name, i + 2), "operator()");
        if (!is_call_operator && !span_starts_with(span_from(name, i), "(anonymous namespace)"))
            return span_head(name, i);
    }
    return name;
}

/* Takes the folders off every path in one word: "a/b/pkg.F" is "pkg.F", "(a/b.py:3)" is "(b.py:3)".
 */
static void add_without_folders(struct buffer *out, struct span name) {
    size_t word_start = out->length;
    for (size_t i = 0; i < name.length; i++) {
        const char c = name.data[i];
        const bool ends_folder =
            c == '/' && i + 1 < name.length &&
            (is_name_byte(name.data[i + 1]) || name.data[i + 1] == '.' || name.data[i + 1] == '@');
        /* In Go's "math/rand/v2.Int" the folder is the package's name. */
        const bool is_version = span_starts_with(span_from(name, i), "/v") && i + 3 < name.length &&
                                is_digit(name.data[i + 2]) && name.data[i + 3] == '.';
        if (ends_folder && !is_version && !span_ends_with(span_head(name, i), "operator"))
            buffer_set_length(out, word_start);
        else
            buffer_add_byte(out, c);
        if (c && strchr(" ([<,*=`", c))
            word_start = out->length;
    }
}

static void add_without_store_hashes(struct buffer *out, struct span name) {
    static const char store[] = "/nix/store/";
    for (size_t at = 0; (at = span_find_text(name, store)) != SPAN_NOT_FOUND;) {
        const struct span hash = span_from(name, at + strlen(store));
        if (!span_starts_with(span_from(hash, STORE_HASH_LENGTH), "-"))
            break;
        buffer_add(out, span_head(name, at));
        buffer_add(out, span_head(hash, STORE_HASH_SHOWN));
        name = span_from(hash, STORE_HASH_LENGTH);
    }
    buffer_add(out, name);
}

/* "org.example.shop.Cart.total" is "Cart.total". */
static struct span without_java_package(struct span name) {
    struct span rest = name;
    size_t packages = 0;
    while (rest.length && rest.data[0] >= 'a' && rest.data[0] <= 'z' &&
           span_find(rest, '.') != SPAN_NOT_FOUND) {
        const struct span package = span_take_until(&rest, '.');
        for (size_t i = 0; i < package.length; i++)
            if (!is_name_byte(package.data[i]))
                return name;
        packages++;
    }
    const bool is_class_and_method = rest.length && rest.data[0] >= 'A' && rest.data[0] <= 'Z' &&
                                     span_find(rest, '.') != SPAN_NOT_FOUND;
    return packages >= 2 && is_class_and_method ? rest : name;
}

void name_shorten(struct span name, struct buffer *out) {
    if (span_find_text(name, "/nix/store/") != SPAN_NOT_FOUND) {
        add_without_store_hashes(out, name); /* the folders tell one default.nix from another */
        return;
    }
    struct buffer plain = {0};
    const struct span head = name_without_arguments(name);
    const bool has_arguments = head.length < name.length &&
                               is_name_byte(head.data[head.length - 1]) &&
                               span_find_text(name, "::") != SPAN_NOT_FOUND;
    add_without_templates(&plain, span_head(has_arguments ? head : name, LONGEST_SYMBOL));
    add_without_folders(out, without_java_package(buffer_span(&plain)));
    buffer_release(&plain);
}
