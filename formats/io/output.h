/* A file that appears whole or not at all. */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct output {
    FILE *file; /* compressed as the path's extension says */
    int fd;
    char *path;
    char *scratch_path; /* where it has a name of its own before it is whole */
    bool overwrite;
    bool is_direct; /* a pipe or device, which cannot be replaced */
};

/* "-" and "/dev/stdout" are. */
bool output_is_stdout(const char *path);

/* An existing file is an error unless `overwrite` is set. */
bool output_open(struct output *output, const char *path, bool overwrite, struct error *error);
/* Each releases the output. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);
