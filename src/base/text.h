/* Text from a profile is any bytes. This is the one place that decides what may reach a terminal
 * and how wide it is there. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

#define TEXT_INVALID UINT32_MAX

/* Takes one character off non-empty text; one byte, as TEXT_INVALID, where it is not UTF-8. */
uint32_t text_take_character(struct span *rest);
void text_add_character(struct buffer *out, uint32_t character);

/* False for controls, line separators and the marks that reorder text. */
bool text_is_safe(uint32_t character);
/* Of a safe character: 0, 1 or 2 columns. */
int text_character_width(uint32_t character);

/* Appends `text` with whatever is unsafe or invalid spelled out, as \n, \x1b or \u202e. */
void text_add_safe(struct buffer *out, struct span text);
void text_print_safe(FILE *out, struct span text);
/* The same as XML character data, or as the value of an attribute between double quotes. */
void text_print_xml(FILE *out, struct span text);
/* The columns that `text` takes once made safe. */
size_t text_width(struct span text);
/* The longest start of it that takes no more columns than these. */
struct span text_head_within(struct span text, size_t columns);

/* Appends one word for a POSIX shell, quoted if it needs to be. */
void text_add_shell_word(struct buffer *out, struct span word);

/* Appends "a, b or c". */
void text_add_alternatives(struct buffer *out, const char *const *words, size_t count);

/* Orders "run2" before "run10". */
int text_compare_naturally(const char *a, const char *b);
