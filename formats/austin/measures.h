/* What the numbers of Austin's samples mean. */
#pragma once

#include "formats/austin/line.h"
#include "model/builder.h"

enum austin_mode { AUSTIN_UNSTATED, AUSTIN_WALL, AUSTIN_CPU, AUSTIN_MEMORY, AUSTIN_FULL };

enum { AUSTIN_MOST_TYPES = 7 };

/* Start with {.builder}. Types are added as samples need them. */
struct austin_measures {
    struct builder *builder;
    enum austin_mode mode;
    uint32_t places[AUSTIN_MOST_TYPES]; /* of each measure among the types, from 1; else 0 */
};

/* From the header's "mode". */
enum austin_mode austin_mode_named(struct span name);

/* Whether the line has as many values as the mode calls for. */
bool austin_line_suits(const struct austin_line *line, enum austin_mode mode);

bool austin_add_sample(struct austin_measures *measures, const struct austin_line *line,
                       uint32_t node, uint32_t labels, struct error *error);
