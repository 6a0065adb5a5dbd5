/* Parts of names that demangling and shortening must both step over. */
#pragma once

#include "base/buffer.h"

static inline bool is_name_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

/* The length of the bracketed group that `text` starts with, or 0 if it never closes. */
size_t name_group_length(struct span text, char open, char close);
/* The length of "operator<<" and the like, if `text` starts with one. */
size_t name_operator_length(struct span text);

/* Drops the <...> that follow a name; Rust's leading "<T as Trait>" follows none. */
void name_add_without_templates(struct buffer *out, struct span name);
