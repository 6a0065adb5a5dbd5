/* Finds the binary behind a mapping, and the debug files behind a binary. A file whose build id or
 * checksum differs from the one asked for is never returned. */
#pragma once

#include "symbols/attempt.h"

/* Takes the file's path. */
#define REFUSED_AS_NEWER                                                                           \
    "refused %s: it has changed since the recording, which has no build id for it; --binary "      \
    "names the build to use"

/* How a perf recording's path for the kernel starts. */
#define KERNEL_PATH "[kernel.kallsyms]"

/* These return NULL if there is none; the caller closes the file. */

/* A file that the user named. Any failure is a warning. */
struct elf_file *search_open_given(struct search *search, const char *path);
/* For the kernel, this is its vmlinux. */
struct elf_file *search_binary(struct search *search, const struct mapping *mapping);
struct elf_file *search_debug_file(struct search *search, const struct elf_file *binary);
/* The file in which dwz put what `debug` shares with others. */
struct elf_file *search_supplement(struct search *search, const struct elf_file *debug,
                                   const char *name, const char *build_id);

/* The .dwp of split DWARF. Its units have ids of their own to be checked. */
struct elf_file *search_package(struct search *search, const struct elf_file *binary);

/* Where to look for the .dwo that a unit compiled in `folder` names. The caller releases them. */
string_vector search_split_paths(const struct search *search, const struct elf_file *skeletons,
                                 const char *folder, const char *name);

/* Whether a file may stand for a mapping; if not, warns. */
bool search_accepts(struct search *search, const struct elf_file *file,
                    const struct mapping *mapping);

/* The path without the mark that the kernel gives a file that has been removed or replaced. */
struct span mapping_path(const struct profile *profile, const struct mapping *mapping);
