#pragma once

#include "base/span.h"

/* Loads `rounds` seeded truncations and changes of `original` as `format`. Each goes through
 * exercise_input. Returns how many were refused. */
size_t load_mutants(const char *format, struct span original, size_t rounds);
