/* Loads one input, named as on the command line, into a finished profile. */
#pragma once

#include "formats/registry.h"
#include "workspace/option_uses.h"

struct load_options {
    struct read_options read;
    const char *unit;   /* what the weights are, or NULL */
    const char *period; /* what one sample is worth, or NULL */

    struct option_uses *uses; /* takes what each input made of the options; may be NULL */

    bool no_symbolize;
    bool keeps_sidecars; /* even so, names that a profiler wrote beside its profile are used */
    string_vector binaries;
    bool shows_code; /* so the binaries have a use even if every frame has a name */

    /* For inputs on a server. */
    string_vector headers;
    const char *ca_file;
    const char *timeout;
    const char *since, *until; /* the query's, for a server that can filter by them */
};

/* For checks: binaries that happen to be on this machine must not change a result. */
static inline void load_use_only_given_binaries(struct load_options *options) {
    if (!options->no_symbolize && !options->binaries.count && !options->read.symbol_folders.count)
        options->no_symbolize = options->keeps_sidecars = true;
}

enum { OPENER_HEAD_BYTES = 8 };

/* An input that is not simply a stream of bytes from a file. src/workspace/NAME/open.c defines
 * `opener_NAME`, and the build lists it. */
struct opener {
    bool (*claims)(const char *input);
    /* Of a local one: false if it claims no regular file that starts with these few bytes. */
    bool (*may_claim)(struct span head);
    /* NULL on failure; the error does not name the input. It may set the profile's name. */
    struct builder *(*open)(const char *input, const struct load_options *options,
                            struct load_monitor *monitor, struct error *error);
    const char *format; /* that it always reads; NULL if --input-format decides */
    bool is_local;      /* it reads files, as a plain input does */
    /* The options' since and until were applied at the source. */
    bool filters_by_time;
};

/* Ends with NULL. */
extern const struct opener *const all_openers[];

/* Whether the input is on a server. */
bool load_is_remote(const char *input);
/* NULL for a plain file or pipe. */
const struct opener *load_find_opener(const char *input);

/* What to call an input on screen and in errors: never with its credentials. The caller frees it.
 */
char *load_input_name(const char *input);

/* Applies --unit and --period. An input keeps a unit of its own, with a warning. */
bool load_declare_weights(struct builder *builder, const struct load_options *options,
                          struct error *error);

/* Reads a file or pipe by its content. NULL on failure; the error does not name the input. */
struct builder *load_stream(const char *input, const struct load_options *options,
                            struct load_monitor *monitor, struct error *error);

/* Names what addresses it can, unless the options say not to. It takes over the builder, and
 * returns it or its replacement; NULL on failure. */
struct builder *load_names(struct builder *builder, const char *input,
                           const struct load_options *options, struct error *error);

/* NULL on failure; the error names the input. */
struct builder *load_input(const char *input, const struct load_options *options,
                           struct load_monitor *monitor, struct error *error);
