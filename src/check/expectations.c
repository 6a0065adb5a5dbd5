#include "check/expectations.h"

#include "base/text.h"
#include "check/re2/translate.h"

static void release_stack(struct expected_stack *stack) {
    for (size_t i = 0; i < stack->labels.count; i++) {
        free(stack->labels.items[i].key);
        free(stack->labels.items[i].pattern);
        string_vector_release(&stack->labels.items[i].values);
    }
    VECTOR_RELEASE(stack->labels);
    free(stack->pattern);
}

void expectations_release(struct expectations *expectations) {
    for (size_t i = 0; i < expectations->groups.count; i++) {
        struct expected_group *group = &expectations->groups.items[i];
        for (size_t j = 0; j < group->stacks.count; j++)
            release_stack(&group->stacks.items[j]);
        VECTOR_RELEASE(group->stacks);
        free(group->type);
        free(group->file_pattern);
    }
    VECTOR_RELEASE(expectations->groups);
    string_vector_release(&expectations->warnings);
    free(expectations->name);
    free(expectations->note);
    free(expectations->file_pattern);
    *expectations = (struct expectations){0};
}

/* NULL unless the pattern is RE2. */
static struct regex *compile_re2(const char *pattern) {
    struct buffer translated = {0};
    struct error ignored;
    buffer_add_text(&translated, "(*UTF)");
    struct regex *regex = re2_translate(span_of(pattern), &translated)
                              ? regex_new(buffer_span(&translated), REGEX_ANYWHERE, &ignored)
                              : NULL;
    buffer_release(&translated);
    return regex;
}

bool expectations_is_re2(const char *pattern) {
    struct regex *regex = compile_re2(pattern);
    const bool is_re2 = regex != NULL;
    regex_free(regex);
    return is_re2;
}

static struct regex *compile_pcre2(const char *pattern, struct error *error) {
    char *in_characters = string_format("(*UTF)%s", pattern);
    struct regex *regex = regex_new(span_of(in_characters), REGEX_ANYWHERE, error);
    free(in_characters);
    if (!regex) /* for an error that quotes the pattern as it was written */
        regex_free(regex_new(span_of(pattern), REGEX_ANYWHERE, error));
    return regex;
}

struct regex *expectations_regex(const char *pattern, struct error *error) {
    struct regex *regex = compile_re2(pattern);
    if (!regex)
        regex = compile_pcre2(pattern, error);
    if (regex)
        regex_set_origin(regex, pattern);
    return regex;
}

void expectations_add_subject(struct buffer *out, struct span text) {
    while (text.length) {
        const uint32_t character = text_take_character(&text);
        text_add_character(out, !character || character == TEXT_INVALID ? 0xfffd : character);
    }
}

bool expectations_select_file(struct regex *pattern, const char *path) {
    const struct span name = span_basename(span_of(path));
    if (!pattern)
        return (span_starts_with(name, "profile") ||
                span_find_text(name, "pprof") != SPAN_NOT_FOUND) &&
               !span_ends_with(name, ".json");
    struct buffer subject = {0};
    expectations_add_subject(&subject, name);
    const bool matches = regex_matches(pattern, buffer_span(&subject));
    buffer_release(&subject);
    return matches;
}

void expected_stack_add_labels(const struct expected_stack *stack, struct buffer *out) {
    for (size_t i = 0; i < stack->labels.count; i++) {
        const struct expected_label *label = &stack->labels.items[i];
        buffer_printf(out, "%s%s=", i ? ", " : "", label->key);
        if (label->pattern)
            buffer_printf(out, "~%s", label->pattern);
        for (size_t j = 0; j < label->values.count; j++)
            buffer_printf(out, "%s%s", j ? "," : "", label->values.items[j]);
    }
}
