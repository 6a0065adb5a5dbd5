#include "names/shorten.h"

#include "base/memory.h"
#include "names/syntax.h"

enum { LONGEST_NAME = 8192, STORE_HASH_LENGTH = 32, STORE_HASH_SHOWN = 4 };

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
static size_t folders_length(struct span word, size_t kept) {
    const struct span base = span_basename(word);
    const bool names_file =
        span_find(base, '.') != SPAN_NOT_FOUND || span_find_text(base, "::") != SPAN_NOT_FOUND;
    if (base.length == word.length || !names_file)
        return 0;
    struct span rest = base;
    uint64_t version = 0;
    size_t length = word.length - base.length;
    kept += span_take_prefix(&rest, "v") && span_take_unsigned(&rest, 10, &version) &&
            span_starts_with(rest, ".");
    for (; kept && length; kept--)
        length -= 1 + span_basename(span_head(word, length - 1)).length;
    return length;
}

/* Takes the folders off every path: "a/b/pkg.F" is "pkg.F", "f (a/b.py:3)" is "f (b.py:3)". */
static void add_without_folders(struct buffer *out, struct span name, size_t kept) {
    while (name.length) {
        size_t length = 0;
        while (length < name.length && !opens_word(name.data[length]))
            length++;
        buffer_add(out, span_from(span_head(name, length + 1),
                                  folders_length(span_head(name, length), kept)));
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
                ? name_group_length(name, '(', ')')
                : 0;
        const size_t shapes =
            span_starts_with(name, "[go.shape.") ? name_group_length(name, '[', ']') : 0;
        const size_t kept = arguments || shapes ? 0 : MAX(name_operator_length(name), 1);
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
        span_head(span_from(name, open), name_group_length(span_from(name, open), '<', '>'));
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

/* Lengthens an end of a name by some of the qualifiers before it. */
static struct span with_qualifiers(struct span name, struct span end, size_t count) {
    size_t start = name.length - end.length;
    for (; count && start; count--) {
        while (start && strchr(".:\\", name.data[start - 1]))
            start--;
        while (start && !strchr(".:\\", name.data[start - 1]))
            start--;
    }
    return span_from(name, start);
}

void name_shorten(struct span name, struct shortening how, struct buffer *out) {
    if (span_find_text(name, "/nix/store/") != SPAN_NOT_FOUND) {
        add_without_store_hashes(out, name); /* the folders tell one default.nix from another */
        return;
    }
    name = span_head(name, LONGEST_NAME);
    const bool has_angles = !how.keeps_templates && span_find(name, '<') != SPAN_NOT_FOUND;
    const bool has_arguments = !how.keeps_arguments && (span_find(name, '(') != SPAN_NOT_FOUND ||
                                                        span_find(name, '[') != SPAN_NOT_FOUND);
    void (*const steps[])(struct buffer *, struct span) = {
        has_angles ? name_add_without_templates : NULL,
        has_arguments ? add_without_arguments : NULL, has_angles ? add_without_trait : NULL};
    struct buffer texts[COUNT_OF(steps)] = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!steps[i])
            continue;
        steps[i](&texts[i], name);
        name = buffer_span(&texts[i]);
    }
    /* Arguments that are kept have qualifiers of their own. */
    const struct span head = how.keeps_arguments ? name_without_arguments(name) : name;
    const struct span end = with_qualifiers(head, without_namespaces(head), how.more_qualifiers);
    name = span_from(name, head.length - end.length);
    if (span_find(name, '/') == SPAN_NOT_FOUND)
        buffer_add(out, name);
    else
        add_without_folders(out, name, how.more_qualifiers);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        buffer_release(&texts[i]);
}
