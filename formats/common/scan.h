/* Small pieces of syntax that the text of native profilers and tracers shares. */
#pragma once

#include "formats/reader.h"

/* Whether all of `text` is one number of base 10 or 16 that fits 64 bits. */
bool scan_is_number(struct span text, unsigned base);
/* The same for "0x1c". */
bool scan_address(struct span text, uint64_t *address);
/* Takes `token`, and any blanks before it, off the front. */
bool scan_token(struct span *rest, const char *token);
/* Takes the last run of bytes between blanks off the end. */
struct span scan_last_word(struct span *rest);
size_t scan_leading_spaces(struct span line);

/* "main+0x1c" and "main+28" are "main". */
struct span scan_without_offset(struct span symbol);
/* Sets the frame's file and line from "path:12". False, changing nothing, for other text. */
bool scan_location(struct builder *builder, struct span text, struct frame *frame);

/* A format's header may lie below a few lines such as a title or a shell's prompt. Blank lines and
 * '#' comments do not count, and `is_header` is shown lines trimmed. */
bool scan_has_header(struct span head, bool is_whole, bool (*is_header)(struct span line));
/* Reads up to the header, skipping those lines. False, with an error that gives `example`, if there
 * is none. */
bool scan_read_header(struct reader *reader, bool (*is_header)(struct span line),
                      const char *example, struct span *header);

/* Counts the line last read as skipped, because it is no `expected`. */
bool scan_skip(struct reader *reader, struct span line, const char *expected);
/* Keeps a line as the producer's own words. */
void scan_keep_comment(struct builder *builder, struct span text);

/* The node for frames listed leaf first, which it reverses. False if there are too many. */
bool scan_add_stack(struct reader *reader, id_vector *frames, uint32_t *node);
