#include "formats/folded/thousands.h"

#include <inttypes.h>
#include <stdio.h>

enum { GROUP_DIGITS = 3 };

static void weigh_space(struct thousands *thousands, const struct folded_line *line,
                        uint64_t line_number) {
    const struct span stack = line->stack;
    size_t start = stack.length;
    while (start && is_digit(stack.data[start - 1]))
        start--;
    if (start == stack.length || !start || stack.data[start - 1] != ' ')
        return;
    const struct span number = span_from(stack, start);
    if (number.length > GROUP_DIGITS || line->weight.length != GROUP_DIGITS) {
        thousands->has_numbered_name = true;
    } else if (!thousands->spaced_line) {
        thousands->spaced_line = line_number;
        snprintf(thousands->spaced.text, sizeof thousands->spaced.text, "%.*s %.*s",
                 SPAN_QUOTE(number), SPAN_QUOTE(line->weight));
    }
}

/* Each is learnt once. */
static int count_facts(const struct thousands *thousands) {
    return thousands->is_settled + thousands->has_whole_number + thousands->has_numbered_name +
           (thousands->pointed.text[0] != 0) + (thousands->spaced_line != 0);
}

bool thousands_weigh(struct thousands *thousands, const struct folded_line *line,
                     uint64_t line_number) {
    const int known = count_facts(thousands);
    struct span weight = line->weight;
    span_take_prefix(&weight, "-");
    const size_t point = weight.length < GROUP_DIGITS ? SPAN_NOT_FOUND : span_find(weight, '.');
    if (point == SPAN_NOT_FOUND) {
        thousands->has_whole_number = true;
        thousands->is_settled = weight.length > GROUP_DIGITS;
        weigh_space(thousands, line, line_number);
    } else if (!point || point > GROUP_DIGITS || weight.data[0] == '0' ||
               weight.length != point + 1 + GROUP_DIGITS) {
        thousands->is_settled = true;
    } else if (!thousands->pointed.text[0]) {
        memcpy(thousands->pointed.text, weight.data, weight.length);
    }
    return count_facts(thousands) > known;
}

void thousands_warn(const struct thousands *thousands, struct builder *builder,
                    bool may_be_spaced) {
    if (thousands->is_settled)
        return;
    if (thousands->pointed.text[0] && thousands->has_whole_number)
        builder_note(builder, NOTE_WARNING,
                     "the point in weights such as %s is read as a decimal point; if it marks "
                     "thousands, remove it",
                     thousands->pointed.text);
    if (thousands->spaced_line && may_be_spaced && !thousands->has_numbered_name)
        builder_note(builder, NOTE_WARNING,
                     "line %" PRIu64 ": of \"%s\" only the last number is the weight; if the space "
                     "marks thousands, remove it, and if not, use --input-format folded",
                     thousands->spaced_line, thousands->spaced.text);
}
