/* Finds and reads the files in which a process listed its generated code. */
#pragma once

#include "base/buffer.h"
#include "model/builder.h"
#include "symbols/jit/listing.h"

struct jit_file {
    char *path; /* NULL if there is none */
    struct buffer bytes;
    struct jit_listing listing;
};

/* Whether it is a perf recording's mapping of generated code. */
bool mapping_is_generated(const struct profile *profile, const struct mapping *mapping);

/* Each looks under `folders`, in the process's container if it still runs, and at the recorded
 * path. What is damaged leaves a warning. */
struct jit_file jit_file_read_map(struct builder *builder, const struct mapping *mapping,
                                  const string_vector *folders);
struct jit_file jit_file_read_dump(struct builder *builder, const struct mapping *mapping,
                                   const string_vector *folders);
void jit_file_release(struct jit_file *file);
