/* Where each culprit ends: the lines of it whose cost changed most. */
#pragma once

#include "query/compare/culprits.h"
#include "query/source/listing_fill.h"

enum { MOST_CULPRIT_LINES = 3 };

/* It owns its strings, and so outlives the files. */
struct changed_line {
    char *file;                  /* as recorded */
    char *short_path;            /* names no folder of any machine */
    char *text;                  /* without its indentation; NULL if there is none that fits */
    int32_t numbers[SIDE_COUNT]; /* 0 on a side that lacks the line */
    enum line_edit edit;
    struct change change;
    uint32_t callee; /* that has most of the change; ROW_ALL if none has */
};

struct culprit_lines {
    uint32_t row;                                  /* whose lines they are */
    struct changed_line items[MOST_CULPRIT_LINES]; /* the largest change first */
    size_t count;
    char *misfit;    /* a sentence, if the source does not fit the profile */
    bool is_guessed; /* the function was edited, and its lines are matched by their costs alone */
    bool is_newer;   /* the first line's file was written after the recording */
};

/* One for each culprit. */
typedef VECTOR(struct culprit_lines) culprit_lines_vector;

/* Reads files, and takes a pass over the stacks if any culprit has a file. */
culprit_lines_vector culprit_lines_find(const struct comparison *comparison,
                                        const culprit_vector *culprits,
                                        struct source_finder finder);
void culprit_lines_release(culprit_lines_vector *all);

/* The new side's, unless the line is gone. */
static inline int32_t changed_line_number(const struct changed_line *line) {
    return line->numbers[line->numbers[SIDE_NEW] ? SIDE_NEW : SIDE_BASE];
}
