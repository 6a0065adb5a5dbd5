/* A row is what a frame is called at the query's granularity, and frames of one name are one row.
 * The sides of a comparison share their rows, which is what lines them up. */
#pragma once

#include "names/library_code.h"
#include "names/names.h"
#include "query/query.h"

enum row_role {
    ROW_FRAME,
    ROW_ROOT,  /* "all" */
    ROW_GROUP, /* "key=value" */
    ROW_MARK,  /* "[no stack]", "[truncated]" */
};

/* Rows that are always there. Where a frame is expected, ROW_ALL means none. */
enum { ROW_ALL, ROW_NO_STACK, ROW_TRUNCATED };

/* Its texts are terminated, and live as long as the rows. Those but the name describe the first
 * frame seen of it. */
struct row {
    struct span name;
    struct span function, file, binary; /* for a group, `function` is the key */
    int32_t line;
    enum frame_kind kind;
    enum row_role role;
    bool is_absent; /* a group of the samples that lack the key */
};

struct rows {
    struct intern_table keys, texts;
    VECTOR(struct row) all;
};

void rows_init(struct rows *rows);
void rows_release(struct rows *rows);

/* The row of each frame of the profile, for the caller to free. */
uint32_t *rows_add_frames(struct rows *rows, struct names *names, enum granularity granularity);
/* The row of that name, which is described like `model` if it is new. */
uint32_t rows_add_like(struct rows *rows, uint32_t model, struct span name);
/* `value` is NULL for the samples that lack the key. */
uint32_t rows_add_group(struct rows *rows, struct span key, const struct span *value);

/* INTERN_NONE if there is none. */
uint32_t rows_find(const struct rows *rows, enum row_role role, struct span name);

static inline const struct row *rows_get(const struct rows *rows, uint32_t row) {
    return &rows->all.items[row];
}

static inline bool row_is_library_code(const struct row *row) {
    return is_library_code(row->function, row->file, row->binary, row->kind);
}

static inline uint32_t rows_count(const struct rows *rows) {
    return (uint32_t)rows->all.count;
}
