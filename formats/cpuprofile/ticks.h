/* A node's "positionTicks": how often each line was running. They do not say in which samples, so
 * the node's samples are dealt to its lines in proportion, evenly over time. */
#pragma once

#include "formats/common/json/reader.h"
#include "model/builder.h"

struct tick_line {
    int64_t end; /* the node's ticks up to and with this line */
    int32_t number;
    uint32_t stack;
};

/* Of all nodes. Start with {0}. */
struct ticks {
    VECTOR(struct tick_line) lines;
    bool has_foreign_lines;
};

/* Of one node. */
struct tick_range {
    uint32_t first, count; /* in `lines` */
    int64_t next, stride;  /* the tick that the next sample takes, and the step to the one after */
};

struct tick_share {
    uint32_t stack;
    int64_t amount;
};

struct tick_range ticks_read(struct ticks *ticks, struct json_reader *json);
/* Gives each line a stack beside `stack`, which takes those of `hits` that have no known line. */
void ticks_place(struct ticks *ticks, struct tick_range *range, int64_t hits, uint32_t stack,
                 struct builder *builder);
/* The stack beside `stack` whose innermost frame is at `line`, if that can be one of its lines. */
uint32_t ticks_stack_at_line(struct ticks *ticks, uint32_t stack, int32_t line,
                             struct builder *builder);
/* Says what the profile's lines do not tell. */
void ticks_add_note(const struct ticks *ticks, bool has_other_lines, struct builder *builder);

/* These need a range that is placed and not empty. */

/* The stack of the node's next sample. */
uint32_t ticks_deal(const struct ticks *ticks, struct tick_range *range);
/* One line's part of `amount`. The parts add up to it exactly. */
struct tick_share ticks_share(const struct ticks *ticks, struct tick_range range, uint32_t index,
                              int64_t amount);
