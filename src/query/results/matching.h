#pragma once

#include "query/analysis.h"

/* Appends the functions whose names match, the costliest first. It is an error that none does. */
bool matching_functions(const struct analysis *analysis, const char *pattern, id_vector *rows,
                        struct error *error);
