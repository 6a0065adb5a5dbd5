#include "formats/foreign.h"

#include "base/regex.h"
#include "formats/foreign_kinds.h"
#include "formats/reader.h"

enum { SEARCHED_BYTES = 64 << 10 };

static struct span skip_space(struct span text) {
    while (text.length && (is_blank(text.data[0]) || text.data[0] == '\n'))
        text = span_from(text, 1);
    return text;
}

static bool looks_like_json(struct span head) {
    head = skip_space(head);
    if (!span_starts_with(head, "{") && !span_starts_with(head, "["))
        return false;
    const struct span inside = skip_space(span_from(head, 1));
    return span_starts_with(inside, "\"") || (head.data[0] == '[' && span_starts_with(inside, "{"));
}

static bool is_of_kind(struct span head, const struct foreign_kind *kind) {
    struct error ignored;
    char *by_lines = string_format("(?m)%s", kind->pattern);
    struct regex *regex = regex_new(span_of(by_lines), REGEX_ANYWHERE, &ignored);
    const bool matches = regex && regex_matches(regex, span_head(head, SEARCHED_BYTES));
    regex_free(regex);
    free(by_lines);
    return matches;
}

static bool explain_from(const struct foreign_kind *kinds, struct span head,
                         struct error *explanation) {
    for (const struct foreign_kind *kind = kinds; kind->name; kind++) {
        if (is_of_kind(head, kind)) {
            error_format(explanation, "this looks like %s; %s", kind->name, kind->advice);
            return true;
        }
    }
    return false;
}

bool foreign_explain_lookalike(struct span head, struct error *explanation) {
    return sniff_is_text(head) && explain_from(foreign_lookalikes, head, explanation);
}

bool foreign_explain(struct span head, struct error *explanation) {
    if (foreign_explain_lookalike(head, explanation) ||
        explain_from(foreign_kinds, head, explanation))
        return true;
    if (!looks_like_json(head))
        return false;
    error_format(
        explanation,
        "this looks like JSON, but not like a profile in any format that `profview --help` lists");
    return true;
}

void foreign_explain_unknown(struct span head, struct error *explanation) {
    static const char advice[] =
        "`profview --help` lists the formats, and --input-format forces one";
    struct span rest = skip_space(head);
    const struct span line = span_trim(span_take_until(&rest, '\n'));
    if (sniff_is_text(head)) {
        error_format(explanation,
                     "this is text, but not a known profile: it starts \"%.*s\", where folded "
                     "stacks look like \"main;work 12\", with the weight last; %s",
                     SPAN_QUOTE(line), advice);
        return;
    }
    struct buffer bytes = {0};
    for (size_t i = 0; i < MIN(head.length, 8); i++)
        buffer_printf(&bytes, " %02x", (unsigned char)head.data[i]);
    error_format(explanation, "this is binary data, but not a known profile: it starts%s; %s",
                 buffer_text(&bytes), advice);
    buffer_release(&bytes);
}
