/* Parsers reach the files that an input names only through base/system/regular_file.h. The linker
 * sends those calls here. */
#include "base/system/regular_file.h"

bool no_file_exists(const char *path) __asm__("__wrap_regular_file_exists");
bool no_file_read(const char *path, uint64_t max_bytes, struct buffer *contents,
                  struct error *error) __asm__("__wrap_regular_file_read");

bool no_file_exists(const char *path) {
    (void)path;
    return false;
}

bool no_file_read(const char *path, uint64_t max_bytes, struct buffer *contents,
                  struct error *error) {
    (void)path;
    (void)max_bytes;
    (void)contents;
    return error_set(error, "no such file");
}
