/* A failure as a value. The text may quote bytes from a file: print it through base/text.h. */
#pragma once

#include <stdbool.h>

struct error {
    char text[1024];
};

__attribute__((format(printf, 2, 3))) void error_format(struct error *error, const char *format,
                                                        ...);
__attribute__((format(printf, 2, 3))) void error_prepend(struct error *error, const char *format,
                                                         ...);

/* Both are false, for `return error_set(...)`. error_wrap puts "context: " before the text. */
#define error_set(...) (error_format(__VA_ARGS__), false)
#define error_wrap(...) (error_prepend(__VA_ARGS__), false)
