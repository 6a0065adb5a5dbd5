/* Folds recursion: a run of frames that repeats the run just before it is dropped, so a;b;c;b;c;d
 * becomes a;b;c;d. Every stack keeps its set of functions and its leaf, and so every flat and
 * cumulative value stays as it was. */
#pragma once

#include "query/slice.h"

/* Gives the slice a forest of its own, and moves its entries there. It has no segments yet. */
void recursion_fold(struct slice *slice, uint32_t row_count);
