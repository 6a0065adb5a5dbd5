/* Finds and reads the source files that a profile names. Nothing is run, and only regular files
 * are opened. */
#pragma once

#include "query/source/culprit_lines.h"
#include "workspace/source/jvm_project.h"

/* Where the user says that the code is. */
struct source_folders {
    string_vector shared;            /* --source */
    string_vector sides[SIDE_COUNT]; /* --base-source and --new-source */
};

void source_folders_release(struct source_folders *folders);

struct listed_folder {
    char *folder;
    struct jvm_project project;
};

/* Start with {.folders, .is_swapped}. Each file is looked for once, until the sources are
 * released. */
struct sources {
    const struct source_folders *folders;
    bool is_swapped; /* the sides have changed places since their folders were named */
    struct intern_table requests;
    VECTOR(struct source_file *) files;
    VECTOR(struct listed_folder) listed;
};

/* docs/source.md gives the order of the search. */
struct source_finder sources_finder(struct sources *sources);

/* One row's lines with their text, costs and callees; `group` may be ALL_GROUPS. */
struct listing sources_list(struct sources *sources, const struct analysis *analysis,
                            uint32_t group, uint32_t row);

/* The lines that culprits end at. No file is kept. */
culprit_lines_vector sources_culprit_lines(const struct source_folders *folders, bool is_swapped,
                                           const struct comparison *comparison,
                                           const culprit_vector *culprits);

/* Forgets the files, whose listings must be released first. The sources can be used again, and then
 * see what an editor has changed. */
void sources_release(struct sources *sources);
