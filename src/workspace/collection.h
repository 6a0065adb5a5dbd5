/* Several inputs, or the files of a folder, as one profile: added up, or as a series in time. */
#pragma once

#include "workspace/workspace.h"

struct profile *collection_load(char *const *inputs, size_t count, enum combination combination,
                                const struct load_options *options, struct watch *watch,
                                struct error *error);

bool collection_is_folder(const char *input);
/* Appends the paths of a folder's regular files, in natural order, hidden ones aside. */
bool collection_list_folder(const char *folder, string_vector *paths, struct error *error);
