#include "names/demangle.h"

#include "base/memory.h"
#include "names/syntax.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* The demanglers recurse, and a symbol that refers back to itself can expand enormously. */
enum { LONGEST_SYMBOL = 8192, LONGEST_DEMANGLED = 64 << 10 };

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
                          const char *symbol, int options, struct demangling *demangling) {
    buffer_clear(&demangling->name);
    if (setjmp(demangling->too_long))
        return false;
    return demangler(symbol, options, take_piece, demangling) && demangling->name.length;
}

static bool demangle_exactly(const char *symbol, bool is_whole, struct buffer *out) {
    struct demangling demangling = {0};
    const bool is_rust = demangle_with(rust_demangle_callback, symbol, DMGL_NO_OPTS, &demangling);
    const bool is_cpp =
        !is_rust && demangle_with(cplus_demangle_v3_callback, symbol,
                                  is_whole ? DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP : DMGL_NO_OPTS,
                                  &demangling);
    if (is_whole ? is_cpp : is_rust)
        buffer_add(out, buffer_span(&demangling.name));
    else if (is_cpp)
        name_add_without_templates(out, buffer_span(&demangling.name));
    buffer_release(&demangling.name);
    return is_cpp || (is_rust && !is_whole);
}

static bool demangle(struct span symbol, bool is_whole, struct buffer *out) {
    if (span_starts_with(symbol, "__Z") || span_starts_with(symbol, "__R"))
        symbol = span_from(symbol, 1); /* as on macOS */
    if ((!span_starts_with(symbol, "_Z") && !span_starts_with(symbol, "_R")) ||
        symbol.length > LONGEST_SYMBOL)
        return false;
    /* A stub that jumps to a function is not that function. */
    const struct span stub = span_ends_with(symbol, "@plt") ? SPAN("@plt") : SPAN("");
    char *terminated = span_copy(span_head(symbol, symbol.length - stub.length));
    const bool ok = demangle_exactly(terminated, is_whole, out);
    if (ok && !is_whole)
        buffer_add(out, stub);
    free(terminated);
    return ok;
}

bool name_demangle(struct span symbol, struct buffer *out) {
    return demangle(symbol, false, out);
}

bool name_demangle_whole(struct span symbol, struct buffer *out) {
    return demangle(symbol, true, out);
}
