/* Finds the binary behind a mapping, and the debug files behind a binary. A file whose build id or
 * checksum differs from the one asked for is never returned. */
#pragma once

#include "model/builder.h"
#include "symbols/elf_file.h"

/* Takes the file's path. */
#define REFUSED_AS_NEWER                                                                           \
    "refused %s: it has changed since the recording, which has no build id for it; --binary "      \
    "names the build to use"

/* Start with {.builder, .folders, .recorded_ns}. */
struct search {
    struct builder *builder; /* takes the warnings */
    const string_vector *folders;
    int64_t recorded_ns; /* the profile is no later than this; 0 if unknown */
    struct elfutils api; /* loaded when the first file is opened */
    bool has_api;
};

/* These return NULL if there is none; the caller closes the file. */

/* A file that the user named. Any failure is a warning. */
struct elf_file *search_open_given(struct search *search, const char *path);
struct elf_file *search_binary(struct search *search, const struct mapping *mapping);
struct elf_file *search_debug_file(struct search *search, const struct elf_file *binary);
/* The file in which dwz put what `debug` shares with others. */
struct elf_file *search_supplement(struct search *search, const struct elf_file *debug,
                                   const char *name, const char *build_id);

/* Whether a file may stand for a mapping; if not, warns. */
bool search_accepts(struct search *search, const struct elf_file *file,
                    const struct mapping *mapping);

/* The path without the mark that the kernel gives a file that has been removed or replaced. */
struct span mapping_path(const struct profile *profile, const struct mapping *mapping);
