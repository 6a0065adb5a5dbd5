#include "names/origin/code.h"

#include "base/memory.h"

/* "module`function" from DTrace and LLDB; "Assembly!Type.Method" from .NET. */
static void take_module(struct code *code) {
    const size_t end = MIN(span_find(code->name, '`'), span_find(code->name, '!'));
    if (!end || end >= code->name.length - 1)
        return;
    const struct span module = span_head(code->name, end);
    const struct span rest = span_from(code->name, end + 1);
    /* C++'s operator!, Julia's push!() and .NET's List`1 have none. */
    if (span_find(module, ' ') != SPAN_NOT_FOUND || span_find(module, ':') != SPAN_NOT_FOUND ||
        span_find(module, '(') != SPAN_NOT_FOUND ||
        !(is_letter(rest.data[0]) || rest.data[0] == '_' || rest.data[0] == '<' ||
          rest.data[0] == '?' || span_starts_with(rest, "0x")))
        return;
    code->binary = code->binary.length ? code->binary : module;
    code->name = span_starts_with(rest, "0x") || span_is(rest, "?") ? SPAN("") : rest;
}

static struct span without_dotnet_decoration(struct span name) {
    /* Datadog: "|lm:Assembly |ns:Namespace |ct:Type |fn:Method" */
    if (span_starts_with(name, "|lm:") && span_find_text(name, "|ns:") != SPAN_NOT_FOUND)
        return span_from(name, span_find_text(name, "|ns:") + strlen("|ns:"));
    /* perf maps: "instance void [Assembly] Namespace.Type::Method(int32)" */
    const struct span head = span_head(name, span_find_text(name, "::"));
    const size_t bracket = span_find_last(head, ' ');
    return head.length < name.length && bracket != SPAN_NOT_FOUND && bracket &&
                   head.data[bracket - 1] == ']'
               ? span_from(name, bracket + 1)
               : name;
}

struct code code_undecorated(const struct code *decorated) {
    struct code code = *decorated;
    if (!code.name.length)
        return code;
    take_module(&code);
    struct span *name = &code.name;
    if (span_find(*name, ' ') != SPAN_NOT_FOUND)
        *name = without_dotnet_decoration(*name);
    if (span_starts_with(*name, "L") && span_find(*name, '/') != SPAN_NOT_FOUND &&
        name->data[1] >= 'a' && name->data[1] <= 'z')
        span_take_prefix(name, "L");
    /* "<&mut a::T as b::Trait>::f" belongs with its type, if that has a path. */
    while (span_starts_with(*name, "<") && span_find_text(*name, ">::") != SPAN_NOT_FOUND) {
        while (span_take_prefix(name, "<") || span_take_prefix(name, "&") ||
               span_take_prefix(name, "mut ") || span_take_prefix(name, "dyn "))
            continue;
        const size_t as = span_find_text(*name, " as ");
        if (as != SPAN_NOT_FOUND && span_find(span_head(*name, as), ':') == SPAN_NOT_FOUND)
            *name = span_from(*name, as + strlen(" as "));
    }
    /* A nameless frame, as collapsing scripts write it. */
    if (!code.binary.length && span_starts_with(*name, "[") && span_ends_with(*name, "]") &&
        span_find(*name, ' ') == SPAN_NOT_FOUND) {
        code.binary = span_from(span_head(*name, name->length - 1), 1);
        *name = SPAN("");
    }
    return code;
}
