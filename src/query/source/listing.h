/* A function's source lines, with what each costs and calls. listing_fill.h makes these.
 * A listing borrows from its analysis and from the files it was given, so release it first. */
#pragma once

#include "query/analysis.h"

/* A source file as it was found on this machine, or the story of not finding it. */
struct source_file {
    char *path;       /* NULL if it was not found */
    char *short_path; /* from the root of its source, and so the same on any machine */
    bool is_of_side;  /* found in a folder that was given for one side */
    int64_t changed_ns;
    struct buffer text;
    uint8_t *syntax;           /* of each byte of the text, as syntax.h finds it; may be NULL */
    VECTOR(struct span) lines; /* without their endings; line 1 is first */
    string_vector places;      /* where it was looked for, in words */
};

struct line_callee {
    uint32_t row;
    bool is_inlined;
    int64_t total[SIDE_COUNT];
};

/* What became of a line between the sides, as far as is known. */
enum line_edit { EDIT_NONE, EDIT_ADDED, EDIT_REWRITTEN, EDIT_REMOVED };

/* A line counts once per stack, however often it recurs, and so does each of its callees. */
struct listing_line {
    int32_t
        number; /* in the part's file; 0 if no line was recorded, or only the other side has it */
    int32_t numbers[SIDE_COUNT]; /* as each side recorded it; 0 where it is not */
    enum line_edit edit;
    struct span text;      /* raw bytes; `data` is NULL where there is no text */
    const uint8_t *syntax; /* of each of them; may be NULL */
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
    VECTOR(struct line_callee) callees; /* the largest first */
};
typedef VECTOR(struct listing_line) listing_lines;

/* A run of lines in one file. Most functions have one part. Overloads and code included from
 * another file give more. */
struct listing_part {
    struct span recorded_path;      /* empty if the profile has none */
    const struct source_file *file; /* NULL if the profile names no file */
    int32_t start_line;             /* 0 if unknown */
    uint32_t function;              /* 0 if its lines are of several */
    struct span name;               /* as this side has it; empty if they are of several */
    bool is_own;
    bool has_side[SIDE_COUNT];
    enum side shown;   /* whose file and numbers these are */
    bool is_text_true; /* there is text, and nothing shows that it is not that side's */
    bool is_newer;     /* the file was written after the recording */
    bool is_guessed;   /* lines within it shifted, and only their costs say which is which */
    char *misfit;      /* a sentence on how a file does not fit its side; else NULL */
    char *caution;     /* what else to know in reading it; else NULL */
    int64_t peak;      /* the largest total of a line, on either side */
    /* In order. With text, all of the function; without, the lines that have a cost. */
    listing_lines lines;
};

struct listing {
    uint32_t row;
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
    VECTOR(struct listing_part) parts; /* the hottest first; none if the row has no samples */
};

static inline enum side other_side(enum side side) {
    return side == SIDE_BASE ? SIDE_NEW : SIDE_BASE;
}

static inline bool listing_has_text(const struct listing_part *part) {
    return part->file && part->file->path;
}

/* A line with no cost; it has no text either if the file lacks that number. */
struct listing_line source_file_line(const struct source_file *file, int32_t number);
/* Gives a line the text that the file has at `number`. */
void listing_set_text(struct listing_line *line, const struct source_file *file, int32_t number);

/* False for a path that depends on where things were on some machine. */
bool source_path_is_portable(struct span path);

/* Leaves one line per number, in order, and none that costs nothing. */
void listing_tidy_lines(struct listing_part *part);
void listing_sort_lines(struct listing_part *part);
/* What a line spends in a callee, inlined or not. */
int64_t listing_call_total(const struct listing_line *line, uint32_t row, enum side side);
/* The line's number, or the other side's for a line that only it has; 0 if none was recorded. */
int32_t listing_shown_number(const struct listing_line *line);
/* '+' for a line that was added, '-' for one removed, '!' for one edited, or else ' '. */
char listing_edit_mark(const struct listing_line *line);

void listing_part_release(struct listing_part *part);
void listing_release(struct listing *listing);

/* The index of the line with the largest total on either side. */
size_t listing_hottest_line(const struct listing_part *part);
/* From 0 to 1: a line's total on one side, against the hottest line of the listing. */
double listing_heat(const struct listing *listing, const struct listing_line *line, enum side side);

enum { TAB_COLS = 4, LONGEST_SHOWN_BYTES = 400 };

/* Appends a line's text with tabs expanded and a very long line cut. It is not yet safe to print.
 */
void listing_add_text(const struct listing_line *line, struct buffer *out);
/* The same, and the syntax of each byte that it appends. */
void listing_add_classified(const struct listing_line *line, struct buffer *out,
                            struct buffer *classes);
