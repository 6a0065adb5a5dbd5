/* Asks the symbolizer about addresses, as the reader of perf.data would give them. */
#pragma once

#include "tests/support/harness.h"

#include "model/builder.h"

#define IN_SCRATCH "cd \"$SCRATCH\" && "

struct asked_mapping {
    struct mapping numbers; /* its strings are left 0 */
    const char *path, *build_id, *symbols_path;
    enum frame_kind kind;
};

/* An empty perf recording. */
struct builder *asking_start(void);
/* Adds a sample of one frame. Samples are told apart by their times, which must rise. */
void asking_add(struct builder *builder, const struct asked_mapping *mapping, uint64_t address,
                int64_t time_ns);

struct answers {
    /* A line for each sample: "NAME FILE:LINE < CALLER ...", with the last part of each file's path
     * and "?" for no name. */
    const char *stacks;
    const char *warnings;
};

/* Frees the builder. `folder` is for --symbols, in the scratch folder, or NULL. */
struct answers asking_finish(struct builder *builder, const char *folder);
struct answers ask_one(const struct asked_mapping *mapping, uint64_t address, const char *folder);

/* From nm and readelf, of a file in the scratch folder. */
uint64_t address_by_nm(const char *file, const char *symbol);
const char *build_id_by_readelf(const char *file);
/* The whole file, mapped at its own addresses from a base that a loader might choose. */
struct asked_mapping mapping_of_whole(const char *file);
