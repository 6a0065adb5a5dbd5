/* Subcommands, and the parsing of a command line by their tables of options. */
#pragma once

#include "cli/option.h"

#include <stdio.h>

enum exit_status { EXIT_DONE = 0, EXIT_GATE_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* src/cli/subcommands/NAME.c defines `subcommand_NAME`, and the build lists it. */
struct subcommand {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    const struct option *options;       /* besides the query's and the common ones */
    const char *const *unused_settings; /* the query's, up to a NULL, that it refuses; or NULL */
    bool yields_to_path; /* it is newer than the first release, so alone it may mean a file */
    enum basis basis;    /* that its figures rest on */
    /* For EXIT_BAD_INPUT it sets the error, which the caller prints. */
    enum exit_status (*run)(struct arguments *arguments, struct error *error);
};

/* Ends with NULL. */
extern const struct subcommand *const all_subcommands[];
/* What runs when none is named. */
extern const struct subcommand subcommand_view;
/* NULL if there is none of this name. */
const struct subcommand *subcommand_find(const char *name);

bool subcommand_takes(const struct subcommand *subcommand, const char *option_name);

/* The options of every subcommand, apart from query_settings. */
extern const struct option common_options[];

/* The option that it is given has its choices as its argument. */
typedef void option_printer(FILE *out, const struct option *option);
void options_visit(const struct option *options, option_printer *print, FILE *out);
/* Visits query_settings, as options. */
void options_visit_query(option_printer *print, FILE *out);

/* Whether a word is one of our options that takes the next word as its value. */
bool option_word_awaits_value(const char *word);

/* The subcommand is the first operand, if that names one and comes before any "--". */
bool arguments_parse(struct arguments *arguments, int count, char *const *words,
                     struct error *error);
void arguments_release(struct arguments *arguments);

/* Makes them another subcommand's: options that it has too are taken again, by its table. */
bool arguments_hand_over(struct arguments *arguments, const struct subcommand *subcommand,
                         struct error *error);
