/* A verdict in words, for reports and for the screen. */
#pragma once

#include "query/compare/verdict.h"

/* Appends "Slower by 37% (28% to 46%), because of main.price." Names are whole if `short_names`
 * is NULL. */
void verdict_add_headline(const struct verdict *verdict, const struct short_names *short_names,
                          struct buffer *out);
/* Appends what these recordings could have shown, if nothing was found and a test was possible. */
void verdict_add_reach(const struct verdict *verdict, struct buffer *out);
