/* Where Go keeps source code, worked out without running `go env`. */
#pragma once

#include "base/buffer.h"

/* The caller frees these. NULL if there is no telling. */
char *go_library_folder(void);
char *go_module_cache(void);

/* Appends a name such as github.com/Big/x@v1.0.0/a.go as the module cache spells it. */
void go_add_cached_name(struct buffer *out, struct span name);
