/* GitHub's Markdown, in which text from a profile or a source file stays text: it cannot become
 * markup, a link or a mention. Whatever is very long is cut. */
#pragma once

#include "base/buffer.h"

void markdown_add_code(struct buffer *out, struct span text);
/* The same, for a cell of a table. */
void markdown_add_cell_code(struct buffer *out, struct span text);
/* A sentence, which may quote a profile. */
void markdown_add_prose(struct buffer *out, struct span text);
/* One line as a fenced block, coloured as the file at `path` would be. */
void markdown_add_block(struct buffer *out, const char *indent, struct span path, struct span line);
