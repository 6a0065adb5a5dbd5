/* Expectations and the files that they are about. */
#pragma once

#include "check/results.h"
#include "workspace/load.h"

/* The error and the warnings name the file. After a failure `expectations` is empty. */
bool expectations_load(const char *path, struct expectations *expectations, struct error *error);

/* Checks each profile by itself, in bytewise order of path. A file that is named meets every group;
 * one found under a folder meets those whose file pattern it fits. False if one cannot be read or
 * is damaged. */
bool check_files(const string_vector *inputs, const struct load_options *options,
                 struct load_monitor *monitor, struct check_results *results, struct error *error);
