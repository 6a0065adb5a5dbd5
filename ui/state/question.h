/* Everything that decides the numbers on screen, as a plain value. Undo goes back to an earlier
 * one. */
#pragma once

#include "query/compare/scale.h"

struct question {
    struct query query;
    bool is_inverted;
    enum scale scale;
    bool is_swapped;
    bool is_split; /* one profile is compared with itself, these being the two scopes */
    struct query sides[SIDE_COUNT];
};

struct question question_copy(const struct question *question);
void question_release(struct question *question);
bool question_equals(const struct question *a, const struct question *b);

/* What the question is asked of, given what is loaded. */
struct run_set question_run_set(const struct question *question, const struct run_set *loaded);
/* Appends the flags that ask it, each after a space. */
void question_add_flags(const struct question *question, struct buffer *out);
