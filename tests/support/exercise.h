/* Puts any bytes through a reader and what comes after it. Fuzzers use this too, so a broken
 * contract aborts the program. */
#pragma once

#include "base/span.h"

#define REQUIRE(condition) require(condition, #condition)
void require(bool holds, const char *condition);

/* Reads `bytes` as `format`, or as whatever they are recognised to be if that is NULL. They must be
 * refused with a message, and then this is false, or give a consistent profile, which is then
 * analysed and written out. */
bool exercise_input(const char *format, struct span bytes);
