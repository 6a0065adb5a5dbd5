/* The texts that say where code is. */
#pragma once

#include "base/buffer.h"

/* The parts of a raw frame's text. Without a binary or a file, it is a label or an address. */
struct gecko_location {
    struct span name; /* empty for the top level of a script */
    struct span binary, file;
    int32_t line, column;
};

struct gecko_location gecko_location_parse(struct span text);

/* Whether a name is no more than an address, such as "0x145e". */
bool gecko_parse_address(struct span name, uint64_t *address);

/* Adds a file's name to `path`, in a form by which its source and its origin can be found. */
void gecko_add_path(struct buffer *path, struct span file);

/* Whether a script is part of the browser. */
bool gecko_is_browser_file(struct span file);
