/* Finds and reads the source files that a profile names. Nothing is run, and only regular files
 * are opened. */
#pragma once

#include "query/source/listing_fill.h"
#include "workspace/source/jvm_project.h"

/* Start with {.folders}. Each file is looked for once, until the sources are released. */
struct sources {
    const string_vector *folders; /* from --source; may be NULL */
    struct intern_table recorded_paths;
    VECTOR(struct source_file *) files;
    VECTOR(struct jvm_project) projects; /* one for each folder, and then the current one */
};

/* At the recorded path; else by the longest suffix of it that is under one of the folders, the
 * current one, or Go's root or module cache; else, for the JVM's languages, by its package anywhere
 * below the first two. Never NULL. */
const struct source_file *sources_find(struct sources *sources, struct span recorded_path);
struct source_finder sources_finder(struct sources *sources);

/* One row's lines with their text, costs and callees; `group` may be ALL_GROUPS. */
struct listing sources_list(struct sources *sources, const struct analysis *analysis,
                            uint32_t group, uint32_t row);

/* Forgets the files, whose listings must be released first. The sources can be used again, and then
 * see what an editor has changed. */
void sources_release(struct sources *sources);
