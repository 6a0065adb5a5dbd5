/* Recognising a JSON format from the start of a file. */
#pragma once

#include "base/span.h"

/* The outermost object has a member `member`, and somewhere in its value is the key or string
 * `word`, unless that is NULL. */
struct json_clue {
    const char *member, *word;
};

/* Whether `head`, which may end anywhere, shows one of the clues. */
bool json_shows_clue(struct span head, const struct json_clue *clues, size_t count);

/* The same for the first object that is not empty in an outermost array. */
bool json_item_shows_clue(struct span head, const struct json_clue *clues, size_t count);

/* Whether `head` is the start of a JSON object, without fault but without its end. The object may
 * be the first item of an array. */
bool json_is_open_object(struct span head);
