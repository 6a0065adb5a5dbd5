/* Finds the files that different inputs have in different places: a checkout and a deployment,
 * two releases, two versions of a package. */
#pragma once

#include "names/identity/code_file.h"

/* Points each moved file's `same_as` at its next place. */
void moved_files_join(struct code_file *files, size_t count, uint32_t input_count);
