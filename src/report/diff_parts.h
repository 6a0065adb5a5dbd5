/* What the forms of the diff report share. */
#pragma once

#include "query/compare/verdict_text.h"
#include "query/source/culprit_lines.h"
#include "report/report.h"

struct diff_report {
    struct report report;
    const struct verdict *verdict;
    const struct comparison
        *comparison; /* of all groups; this and the culprits are the verdict's */
    enum cost order;
    culprit_vector culprits;
    culprit_lines_vector lines;
    string_vector warnings;                /* text and TSV leave these to the caller */
    const struct short_names *short_names; /* only while text is printed */
    bool has_gate;
    const char *gate_failure; /* NULL unless it failed */
};

/* `order` has the indexes of the group's rows. Its name is empty without grouping. */
typedef void diff_group_printer(const struct diff_report *diff, const struct comparison *group,
                                const uint32_t *order, struct span name, void *context);
void diff_each_group(const struct diff_report *diff, diff_group_printer *print, void *context);

/* Breaks at spaces, keeps the indentation, and clears the text. Prints nothing if it is empty. */
void diff_print_wrapped(FILE *out, struct buffer *text, size_t cols);

/* How many rows to show a person: those within noise only if there is no limit. */
size_t diff_shown_rows(const struct diff_report *diff, const struct comparison *group);
/* Appends "12 more, 9 of them within noise", or nothing if all are shown. */
void diff_add_omitted(const struct comparison *group, size_t shown, struct buffer *out);

enum { DIFF_CELLS = 4 * COST_COUNT };
/* Base, new, change and ratio, of self and then of total. */
void diff_fill_cells(const struct comparison *comparison, const struct changed_row *row,
                     struct short_text cells[DIFF_CELLS]);

/* Appends the totals that a verdict is about, as below, and what it makes of a difference. */
void diff_add_totals(const struct verdict *verdict, struct buffer *out);
/* Appends "cpu grew from 6.56s to 14.1s (+7.53s, 2.15x)." */
void diff_add_headline(const struct comparison *comparison, struct buffer *out);
/* Appends the scale, and how many functions changed by more than noise. */
void diff_add_method(const struct comparison *comparison, struct buffer *out);
/* Appends "before.pprof, 656 samples over 6.75s". */
void diff_add_side(const struct analysis *analysis, enum side side, struct buffer *out);
/* Appends "+5.90s in what it calls (130ms to 6.03s, 46.4x), 78.4% of the change". */
void diff_add_culprit(const struct comparison *comparison, const struct culprit *culprit,
                      struct buffer *out);

/* In the profile's unit, that unit per second, or as a fraction. */
double diff_scaled_amount(const struct comparison *comparison, const struct change *change);
/* The members "base" and "new", with the suffix: the mean run's values, in the profile's unit. */
void diff_write_sides(struct json_writer *json, const struct comparison *comparison,
                      const char *suffix, const struct change *change);
