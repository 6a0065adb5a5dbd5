/* Finds the .abc file that a module record stands for. */
#pragma once

#include "base/vector.h"
#include "formats/ark/abc.h"

/* Tries the path under each folder, with ever fewer of its own folders, and then as it was
 * recorded, until a file has the checksum. `abc` borrows from `contents`. On failure the error
 * says what was wrong with the first file found, if any. */
bool ark_module_find(struct span path, uint32_t checksum, const string_vector *folders,
                     struct buffer *contents, struct abc *abc, struct error *error);
