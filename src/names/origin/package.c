#include "names/origin/package.h"

#include "base/memory.h"
#include "names/word_table.h"

enum store { STORE_OF_NAMES = 1, STORE_OF_VERSIONS, STORE_OF_VENDORS };

/* Folders whose children are packages. */
static const struct word_rule store_rules[] = {
    {STORE_OF_NAMES, "site-packages dist-packages node_modules python2* python3* Lib third_party"},
    {STORE_OF_VERSIONS, "gems index.crates.io-* github.com-* _deps"},
    {STORE_OF_VENDORS, "vendor"},
};
static struct word_table stores = WORD_TABLE(store_rules);

static struct span take_part(struct span *path) {
    size_t length = 0;
    while (length < path->length && !is_path_separator(path->data[length]))
        length++;
    const struct span part = span_head(*path, length);
    *path = span_from(*path, length + 1);
    return part;
}

static struct span without_version(struct span name) {
    for (size_t i = 1; i + 1 < name.length; i++)
        if (name.data[i] == '-' && is_digit(name.data[i + 1]))
            return span_head(name, i);
    return name;
}

static struct span without_extension(struct span name) {
    return span_head(name, span_find(name, '.'));
}

/* The package in the last store on the path; empty if there is none. */
static struct span installed_package(const struct code *code) {
    struct span package = SPAN("");
    for (struct span path = code->file; path.length;) {
        const int store = word_table_find(&stores, take_part(&path));
        if (!store || !path.length)
            continue;
        struct span rest = path;
        package = take_part(&rest);
        const bool has_vendor = store == STORE_OF_VENDORS ? code->language == LANGUAGE_PHP
                                                          : span_starts_with(package, "@");
        if (!rest.length)
            package = without_extension(package);
        else if (has_vendor && path_last_part(rest).length < rest.length)
            package.length += 1 + take_part(&rest).length;
        else if (store == STORE_OF_VERSIONS)
            package = without_version(package);
    }
    return package;
}

static struct span package_of_file(const struct code *code) {
    struct span path = code->file;
    const struct span installed = installed_package(code);
    if (installed.length)
        return installed;
    if (span_take_prefix(&path, "<frozen ") && span_ends_with(path, ">"))
        return without_extension(span_head(path, path.length - 1));
    if (span_starts_with(path, "node:"))
        return span_head(path, span_find(path, '/'));
    const size_t folder_length = path.length - path_last_part(path).length;
    if (!folder_length)
        return span_starts_with(path, "<") ? path : without_extension(path);
    /* py-spy's paths start at the package, so this agrees with the installed one. */
    if (code->language == LANGUAGE_PYTHON && (is_letter(path.data[0]) || path.data[0] == '_') &&
        path.data[1] != ':')
        return take_part(&path);
    return span_head(path, MAX(folder_length - 1, 1));
}

/* The name up to its arguments, whose types have packages too. */
static struct span qualified_part(struct span name) {
    size_t end = 0;
    while (end < name.length && !(name.data[end] && strchr("([<{ ", name.data[end])))
        end++;
    return span_head(name, end);
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

/* In "example.org/shop/cart.Cart.Total", what comes before the first dot after the last slash. */
static struct span go_package(struct span name) {
    const struct span last = span_basename(name);
    const size_t dot = span_find(last, '.');
    return dot == SPAN_NOT_FOUND ? SPAN("") : span_head(name, name.length - last.length + dot);
}

/* In "org.shop.Cart.total" and "Shop.Cart::Total", what comes before the class. */
static struct span dotted_package(struct span name) {
    size_t end = MIN(span_find(name, ':'), span_find(name, ';'));
    if (end == SPAN_NOT_FOUND) {
        end = span_find_last(name, '.');
        end -= end != SPAN_NOT_FOUND && end && name.data[end - 1] == '.'; /* ..ctor */
    }
    /* A lambda's class is followed by its address. */
    const struct span class = span_head(name, MIN(end, span_find(name, '$')));
    for (size_t i = class.length; end != SPAN_NOT_FOUND && i--;)
        if (class.data[i] == '.' || class.data[i] == '/')
            return span_head(class, i);
    return SPAN("");
}

/* Go has no class after its package's last part, and no dots between lower-case parts. */
static bool has_class(struct span name) {
    const struct span package = dotted_package(name);
    if (!package.length || package.length + 1 >= name.length ||
        !is_capital(name.data[package.length + 1]))
        return false;
    return name.data[package.length] == '/' || is_capital(name.data[0]) ||
           (span_find(package, '/') == SPAN_NOT_FOUND &&
            span_find(package, '.') != SPAN_NOT_FOUND &&
            !is_capital(package.data[span_find(package, '.') + 1]));
}

static bool add_package_of_name(struct buffer *out, const struct code *code) {
    const struct span name = qualified_part(code->name);
    const size_t start = out->length;
    const size_t backslash = span_find_last(name, '\\');
    const size_t scope = span_find_text(name, "::");
    if (code->language == LANGUAGE_JVM || code->language == LANGUAGE_DOTNET ||
        (!code->language && has_class(name))) {
        buffer_add(out, dotted_package(name));
        for (size_t i = start; i < out->length; i++)
            out->data[i] = (char)(out->data[i] == '/' ? '.' : out->data[i]);
    } else if (backslash != SPAN_NOT_FOUND) {
        buffer_add(out, span_head(name, backslash));
    } else if (scope != SPAN_NOT_FOUND) {
        /* A class outside any namespace is no package. */
        if (!is_capital(name.data[0]) ||
            span_find_text(span_from(name, scope + 2), "::") != SPAN_NOT_FOUND ||
            (!code->file.length && !code->binary.length))
            buffer_add(out, span_head(name, scope));
    } else if (span_find(name, '|') != SPAN_NOT_FOUND) {
        buffer_add(out, span_head(name, span_find(name, '|')));
    } else if (code->language != LANGUAGE_C && code->kind != FRAME_BUILTIN) {
        buffer_add(out, go_package(name));
    }
    return out->length > start;
}

void package_add(struct buffer *out, const struct code *decorated) {
    if (decorated->kind == FRAME_KERNEL) {
        buffer_add_text(out, "[kernel]");
        return;
    }
    const bool is_script = decorated->language > LANGUAGE_DOTNET;
    const struct code code = is_script ? *decorated : code_undecorated(decorated);
    const bool is_namespaced = code.language == LANGUAGE_PHP && !installed_package(&code).length &&
                               span_find(code.name, '\\') != SPAN_NOT_FOUND;
    if ((!is_script || is_namespaced) && add_package_of_name(out, &code))
        return;
    const struct span binary = path_last_part(code.binary);
    const bool goes_by_binary = !is_script && !path_is_placeholder(binary) &&
                                (!code.file.length || path_is_shared_library(binary));
    if (!goes_by_binary && code.file.length)
        buffer_add(out, package_of_file(&code));
    else if (goes_by_binary)
        buffer_printf(out, span_starts_with(binary, "[") ? "%.*s" : "[%.*s]", (int)binary.length,
                      binary.data);
}
