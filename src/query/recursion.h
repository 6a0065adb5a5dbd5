/* Folds recursion: a run of frames that repeats the run just before it is dropped, so a;b;c;b;c;d
 * becomes a;b;c;d. Every stack keeps its set of functions and its leaf, and so every self and
 * total stays as it was. */
#pragma once

#include "query/filtered_run.h"

/* Gives the filtered run a tree of its own, and moves its entries there. It has no segments yet. */
void recursion_fold(struct filtered_run *filtered, uint32_t row_count);
