/* Recognising a JSON format from the start of a file. */
#pragma once

#include "base/span.h"

/* The outermost object has a member `member`, and somewhere in its value is the key or string
 * `word`. */
struct json_clue {
    const char *member, *word;
};

/* Whether `head`, which may end anywhere, shows one of the clues. */
bool json_shows_clue(struct span head, const struct json_clue *clues, size_t count);

/* Whether `head` is the start of a JSON object, without fault but without its end. */
bool json_is_open_object(struct span head);
