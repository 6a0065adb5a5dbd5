/* What a path says of the code in it. */
#pragma once

#include "base/span.h"

enum language {
    LANGUAGE_UNKNOWN,
    LANGUAGE_C,      /* and C++ and their like, in a file that is compiled on its own */
    LANGUAGE_HEADER, /* the same, in a file that others include */
    LANGUAGE_ASSEMBLY,
    LANGUAGE_GO,
    LANGUAGE_RUST,
    LANGUAGE_JVM, /* this and those below run on a virtual machine */
    LANGUAGE_DOTNET,
    LANGUAGE_PYTHON,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_RUBY,
    LANGUAGE_PHP,
    LANGUAGE_NIX,
    LANGUAGE_OTHER_MANAGED,
};

enum language language_of_file(struct span path);

static inline bool language_is_managed(enum language language) {
    return language >= LANGUAGE_JVM;
}

/* Whether it is what producers write where they know no file, such as "??". */
bool path_is_placeholder(struct span path);
bool path_is_shared_library(struct span path);

static inline bool is_path_separator(char c) {
    return c == '/' || c == '\\';
}

/* What follows the last separator of either kind. */
struct span path_last_part(struct span path);
