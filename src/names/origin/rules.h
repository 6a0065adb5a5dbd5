/* The words that give a function's origin away. Each verdict is an enum origin. */
#pragma once

#include "names/word_table.h"

/* Files: how a path starts; how it goes on from any folder; shared libraries' folders. */
extern struct word_table origin_of_paths, origin_of_folders, origin_of_library_folders;
/* The first part of a relative path. */
extern struct word_table origin_of_python_modules, origin_of_python_packages;
/* The last part of a path. */
extern struct word_table origin_of_binaries, origin_of_go_runtime_files;

/* Names that say what a function does, wherever it is linked: allocators, start-up, stubs. */
extern struct word_table origin_of_roles;
/* Names that are a collector's, inside a virtual machine. */
extern struct word_table origin_of_collectors;
/* Where a collection starts, or is most of the time. */
extern struct word_table origin_of_collections;
extern struct word_table origin_of_interruptions;
extern struct word_table origin_of_namespaces, origin_of_jvm_packages, origin_of_threads;
extern struct word_table origin_of_go_names, origin_of_go_io_and_net;
/* Guesses, for names with neither a file nor a binary. */
extern struct word_table origin_of_go_modules, origin_of_bare_names;
