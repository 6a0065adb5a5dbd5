#include "formats/austin/line.h"

static bool take_id(struct span *rest, const char *prefix) {
    uint64_t id = 0;
    if (!span_take_prefix(rest, prefix))
        return false;
    span_take_prefix(rest, "0x");
    return span_take_unsigned(rest, 16, &id);
}

/* Later versions put the number of its interpreter before the thread. */
static bool take_owner(struct span *rest) {
    return take_id(rest, "P") && take_id(rest, ";T") &&
           (!span_starts_with(*rest, ":") || take_id(rest, ":")) &&
           (!rest->length || rest->data[0] == ';' || is_blank(rest->data[0]));
}

/* Takes a whole number off the end, and the comma or blank before it. */
static bool take_last_value(struct span *rest, bool follows_comma, int64_t *value) {
    size_t start = rest->length;
    while (start && is_digit(rest->data[start - 1]))
        start--;
    struct span digits = span_from(*rest, start);
    const bool is_negative = start && rest->data[start - 1] == '-';
    start -= is_negative;
    uint64_t size = 0;
    if (!start || !span_take_unsigned(&digits, 10, &size) || size > INT64_MAX ||
        !(follows_comma ? rest->data[start - 1] == ',' : is_blank(rest->data[start - 1])))
        return false;
    *value = is_negative ? -(int64_t)size : (int64_t)size;
    *rest = span_head(*rest, start - 1);
    return true;
}

bool austin_line_parse(struct span text, struct austin_line *line) {
    struct span rest = text;
    if (!take_owner(&rest))
        return false;
    *line = (struct austin_line){.owner = span_head(text, text.length - rest.length)};
    int64_t *values = line->values;
    if (take_last_value(&rest, true, &values[2])) {
        line->form = AUSTIN_TIME_IDLE_MEMORY;
        if (!take_last_value(&rest, true, &values[1]) || (uint64_t)values[1] > 1 ||
            !take_last_value(&rest, false, &values[0]))
            return false;
    } else if (!take_last_value(&rest, false, &values[0])) {
        return false;
    } else if (take_last_value(&rest, false, &values[1])) {
        line->form = AUSTIN_TIME_GROWTH_FALL;
        values[2] = values[0];
        if (values[1] < 0 || values[2] > 0 || !take_last_value(&rest, false, &values[0]))
            return false;
    }
    line->stack = span_trim(rest);
    return true;
}

static bool is_line_number(struct span step) {
    uint64_t number = 0;
    return span_take_prefix(&step, "L") && span_take_unsigned(&step, 10, &number) && !step.length;
}

bool austin_join_line_numbers(struct span stack, struct buffer *joined) {
    struct span start = span_from(stack, 1);
    span_take_until(&start, ';');
    if (!span_starts_with(start, "L") || !is_line_number(span_take_until(&start, ';')))
        return false;
    buffer_clear(joined);
    while (stack.length) {
        const struct span step = span_take_until(&stack, ';');
        if (!is_line_number(step)) {
            buffer_separate(joined, ";");
            buffer_add(joined, step);
            continue;
        }
        const bool is_in_brackets = span_ends_with(buffer_span(joined), ")");
        if (is_in_brackets)
            buffer_set_length(joined, joined->length - 1);
        buffer_printf(joined, ":%.*s%s", SPAN_QUOTE(span_from(step, 1)), is_in_brackets ? ")" : "");
    }
    return true;
}
