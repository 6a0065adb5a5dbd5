/* One row of a table of options, and the ways in which its value becomes a field. Parsing, --help,
 * the man page and completions all read these tables. */
#pragma once

#include "cli/arguments.h"

typedef bool option_parser(const struct option *option, const char *text, void *field,
                           struct error *error);

/* Tables of these end with a NULL name. */
struct option { // NOLINT(clang-analyzer-optin.performance.Padding): in the order that rows read
    const char *name;
    char letter;          /* 0 if it has no short form */
    const char *argument; /* a placeholder in capitals, or NULL for a switch */
    const char *help;
    size_t offset; /* INTO sets these two */
    option_parser *parse;

    /* An enum's choices by value, up to a NULL; "" for a value that is not on offer. Help lists
     * them in place of the placeholder. */
    const char *const *names;
    const char *const *old_names; /* the same, still taken but no longer listed */
    /* Or choices from a table of the program's; NULL past the last. */
    const char *(*name_at)(size_t index);
    bool is_not_copied; /* into the viewer's command line: it is secret, or the viewer adds it */
};

option_parser parse_switch, parse_text, parse_texts, parse_folders, parse_binaries, parse_count,
    parse_seconds, parse_percent, parse_choice, parse_view, parse_size, parse_interval, parse_where,
    parse_where_not, parse_type, parse_times, parse_times_not;

#define ARGUMENT(field) (((struct arguments *)NULL)->field)
/* The field's type chooses the parser. A field that does not exist, or has another type, does not
 * compile. */
// clang-format off
#define INTO(field)                                                                                \
    .offset = offsetof(struct arguments, field),                                                   \
    .parse = _Generic(ARGUMENT(field),                                                             \
                      bool: parse_switch,                                                          \
                      const char *: parse_text,                                                    \
                      string_vector: parse_texts,                                                  \
                      size_t: parse_count,                                                         \
                      double: parse_percent,                                                       \
                      unsigned: parse_choice,                                                      \
                      const struct view *: parse_view)
#define INTO_AS(field, type, parser)                                                               \
    .offset = offsetof(struct arguments, field),                                                   \
    .parse = _Generic(ARGUMENT(field), __typeof__(type): (parser))
// clang-format on
#define INTO_FOLDERS(field) INTO_AS(field, string_vector, parse_folders)
#define INTO_SCOPE(side, parser) INTO_AS(request.sides[side].scope, struct query, parser)

/* Whether the path is an ELF file. */
bool option_check_binary(const char *path, struct error *error);

/* Appends what help shows as its argument: "a|b", or else the placeholder. */
void option_add_argument(const struct option *option, struct buffer *out);

/* For a field where zero could also have been asked for. */
#define ARGUMENT_IS_GIVEN(arguments, field)                                                        \
    arguments_has_field(arguments, offsetof(struct arguments, field))
bool arguments_has_field(const struct arguments *arguments, size_t offset);
