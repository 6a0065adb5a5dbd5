#include "query/names.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* The demanglers recurse, and a symbol that refers back to itself can expand enormously. */
enum {
    LONGEST_SYMBOL = 8192,
    LONGEST_DEMANGLED = 64 << 10,
    STORE_HASH_LENGTH = 32,
    STORE_HASH_SHOWN = 4
};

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

struct demangling {
    struct buffer name;
    jmp_buf too_long;
};

/* The library has no other way to be stopped. */
static void take_piece(const char *piece, size_t length, void *context) {
    struct demangling *demangling = context;
    if (demangling->name.length > LONGEST_DEMANGLED)
        longjmp(demangling->too_long, 1);
    buffer_add(&demangling->name, (struct span){piece, length});
}

static bool demangle_with(int (*demangler)(const char *, int, demangle_callbackref, void *),
                          const char *symbol, struct demangling *demangling) {
    buffer_clear(&demangling->name);
    if (setjmp(demangling->too_long))
        return false;
    return demangler(symbol, DMGL_NO_OPTS, take_piece, demangling) && demangling->name.length;
}

static bool demangle_exactly(const char *symbol, struct buffer *out) {
    struct demangling demangling = {0};
    const bool is_rust = demangle_with(rust_demangle_callback, symbol, &demangling);
    const bool is_cpp = !is_rust && demangle_with(cplus_demangle_v3_callback, symbol, &demangling);
    if (is_rust)
        buffer_add(out, buffer_span(&demangling.name));
    else if (is_cpp)
        add_without_templates(out, buffer_span(&demangling.name));
    buffer_release(&demangling.name);
    return is_rust || is_cpp;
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

static bool opens_word(char c) {
    return c && strchr(" ([<,*=`", c);
}

/* The length of the folders in a word such as "a/b/pkg.F". "kworker/0:1" and "/api/users" have
 * none, and in Go's "math/rand/v2.Int" the last folder is the package's name. */
static size_t folders_length(struct span word) {
    const struct span base = span_basename(word);
    const bool names_file =
        span_find(base, '.') != SPAN_NOT_FOUND || span_find_text(base, "::") != SPAN_NOT_FOUND;
    if (base.length == word.length || !names_file)
        return 0;
    struct span rest = base;
    uint64_t version = 0;
    const size_t length = word.length - base.length;
    if (span_take_prefix(&rest, "v") && span_take_unsigned(&rest, 10, &version) &&
        span_starts_with(rest, "."))
        return length - 1 - span_basename(span_head(word, length - 1)).length;
    return length;
}

/* Takes the folders off every path: "a/b/pkg.F" is "pkg.F", "f (a/b.py:3)" is "f (b.py:3)". */
static void add_without_folders(struct buffer *out, struct span name) {
    while (name.length) {
        size_t length = 0;
        while (length < name.length && !opens_word(name.data[length]))
            length++;
        buffer_add(out,
                   span_from(span_head(name, length + 1), folders_length(span_head(name, length))));
        name = span_from(name, length + 1);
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

/* Drops argument lists, and what Go spells out as "F[go.shape.int]". */
static void add_without_arguments(struct buffer *out, struct span name) {
    const bool is_signature =
        span_ends_with(name, ")") || span_find_text(name, "::") != SPAN_NOT_FOUND;
    while (name.length) {
        const char last = (char)(out->length ? out->data[out->length - 1] : ' ');
        const size_t arguments =
            is_signature && name.data[0] == '(' && (is_name_byte(last) || strchr("!\")", last))
                ? group_length(name, '(', ')')
                : 0;
        const size_t shapes =
            span_starts_with(name, "[go.shape.") ? group_length(name, '[', ']') : 0;
        const size_t kept = arguments || shapes ? 0 : MAX(operator_length(name), 1);
        buffer_add(out, shapes ? SPAN("[...]") : span_head(name, kept));
        name = span_from(name, arguments + shapes + kept);
        if (arguments)
            span_take_prefix(&name, " const");
    }
}

/* Rust's "<a::Vec as b::Drop>::drop" and "a::<impl b::Drop for c::Vec>::drop" name a method of Vec.
 */
static void add_without_trait(struct buffer *out, struct span name) {
    const size_t open = span_find(name, '<');
    const struct span group =
        span_head(span_from(name, open), group_length(span_from(name, open), '<', '>'));
    const struct span method = span_from(span_from(name, open), group.length);
    if (!group.length || !span_starts_with(method, "::") ||
        (open && !span_starts_with(group, "<impl "))) {
        buffer_add(out, name);
        return;
    }
    struct span type = span_from(span_head(group, group.length - 1), 1);
    if (span_take_prefix(&type, "impl ") && span_find_text(type, " for ") != SPAN_NOT_FOUND)
        type = span_from(type, span_find_text(type, " for ") + strlen(" for "));
    buffer_add(out, span_head(type, span_find_text(type, " as ")));
    buffer_add(out, method);
}

/* Keeps a function and its class, and the closures in it: "a::b::C::f" is "C::f". */
static struct span without_namespaces(struct span name) {
    for (size_t at = 0; (at = span_find_text(name, "::")) != SPAN_NOT_FOUND;) {
        const struct span rest = span_from(name, at + 2);
        const size_t next = span_find_text(rest, "::");
        if (next == SPAN_NOT_FOUND || span_starts_with(span_from(rest, next), "::{") ||
            span_starts_with(span_from(rest, next), "::<") ||
            span_find(span_head(name, at + next + 2), '<') != SPAN_NOT_FOUND)
            break;
        name = rest;
    }
    const size_t separator =
        span_find_last(span_head(name, MIN(span_find(name, ':'), span_find(name, ' '))), '\\');
    const bool is_php = separator != SPAN_NOT_FOUND && separator + 1 < name.length &&
                        is_letter(name.data[0]) && is_letter(name.data[separator + 1]);
    return without_java_package(is_php ? span_from(name, separator + 1) : name);
}

void name_shorten(struct span name, struct buffer *out) {
    static void (*const steps[])(struct buffer *, struct span) = {
        add_without_templates, add_without_arguments, add_without_trait};
    if (span_find_text(name, "/nix/store/") != SPAN_NOT_FOUND) {
        add_without_store_hashes(out, name); /* the folders tell one default.nix from another */
        return;
    }
    struct buffer texts[COUNT_OF(steps)] = {0};
    name = span_head(name, LONGEST_SYMBOL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i](&texts[i], name);
        name = buffer_span(&texts[i]);
    }
    add_without_folders(out, without_namespaces(name));
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        buffer_release(&texts[i]);
}
