/* Finds the keywords, strings, numbers and comments of a source file, for colouring. */
#pragma once

#include "base/span.h"

enum syntax { SYNTAX_PLAIN, SYNTAX_KEYWORD, SYNTAX_STRING, SYNTAX_NUMBER, SYNTAX_COMMENT };

/* An `enum syntax` for each byte of the text, for the caller to free; NULL for a language that is
 * not known. It takes time in proportion to the text, whatever that holds. */
uint8_t *syntax_classify(struct span path, struct span text);
