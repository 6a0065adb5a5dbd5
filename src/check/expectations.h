/* What a profile should hold, as prof-correctness's expected_profile.json says it. A plain value
 * that owns its strings. A zeroed one is empty. */
#pragma once

#include "base/regex.h"
#include "base/vector.h"

struct expected_label {
    char *key;
    char *pattern;        /* every value must contain a match; NULL to compare `values` instead */
    string_vector values; /* sorted bytewise */
};

/* An entry of "stack-content". */
struct expected_stack {
    char *pattern;
    VECTOR(struct expected_label) labels;
    bool has_value, has_percent;
    int64_t value, percent;
    int64_t margin; /* its own, or else its group's */
};

/* An entry of "stacks": what is expected of one sample type in some files. */
struct expected_group {
    char *type;
    char *file_pattern; /* its own, or else the top one; NULL for the built-in filter */
    VECTOR(struct expected_stack) stacks;
    bool has_sum;
    int64_t sum, margin;
};

struct expectations {
    char *name, *note, *file_pattern; /* NULL if absent */
    bool scale_by_duration, allow_first_failure;
    VECTOR(struct expected_group) groups;
    string_vector warnings; /* about the file that they were read from */
};

void expectations_release(struct expectations *expectations);

/* Whether upstream, whose patterns are Go's, would take it. */
bool expectations_is_re2(const char *pattern);
/* Reads it as RE2, or failing that as PCRE2. It matches characters, not bytes. Subjects must have
 * been through expectations_add_subject. */
struct regex *expectations_regex(const char *pattern, struct error *error);
/* Appends `text` with U+FFFD for each byte that is NUL or not UTF-8. */
void expectations_add_subject(struct buffer *out, struct span text);

/* Whether a file is one to check, by its base name. `pattern` is NULL for the built-in filter. */
bool expectations_select_file(struct regex *pattern, const char *path);

/* Appends the labels as `thread name=main, tenant=~^a`. */
void expected_stack_add_labels(const struct expected_stack *stack, struct buffer *out);
