/* Tells a title that ends in a number, such as "CPU profile 2024", from a stack of one frame. */
#pragma once

#include "base/span.h"

enum { TITLE_LINES = 16 };

enum title_guess { TITLE_NO, TITLE_PERHAPS, TITLE_YES };

/* A guess about each of a file's first lines. */
struct titles {
    enum title_guess lines[TITLE_LINES];
};

struct titles titles_find(struct span head, bool is_whole, char separator);
