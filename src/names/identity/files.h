/* The source files of a run set, and which of them are one file installed in different places. */
#pragma once

#include "base/buffer.h"
#include "names/identity/code_file.h"

/* Start with files_init. File 0 is none. */
struct files {
    struct intern_table recorded_paths, clean_paths;
    VECTOR(struct code_file) all;
};

void files_init(struct files *files);
uint32_t files_add(struct files *files, struct span path);
/* Sets `same_as` and `distinct`, once the files' inputs and functions are known. */
void files_settle(struct files *files, uint32_t input_count);
void files_release(struct files *files);

static inline const struct code_file *files_get(const struct files *files, uint32_t file) {
    return &files->all.items[file];
}

/* Its path in the last input that has it. */
static inline const struct code_file *files_latest(const struct files *files, uint32_t file) {
    return files_get(files, files_get(files, file)->same_as);
}
