/* Finds a class's source anywhere below a project's root. The JVM's profiles name a file by its
 * package alone, as "com/example/Cart.java", and only guess at the rest. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"

/* The source files below one folder. Start with {0}. */
struct jvm_project {
    string_vector paths;
    bool is_listed, is_too_large;
};

/* Whether a recorded path is such a name, rather than a place in some build. */
bool jvm_is_by_package(struct span recorded);
/* Whether the file at `path`, with that text, is in the package that `recorded` stands for. */
bool jvm_is_in_package(struct span recorded, struct span path, struct span text);

/* The files that fit best. Several are copies that differ, as of two modules. The folder is listed
 * once, and never through a link to another folder. */
string_vector jvm_project_find(struct jvm_project *project, const char *folder,
                               struct span recorded);
void jvm_project_release(struct jvm_project *project);
