#include "formats/jfr/java_names.h"

#include "base/memory.h"

static struct span without_instance_numbers(struct span name) {
    static const char lambda[] = "$$Lambda";
    static const char *const addresses[] = {"+0x", "/0x", ".0x"};
    const size_t at = span_find_text(name, lambda);
    const struct span rest = span_from(name, at == SPAN_NOT_FOUND ? 0 : at + strlen(lambda));
    if (at != SPAN_NOT_FOUND && rest.length > 1 && !is_letter(rest.data[0]) &&
        is_digit(rest.data[1]))
        return span_head(name, at + strlen(lambda));
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        name = span_head(name, span_find_text(name, addresses[i]));
    /* Before JDK 15 the suffix is a hash. No name in Java starts with a digit. */
    for (size_t i = 1; i + 1 < name.length; i++)
        if ((name.data[i] == '/' || name.data[i] == '.') && is_digit(name.data[i + 1]))
            return span_head(name, i);
    return name;
}

static struct span element_type(struct span descriptor) {
    static const char codes[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    const char *code =
        descriptor.length == 1 ? memchr(codes, descriptor.data[0], COUNT_OF(primitives)) : NULL;
    if (code)
        return span_of(primitives[code - codes]);
    if (span_ends_with(descriptor, ";") && span_take_prefix(&descriptor, "L"))
        descriptor.length--;
    return descriptor;
}

void java_add_class_name(struct buffer *out, struct span internal) {
    size_t dimensions = 0;
    while (span_take_prefix(&internal, "["))
        dimensions++;
    const struct span name =
        without_instance_numbers(dimensions ? element_type(internal) : internal);
    for (size_t i = 0; i < name.length; i++)
        buffer_add_byte(out, (char)(name.data[i] == '/' ? '.' : name.data[i]));
    while (dimensions--)
        buffer_add_text(out, "[]");
}

void java_add_source_file(struct buffer *out, struct span internal) {
    const struct span outermost = span_head(internal, span_find(internal, '$'));
    if (without_instance_numbers(internal).length < internal.length ||
        !span_basename(outermost).length)
        return;
    for (size_t i = 0; i < outermost.length; i++)
        buffer_add_byte(out, (char)(outermost.data[i] == '.' ? '/' : outermost.data[i]));
    buffer_add_text(out, ".java");
}

static struct span package_of(struct span internal) {
    return span_head(internal, internal.length - span_basename(internal).length);
}

static struct span without_plain_package(struct span type, struct span class) {
    static const char *const plain[] = {"java/lang/", "java/util/", "java/io/", "java/time/"};
    const struct span package = package_of(type);
    bool is_plain = span_equals(package, package_of(without_instance_numbers(class)));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        is_plain |= span_is(package, plain[i]);
    return is_plain ? span_basename(type) : type;
}

bool java_add_parameters(struct buffer *out, struct span descriptor, struct span class) {
    if (!span_take_prefix(&descriptor, "("))
        return false;
    buffer_add_byte(out, '(');
    for (bool is_first = true; !span_starts_with(descriptor, ")"); is_first = false) {
        size_t dimensions = 0;
        while (span_take_prefix(&descriptor, "["))
            dimensions++;
        if (!descriptor.length)
            return false;
        buffer_add_text(out, is_first ? "" : ", ");
        if (span_take_prefix(&descriptor, "L")) {
            java_add_class_name(out,
                                without_plain_package(span_take_until(&descriptor, ';'), class));
        } else {
            buffer_add(out, element_type(span_head(descriptor, 1)));
            descriptor = span_from(descriptor, 1);
        }
        while (dimensions--)
            buffer_add_text(out, "[]");
    }
    buffer_add_byte(out, ')');
    return true;
}
