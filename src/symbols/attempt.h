/* A look through several places for one file. The first that fits is kept, and later calls do
 * nothing. symbols/search.h decides the places and their order. */
#pragma once

#include "model/builder.h"
#include "symbols/elf_file.h"
#include "symbols/host/debuginfod.h"

#define SYSTEM_FOLDER "/usr/lib/debug"

/* Start with {.builder, .folders, .recorded_ns}. */
struct search {
    struct builder *builder; /* takes the warnings */
    const string_vector *folders;
    int64_t recorded_ns; /* the profile is no later than this; 0 if unknown */
    struct elfutils api; /* loaded when the first file is opened */
    bool has_api;
    bool is_server_down; /* debuginfod has failed, and is not waited for again */
};

/* A missing libdw is a warning too. */
bool search_load_api(struct search *search, struct error *error);
struct elf_file *search_open(struct search *search, const char *path, struct error *error);

/* What a file must be. With none of these, any will do. */
struct identity {
    struct span build_id;
    const uint32_t *checksum;
    bool has_symbols; /* one without is passed over, as a stripped copy is */
};

/* Start with {.search, .wanted}. */
struct attempt {
    struct search *search;
    struct identity wanted;
    struct elf_file *file;
    struct error refusal;
};

bool identity_check(const struct elf_file *file, struct identity wanted, struct error *error);

/* Takes over `path`, which may be NULL. True if this is the file. */
bool attempt_path(struct attempt *attempt, char *path);
void attempt_in_folders(struct attempt *attempt, struct span name, const char *suffix);
/* In the .build-id folders. `root` is a container's, or NULL. */
void attempt_build_id(struct attempt *attempt, const char *root, const char *suffix);
/* The file of that name that perf keeps for the build id. */
void attempt_cache(struct attempt *attempt, const char *name);
void attempt_server(struct attempt *attempt, enum debuginfod_kind kind);

/* For a file that the caller put there itself: closes it unless it is the one wanted. */
void attempt_check(struct attempt *attempt);
/* Closes the file, so that the look goes on. */
void attempt_refuse(struct attempt *attempt, const struct error *why);
/* The file or NULL. A refusal is worth a warning only if nothing else fitted. */
struct elf_file *attempt_conclude(const struct attempt *attempt);

/* Where perf may keep the file of that name for a build id. The caller releases them. */
string_vector cache_paths(struct span build_id, const char *name);
