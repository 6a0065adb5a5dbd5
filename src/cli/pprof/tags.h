#pragma once

#include "base/vector.h"

/* Appends the filters, as --where takes them, that a value of -tagfocus asks for all at once. */
void pprof_tag_filters(const char *text, string_vector *filters);
