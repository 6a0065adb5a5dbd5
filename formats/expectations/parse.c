#include "formats/expectations/parse.h"

#include "base/text.h"
#include "check/matcher.h"
#include "formats/common/json/document.h"

#include <ctype.h>
#include <inttypes.h>

/* The first failure sticks, so that each member need not be checked where it is read. */
struct parser {
    struct expectations *expectations;
    struct error *error;
    bool failed;
};

static void fail(struct parser *parser, const struct json_value *at, const char *key,
                 const char *cause) {
    if (!parser->failed)
        error_format(parser->error, "line %" PRIu64 ": %s%s%s", at->line, key, *key ? " " : "",
                     cause);
    parser->failed = true;
}

static bool is_kind(struct parser *parser, const struct json_value *value, const char *what,
                    enum json_kind kind) {
    if (value->kind == kind)
        return true;
    char *cause =
        string_format("must be %s, not %s", json_kind_name(kind), json_kind_name(value->kind));
    fail(parser, value, what, cause);
    free(cause);
    return false;
}

/* `key` is in lower case. The long s and the Kelvin sign are forms of letters too. */
static bool is_key(struct span written, const char *key) {
    for (; *key && written.length; key++) {
        const uint32_t character = text_take_character(&written);
        const int letter = character == 0x17f    ? 's'
                           : character == 0x212a ? 'k'
                           : character < 0x80    ? tolower((int)character)
                                                 : 0;
        if (letter != *key)
            return false;
    }
    return !*key && !written.length;
}

/* As in Go's encoding/json, a key may be in any letter case, and the last one counts. */
static const struct json_value *find_member(const struct json_value *object, const char *key) {
    const struct json_value *found = NULL;
    JSON_FOR_EACH(value, object) {
        if (is_key(value->key, key))
            found = value;
    }
    return found;
}

/* NULL if it is absent or null. */
static const struct json_value *member(struct parser *parser, const struct json_value *object,
                                       const char *key, enum json_kind kind) {
    const struct json_value *value = find_member(object, key);
    return value && value->kind != JSON_NULL && is_kind(parser, value, key, kind) ? value : NULL;
}

static char *copy_text(struct parser *parser, const struct json_value *value, const char *what) {
    if (span_find(value->text, '\0') != SPAN_NOT_FOUND)
        fail(parser, value, what, "must not hold \\u0000");
    return span_copy(value->text);
}

/* NULL if it is absent or empty. */
static char *read_text(struct parser *parser, const struct json_value *object, const char *key) {
    const struct json_value *value = member(parser, object, key, JSON_STRING);
    return value && value->text.length ? copy_text(parser, value, key) : NULL;
}

static char *read_required_text(struct parser *parser, const struct json_value *object,
                                const char *key) {
    char *text = read_text(parser, object, key);
    if (!text)
        fail(parser, object, key, "is missing or empty");
    return text;
}

static bool read_integer(struct parser *parser, const struct json_value *object, const char *key,
                         int64_t *integer) {
    const struct json_value *value = member(parser, object, key, JSON_NUMBER);
    struct decimal number = {0};
    if (!value)
        return false;
    if (decimal_parse(value->text, &number) != DECIMAL_EXACT || number.places)
        fail(parser, value, key, "must be a whole number that fits 64 bits");
    *integer = number.digits;
    return true;
}

static bool read_switch(struct parser *parser, const struct json_value *object, const char *key) {
    const struct json_value *value = find_member(object, key);
    if (value && value->kind > JSON_TRUE)
        fail(parser, value, key, "must be true or false");
    return json_is(value, JSON_TRUE);
}

static void fail_for_pattern(struct parser *parser, const struct json_value *object,
                             const char *key) {
    error_prepend(parser->error, "line %" PRIu64 ": %s", find_member(object, key)->line, key);
    parser->failed = true;
}

static void warn_unless_re2(struct parser *parser, const struct json_value *object, const char *key,
                            const char *pattern) {
    if (!expectations_is_re2(pattern))
        VECTOR_PUSH(parser->expectations->warnings,
                    string_format(
                        "line %" PRIu64
                        ": %s is read as PCRE2; it is not RE2, so prof-correctness would refuse it",
                        find_member(object, key)->line, key));
}

static char *read_pattern(struct parser *parser, const struct json_value *object, const char *key) {
    char *pattern = read_text(parser, object, key);
    if (!pattern || parser->failed)
        return pattern;
    struct regex *regex = expectations_regex(pattern, parser->error);
    if (!regex)
        fail_for_pattern(parser, object, key);
    else
        warn_unless_re2(parser, object, key, pattern);
    regex_free(regex);
    return pattern;
}

