/* The command line as tables: parsing, --help, the man page and completions all read these. */
#pragma once

#include "query/query.h"

#include <stdio.h>

enum exit_status { EXIT_DONE = 0, EXIT_GATE_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* Tables of these end with a NULL name. */
struct option {
    const char *name;
    char letter;          /* 0 if it has no short form */
    const char *argument; /* NULL for a switch; choices are written "a|b" */
    const char *help;
};

struct given_option {
    const char *name;
    const char *value; /* "" for a switch */
};

/* Borrows from argv. */
struct arguments {
    const struct subcommand *subcommand;
    VECTOR(struct given_option) options;
    VECTOR(const char *) operands;
    struct query query;
};

/* src/cli/subcommands/NAME.c defines `subcommand_NAME`, and the build lists it. */
struct subcommand {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    const struct option *options; /* besides the query's and the common ones */
    /* For EXIT_BAD_INPUT it sets the error, which the caller prints. */
    enum exit_status (*run)(struct arguments *arguments, struct error *error);
};

/* Ends with NULL. */
extern const struct subcommand *const all_subcommands[];
/* What runs when none is named. */
extern const struct subcommand subcommand_view;
/* NULL if there is none of this name. */
const struct subcommand *subcommand_find(const char *name);

/* The options of every subcommand, apart from query_settings. */
extern const struct option common_options[];

typedef void option_printer(FILE *out, const struct option *option);
void options_visit(const struct option *options, option_printer *print, FILE *out);
/* Visits query_settings, as options. */
void options_visit_query(option_printer *print, FILE *out);

/* The subcommand is the first operand, if that names one and comes before any "--". */
bool arguments_parse(struct arguments *arguments, int count, char *const *words,
                     struct error *error);
void arguments_release(struct arguments *arguments);

/* The last value given, or NULL. */
const char *arguments_value(const struct arguments *arguments, const char *name);
bool arguments_has(const struct arguments *arguments, const char *name);
/* Appends a copy of every value given. */
void arguments_values(const struct arguments *arguments, const char *name, string_vector *values);

/* These leave the result alone if the option was not given. */
/* `choices` ends with NULL. */
bool arguments_choice(const struct arguments *arguments, const char *name,
                      const char *const *choices, unsigned *index, struct error *error);
bool arguments_count(const struct arguments *arguments, const char *name, size_t *count,
                     struct error *error);
/* Not negative; a % sign may follow. */
bool arguments_percent(const struct arguments *arguments, const char *name, double *percent,
                       struct error *error);
