/* What every suite uses. Tests run in tests/fixtures. Whatever these return stays valid until the
 * program ends, so a failed assertion leaks nothing. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "base/memory.h"

/* A test that takes no state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

struct outcome {
    int status; /* 128 + the signal, if one ended it */
    const char *out, *err;
};

/* Runs a line of bash, in which `profview` is the program under test and $SCRATCH a folder. */
__attribute__((format(printf, 1, 2))) struct outcome shell(const char *format, ...);
/* The same, failing the test unless the status is 0; returns standard output. */
__attribute__((format(printf, 1, 2))) const char *shell_ok(const char *format, ...);

/* A path in the scratch folder, which is removed when the program ends. */
const char *scratch_path(const char *name);
/* Writes a file there and returns its path. */
const char *scratch_file(const char *name, struct span content);
struct span read_whole_file(const char *path);

/* A test that does not run must say why, so cmocka's own skip is not to be had. */
#undef skip
void skip_because(const char *reason);
/* The same for something that CI installs or allows. Where $CI is set, the test fails instead. */
void skip_for_lack_of(const char *what);
/* Does that unless the program is on PATH. */
void require_program(const char *name);
/* For a whole suite: what main returns, after saying why. */
int suite_lacks(const char *what);

/* The folder that PROFVIEW_CORPUS names. Without one, the test is skipped. */
const char *corpus_folder(void);
/* For a suite that is all about it: 0 if there is one, else what main returns. */
int suite_lacks_corpus(void);

/* Hands allocated memory over, to be freed when the program ends. */
void *keep(void *memory);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool expected, const char *file, int line);

/* Status 2, with `part` in the message. */
#define assert_refused(outcome, part) check_refused(outcome, part, __FILE__, __LINE__)
void check_refused(struct outcome outcome, const char *part, const char *file, int line);

/* The next number from a seeded generator. */
uint64_t random_next(uint64_t *state);
/* Some of `bytes`, filled with text in which half is special to a shell or a pattern. */
struct span random_bytes(uint64_t *seed, char bytes[static 24]);
