/* What the suites for profilers' text formats share. Results last until the program ends. */
#pragma once

#include "model/profile.h"
#include "tests/support/harness.h"

/* Reads text as whatever format it is recognised to be; the test fails if it is refused. */
const struct profile *text_profile(const char *text);
/* The error for text that must be refused. */
const char *text_refusal(const char *text);

/* One line for each sample with a value in `type`, in order: "root;leaf key=value 12".
 * A frame is its name or 0xADDRESS, then [k], [j] or [i] if it is kernel, JIT or inlined code.
 * Labels are sorted by key. */
const char *text_samples(const struct profile *profile, const char *type);
const struct frame *text_leaf(const struct profile *profile, size_t sample);
const char *text_binary(const struct profile *profile, const struct frame *frame);
/* All its notes, one to a line. */
const char *text_notes(const struct profile *profile);

/* "NAME\tVALUE" lines, sorted, from `profview top ARGUMENTS`; `column` is flat or cum. */
const char *text_top(const char *arguments, const char *column);

/* The file must read the same with CRLF, with a byte order mark and with blank lines around it;
 * and, though not under --strict, below a title or a prompt, in a Markdown fence and indented. */
void assert_reads_as_saved(const char *path);
