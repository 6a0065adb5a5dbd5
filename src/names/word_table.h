/* Lists of words, each list with a verdict, searched in the time that it takes to read one word. */
#pragma once

#include "base/span.h"

#include <stdatomic.h>

struct word_rule {
    int verdict; /* not 0 */
    /* Between spaces. One that ends in '*' stands for all that start so; '~' stands for a space. */
    const char *words;
};

/* A static value. The first search builds its index, which lasts until the program ends. */
struct word_table {
    const struct word_rule *rules;
    size_t count;
    _Atomic(const struct word_node *) index;
};

#define WORD_TABLE(rules)                                                                          \
    { rules, sizeof(rules) / sizeof((rules)[0]), NULL }

/* The verdict of the longest word that fits; 0 if none does. */
int word_table_find(struct word_table *table, struct span text);
