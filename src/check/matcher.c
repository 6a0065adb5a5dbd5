#include "check/matcher.h"

#define SPECIAL_CHARACTERS "\\.+*?()|[]{}^$"

/* Undoes regex_add_literal between ^ and $. False for any other pattern. */
static bool add_whole_text(struct span pattern, struct buffer *text) {
    if (!span_take_prefix(&pattern, "^"))
        return false;
    while (pattern.length > 1) {
        const bool is_escaped = span_take_prefix(&pattern, "\\");
        struct span digits = span_head(span_from(pattern, 1), 2);
        uint64_t control = 0;
        if (is_escaped && pattern.data[0] == 'x' && span_take_unsigned(&digits, 16, &control) &&
            !digits.length && control < ' ') {
            buffer_add_byte(text, (char)control);
            pattern = span_from(pattern, 3);
            continue;
        }
        if (is_escaped != (strchr(SPECIAL_CHARACTERS, pattern.data[0]) != NULL))
            return false;
        buffer_add_byte(text, pattern.data[0]);
        pattern = span_from(pattern, 1);
    }
    return span_is(pattern, "$");
}

bool check_matcher_init(struct check_matcher *matcher, const struct expected_stack *expected,
                        struct error *error) {
    *matcher = (struct check_matcher){.expected = expected};
    if (!add_whole_text(span_of(expected->pattern), &matcher->whole_text)) {
        matcher->regex = expectations_regex(expected->pattern, error);
        if (!matcher->regex)
            return false;
    }
    for (size_t i = 0; i < expected->labels.count; i++) {
        const char *pattern = expected->labels.items[i].pattern;
        VECTOR_PUSH(matcher->label_regexes, pattern ? expectations_regex(pattern, error) : NULL);
        if (pattern && !VECTOR_LAST(matcher->label_regexes))
            return false;
    }
    return true;
}

void check_matcher_release(struct check_matcher *matcher) {
    for (size_t i = 0; i < matcher->label_regexes.count; i++)
        regex_free(matcher->label_regexes.items[i]);
    VECTOR_RELEASE(matcher->label_regexes);
    regex_free(matcher->regex);
    buffer_release(&matcher->whole_text);
}

bool check_matcher_takes_stack(const struct check_matcher *matcher, struct span text) {
    return matcher->regex ? regex_matches(matcher->regex, text)
                          : span_equals(buffer_span(&matcher->whole_text), text);
}

static bool label_passes(const struct expected_label *expected, struct regex *regex,
                         struct check_labels labels) {
    size_t found = 0;
    for (size_t i = 0; i < labels.count; i++) {
        const struct check_label *label = &labels.items[i];
        if (strcmp(label->key, expected->key) != 0)
            continue;
        const bool fits = regex ? regex_matches(regex, span_of(label->value))
                                : found < expected->values.count &&
                                      strcmp(label->value, expected->values.items[found]) == 0;
        if (!fits)
            return false;
        found++;
    }
    return found && (regex || found == expected->values.count);
}

int64_t check_matcher_weigh(const struct check_matcher *matcher,
                            const struct check_samples *samples,
                            const struct check_weights *weights, const struct check_weight *stack) {
    int64_t weight = 0;
    for (size_t i = 0; i < stack->share_count; i++) {
        const struct check_share *share = &weights->shares.items[stack->first_share + i];
        bool passes = true;
        for (size_t j = 0; passes && j < matcher->label_regexes.count; j++)
            passes =
                label_passes(&matcher->expected->labels.items[j], matcher->label_regexes.items[j],
                             check_samples_labels(samples, share->label_set));
        weight += passes ? share->weight : 0;
    }
    return weight;
}

bool check_matcher_finished(const struct check_matcher *matcher, struct error *error) {
    for (size_t i = 0; i < matcher->label_regexes.count; i++)
        if (matcher->label_regexes.items[i] && !regex_check(matcher->label_regexes.items[i], error))
            return false;
    return !matcher->regex || regex_check(matcher->regex, error);
}
