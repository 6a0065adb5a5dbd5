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

static int compare_labelled_shares(const void *left, const void *right) {
    const struct labelled_share *a = left;
    const struct labelled_share *b = right;
    const int by_label = check_label_compare(&a->label, &b->label);
    return by_label ? by_label : COMPARE(a->share, b->share);
}

void check_shares_index(struct check_shares *shares) {
    for (const struct check_share *share = shares->all; share < shares->all + shares->count;
         share++) {
        const struct check_labels labels = check_samples_labels(shares->samples, share->label_set);
        for (size_t i = 0; i < labels.count; i++)
            if (!i || check_label_compare(&labels.items[i - 1], &labels.items[i]))
                VECTOR_PUSH(shares->by_label, (struct labelled_share){labels.items[i], share});
    }
    VECTOR_SORT(shares->by_label, compare_labelled_shares);
}

/* The first whose label is the same or later, or with a `bias` of 1 only later. */
static size_t seek_label(const struct check_shares *shares, struct check_label label, int bias) {
    size_t first = 0;
    for (size_t end = shares->by_label.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (check_label_compare(&shares->by_label.items[middle].label, &label) < bias)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static int64_t weigh_share(const struct check_matcher *matcher, const struct check_samples *samples,
                           const struct check_share *share) {
    for (size_t i = 0; i < matcher->label_regexes.count; i++)
        if (!label_passes(&matcher->expected->labels.items[i], matcher->label_regexes.items[i],
                          check_samples_labels(samples, share->label_set)))
            return 0;
    return share->weight;
}

int64_t check_matcher_weigh(const struct check_matcher *matcher,
                            const struct check_shares *shares) {
    /* Only those that have the rarest of the expected values can pass. */
    const struct labelled_share *candidates = NULL;
    size_t count = shares->count;
    for (size_t i = 0; shares->by_label.count && i < matcher->label_regexes.count; i++) {
        const struct expected_label *expected = &matcher->expected->labels.items[i];
        if (matcher->label_regexes.items[i] || !expected->values.count)
            continue;
        const struct check_label label = {expected->key, expected->values.items[0]};
        const size_t first = seek_label(shares, label, 0);
        const size_t end = seek_label(shares, label, 1);
        candidates = end - first < count ? shares->by_label.items + first : candidates;
        count = MIN(count, end - first);
    }
    int64_t weight = 0;
    for (size_t i = 0; i < count; i++)
        weight += weigh_share(matcher, shares->samples,
                              candidates ? candidates[i].share : shares->all + i);
    return weight;
}

bool check_matcher_finished(const struct check_matcher *matcher, struct error *error) {
    for (size_t i = 0; i < matcher->label_regexes.count; i++)
        if (matcher->label_regexes.items[i] && !regex_check(matcher->label_regexes.items[i], error))
            return false;
    return !matcher->regex || regex_check(matcher->regex, error);
}