/* The margin is spelled differently at its two levels, and upstream ignores the other spelling. */
static void read_margin(struct parser *parser, const struct json_value *object, const char *key,
                        const char *misspelling, int64_t *margin) {
    const struct json_value *ignored = find_member(object, misspelling);
    if (!read_integer(parser, object, key, margin) && json_is(ignored, JSON_NUMBER))
        VECTOR_PUSH(parser->expectations->warnings,
                    string_format("line %" PRIu64 ": %s is ignored; here it is spelled %s",
                                  ignored->line, misspelling, key));
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static struct expected_label read_label(struct parser *parser, const struct json_value *object) {
    const struct json_value *key = member(parser, object, "key", JSON_STRING);
    const struct json_value *values = member(parser, object, "values", JSON_ARRAY);
    struct expected_label label = {.key = key ? copy_text(parser, key, "key") : string_copy("")};
    label.pattern = read_pattern(parser, object, "values_regex");
    if (!values == !label.pattern)
        fail(parser, object, "a label", "needs exactly one of values and values_regex");
    JSON_FOR_EACH(value, values) {
        if (is_kind(parser, value, "a label's value", JSON_STRING))
            VECTOR_PUSH(label.values, copy_text(parser, value, "a label's value"));
    }
    VECTOR_SORT(label.values, compare_texts);
    return label;
}

static struct expected_stack read_stack(struct parser *parser, const struct json_value *object,
                                        const struct expected_group *group) {
    struct expected_stack stack = {.pattern =
                                       read_required_text(parser, object, "regular_expression"),
                                   .margin = group->margin};
    struct check_matcher matcher = {0};
    if (!parser->failed && !check_matcher_init(&matcher, &stack, parser->error))
        fail_for_pattern(parser, object, "regular_expression");
    else if (matcher.regex)
        warn_unless_re2(parser, object, "regular_expression", stack.pattern);
    check_matcher_release(&matcher);
    stack.has_value = read_integer(parser, object, "value", &stack.value);
    stack.has_percent = read_integer(parser, object, "percent", &stack.percent);
    read_margin(parser, object, "error_margin", "error-margin", &stack.margin);
    if (!stack.has_value && !stack.has_percent && !group->has_sum)
        fail(parser, object, "an entry of stack-content",
             "needs value or percent, unless there is a value-matching-sum");
    JSON_FOR_EACH(label, member(parser, object, "labels", JSON_ARRAY)) {
        if (is_kind(parser, label, "a label", JSON_OBJECT))
            VECTOR_PUSH(stack.labels, read_label(parser, label));
    }
    return stack;
}

static struct expected_group read_group(struct parser *parser, const struct json_value *object) {
    struct expected_group group = {.type = read_required_text(parser, object, "profile-type")};
    group.file_pattern = read_pattern(parser, object, "pprof-regex");
    if (!group.file_pattern)
        string_replace(&group.file_pattern, parser->expectations->file_pattern);
    read_margin(parser, object, "error-margin", "error_margin", &group.margin);
    group.has_sum = read_integer(parser, object, "value-matching-sum", &group.sum);
    JSON_FOR_EACH(stack, member(parser, object, "stack-content", JSON_ARRAY)) {
        if (is_kind(parser, stack, "an entry of stack-content", JSON_OBJECT))
            VECTOR_PUSH(group.stacks, read_stack(parser, stack, &group));
    }
    if (!group.stacks.count)
        fail(parser, object, "stack-content", "is missing or empty");
    return group;
}

static void read_top(struct parser *parser, const struct json_value *object) {
    struct expectations *expectations = parser->expectations;
    const struct json_value *groups = member(parser, object, "stacks", JSON_ARRAY);
    if (!groups)
        fail(parser, object, "stacks", "is missing: this is no expectations file");
    expectations->name = read_text(parser, object, "test_name");
    expectations->note = read_text(parser, object, "note");
    expectations->file_pattern = read_pattern(parser, object, "pprof-regex");
    expectations->scale_by_duration = read_switch(parser, object, "scale_by_duration");
    expectations->allow_first_failure = read_switch(parser, object, "allow_first_profile_failure");
    JSON_FOR_EACH(group, groups) {
        if (is_kind(parser, group, "an entry of stacks", JSON_OBJECT))
            VECTOR_PUSH(expectations->groups, read_group(parser, group));
    }
    if (!expectations->groups.count && !expectations->note)
        fail(parser, object, "stacks", "may be empty only with a note that says why");
}

bool expectations_parse(struct span text, struct expectations *expectations, struct error *error) {
    struct json_document document = {0};
    *expectations = (struct expectations){0};
    span_take_prefix(&text, "\xef\xbb\xbf");
    const struct json_value *top = json_document_parse(&document, text, error);
    struct parser parser = {.expectations = expectations, .error = error, .failed = !top};
    if (top && is_kind(&parser, top, "the file", JSON_OBJECT))
        read_top(&parser, top);
    json_document_release(&document);
    if (parser.failed)
        expectations_release(expectations);
    return !parser.failed;
}
