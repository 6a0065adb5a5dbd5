#include "check/expectations.h"

#include "base/text.h"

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

struct regex *expectations_regex(const char *pattern, struct error *error) {
    char *in_characters = string_format("(*UTF)%s", pattern);
    struct regex *regex = regex_new(span_of(in_characters), REGEX_ANYWHERE, error);
    free(in_characters);
    if (!regex) /* for an error that quotes the pattern as it was written */
        regex_free(regex_new(span_of(pattern), REGEX_ANYWHERE, error));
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
