/* A function's source lines, with what each costs and calls. listing_fill.h makes these.
 * A listing borrows from its analysis and from the files it was given, so release it first. */
#pragma once

#include "query/analysis.h"

/* A source file as it was found on this machine, or the story of not finding it. */
struct source_file {
    char *path; /* NULL if it was not found */
    struct buffer text;
    VECTOR(struct span) lines; /* without their endings; line 1 is first */
    string_vector places;      /* where it was looked for, in words */
};

struct line_callee {
    uint32_t row;
    bool is_inlined;
    int64_t total[SIDE_COUNT];
};

/* A line counts once per stack, however often it recurs, and so does each of its callees. */
struct listing_line {
    int32_t number;   /* 0 for cost that has no line */
    struct span text; /* raw bytes; `data` is NULL where there is no text */
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
    VECTOR(struct line_callee) callees; /* the largest first */
};

/* A run of lines in one file. Most functions have one part. Overloads, code included from another
 * file and sides of a comparison whose files differ give more. */
struct listing_part {
    struct span recorded_path;      /* empty if the profile has none */
    const struct source_file *file; /* NULL if the profile names no file */
    int32_t start_line;             /* 0 if unknown */
    bool has_side[SIDE_COUNT];
    int32_t shift[SIDE_COUNT]; /* added to a side's recorded lines, if the function moved */
    char *caution;             /* why the text may not fit the costs; else NULL */
    int64_t peak;              /* the largest total of a line, on either side */
    /* In order. With text, all of the function; without, the lines that have a cost. */
    VECTOR(struct listing_line) lines;
};

struct listing {
    uint32_t row;
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
    VECTOR(struct listing_part) parts; /* the hottest first; none if the row has no samples */
};

void listing_part_release(struct listing_part *part);
void listing_release(struct listing *listing);

/* The index of the line with the largest total on either side. */
size_t listing_hottest_line(const struct listing_part *part);
/* From 0 to 1: a line's total on one side, against the hottest line of the listing. */
double listing_heat(const struct listing *listing, const struct listing_line *line, enum side side);

/* Appends a line's text with tabs expanded and a very long line cut. It is not yet safe to print.
 */
void listing_add_text(const struct listing_line *line, struct buffer *out);
