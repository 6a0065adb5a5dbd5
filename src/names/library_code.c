#include "names/library_code.h"

/* Each list has a space before and after every word. */
static const char packages[] =
    " aeshashbody bufio bytes cmp compress container context crypto database encoding errors fmt "
    "hash internal io java javax jdk kotlin log maps math memeqbody net os reflect regexp runtime "
    "scala slices sort strconv strings sun sync syscall time unicode ";
static const char namespaces[] = " __gnu_cxx alloc core hashbrown std v8 ";
static const char functions[] = " aeshashbody calloc cfree cmpbody free gcWriteBarrier "
                                "indexbytebody malloc memchr memcmp memcpy "
                                "memeqbody memmove memset realloc strcmp strlen ";
static const char binaries[] = " ld libc libgcc_s libjvm libm libpthread libstdc++ ";

static bool is_listed(const char *list, struct span word) {
    for (struct span rest = span_of(list); rest.length;)
        if (span_equals(span_take_word(&rest), word))
            return word.length > 0;
    return false;
}

/* What comes before the first of the `ends`; empty if there is none. */
static struct span leading_word(struct span text, const char *ends) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] && strchr(ends, text.data[i]))
            return span_head(text, i);
    return SPAN("");
}

bool is_library_code(struct span name, struct span file, struct span binary, enum frame_kind kind) {
    if (kind == FRAME_KERNEL || kind == FRAME_LIBRARY || kind == FRAME_BUILTIN)
        return true;
    span_take_prefix(&name, "<"); /* Rust's <T as Trait> */
    const struct span package = leading_word(name, "./");
    const bool is_domain = span_is(package, "io") || span_is(package, "net");
    /* In io.netty.Channel.read and net.example.Main.run, the first word is not a Go package. */
    const struct span after = span_from(name, package.length + 1);
    const bool is_java = is_domain && name.data[package.length] == '.' &&
                         span_find(after, '.') != span_find_last(after, '.');
    return (is_listed(packages, package) && !is_java) ||
           is_listed(namespaces, leading_word(name, ":")) || is_listed(functions, name) ||
           span_starts_with(name, "operator new") || span_starts_with(name, "operator delete") ||
           span_starts_with(name, "__mem") || span_starts_with(name, "_int_") ||
           is_listed(binaries, leading_word(span_basename(binary), ".-")) ||
           span_starts_with(file, "node:") ||
           (span_find_text(file, "/lib/python") != SPAN_NOT_FOUND &&
            span_find_text(file, "-packages/") == SPAN_NOT_FOUND);
}
