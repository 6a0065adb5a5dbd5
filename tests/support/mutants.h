#pragma once

#include "base/span.h"

/* Loads `rounds` seeded truncations and changes of `original` as `format`. Each must either load
 * into a consistent profile or be refused with a message. Returns how many were refused. */
size_t load_mutants(const char *format, struct span original, size_t rounds);
