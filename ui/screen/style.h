/* Colours and attributes, and their nearest equivalents on poorer terminals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A colour is the terminal's default, one of its numbered ones, or RGB. */
enum { COLOUR_DEFAULT = 0, COLOUR_INDEXED = 1 << 24, COLOUR_RGB = 2 << 24 };

enum attribute {
    ATTRIBUTE_BOLD = 1 << 0,
    ATTRIBUTE_DIM = 1 << 1,
    ATTRIBUTE_UNDERLINE = 1 << 2,
    ATTRIBUTE_REVERSE = 1 << 3,
    ATTRIBUTE_ITALIC = 1 << 4,
};

struct style {
    uint32_t foreground, background;
    uint32_t attributes;
};

/* `top` where it says something, else `below`. */
struct style style_over(struct style top, struct style below);

/* `share` of the way from one RGB colour to another; `from` if either is not RGB. */
uint32_t colour_blend(uint32_t from, uint32_t to, double share);

/* The nearest of a terminal's `count` numbered colours; `count` is 8 or more. */
unsigned colour_reduce(uint32_t colour, unsigned count);
