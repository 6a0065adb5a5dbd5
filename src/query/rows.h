/* A row is what a frame is called at the query's granularity, and frames of one name are one row.
 * The sides of a comparison share their rows, which is what lines them up. */
#pragma once

#include "base/regex.h"
#include "names/origin/origin.h"
#include "names/short_names.h"
#include "query/query.h"

enum row_role {
    ROW_FRAME,
    ROW_ROOT,  /* "all" */
    ROW_GROUP, /* "key=value" */
    ROW_MARK,  /* "[no stack]", "[truncated]" */
};

/* Rows that are always there. Where a frame is expected, ROW_ALL means none. */
enum { ROW_ALL, ROW_NO_STACK, ROW_TRUNCATED };

/* Its texts are terminated, and live as long as the analysis. Those but the name describe the first
 * frame seen of it. */
struct row {
    struct span name;
    struct span function; /* for a group, the key */
    struct span identity; /* the function, with what tells it from its namesakes */
    struct span file, binary;
    int32_t line;
    enum frame_kind kind;
    enum origin origin; /* of several functions, the nearest to the user's own */
    enum row_role role;
    bool is_absent; /* a group of the samples that lack the key */
};

/* What some frames of a row are called as recorded. Users may still ask for it by that. */
struct recorded_name {
    uint32_t row;
    struct span name;
};

struct rows {
    struct intern_table keys, texts;
    VECTOR(struct row) all;
    VECTOR(struct recorded_name) recorded_names;
    struct buffer key; /* scratch */
};

void rows_init(struct rows *rows);
/* Rows that start as those, and can be added to. They must not outlive them. */
struct rows rows_fork(const struct rows *rows);
void rows_release(struct rows *rows);

/* Makes room for so many rows of frames in all. */
void rows_expect(struct rows *rows, size_t count);
/* The row of that name, which is described like `model` if it is new. Only the name is copied. */
uint32_t rows_add(struct rows *rows, struct span name, struct row model);
/* `value` is NULL for the samples that lack the key. */
uint32_t rows_add_group(struct rows *rows, struct span key, const struct span *value);
/* A terminated copy that lives as long as the rows. */
struct span rows_keep_text(struct rows *rows, struct span text);
void rows_add_recorded_name(struct rows *rows, uint32_t row, struct span name);

/* INTERN_NONE if there is none. */
uint32_t rows_find(const struct rows *rows, enum row_role role, struct span name);
/* Adds the rows whose frames were recorded under that name. */
void rows_find_recorded(const struct rows *rows, struct span name, id_vector *found);
/* Whether each row's name or a recorded one matches, for the caller to free. */
bool *rows_match(const struct rows *rows, struct regex *regex);

/* Each row's place in the order of their names, for the caller to free. */
uint32_t *rows_rank(const struct rows *rows);

/* A number that the rows of one package share, to choose their colour by. */
uint64_t row_family(const struct row *row);

/* Indexed by row, for those of frames. `earlier` may be NULL. */
const struct short_names *rows_shorten(const struct rows *rows, const struct short_names *earlier);

static inline const struct row *rows_get(const struct rows *rows, uint32_t row) {
    return &rows->all.items[row];
}

static inline uint32_t rows_count(const struct rows *rows) {
    return (uint32_t)rows->all.count;
}
