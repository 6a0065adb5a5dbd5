/* Several profiles as one: added up, or as a series in time. */
#pragma once

#include "model/history/history.h"
#include "workspace/load.h"

enum combination {
    COMBINE_AS_FITS, /* named files are added, and a folder is a series */
    COMBINE_MERGE,
    COMBINE_SERIES,
};

/* Start with {.sum = builder_new(), .is_series, .options, .monitor, .error}, and free `sum`. */
struct collection {
    struct builder *sum;
    bool is_series;
    bool has_one_source; /* so that warnings need not say which */
    const struct load_options *options;
    struct load_monitor *monitor;
    struct error *error;
    struct history *history; /* if not NULL, it takes each file that is offered out of the sum */
    size_t added;
    size_t misfits;       /* profiles that could not be added to the sum */
    int64_t last_time_ns; /* of the snapshot last added */
};

/* Empties the sum. */
void collection_clear(struct collection *collection);

bool collection_add_profile(struct collection *collection, const struct profile *profile);
/* A file of a folder: if it cannot be added it is skipped, with a warning, unless options are
 * strict. */
bool collection_offer_file(struct collection *collection, const char *path);
/* The same for many. Into an empty collection, a stray first file does not keep out the rest. */
bool collection_offer_files(struct collection *collection, const string_vector *paths);

/* Inputs as the command line names them, folders too. NULL on failure. */
struct builder *collection_load(char *const *inputs, size_t count, enum combination combination,
                                const struct load_options *options, struct load_monitor *monitor,
                                struct error *error);

bool collection_is_folder(const char *input);
/* Appends the paths of a folder's regular files, in natural order, hidden ones aside. */
bool collection_list_folder(const char *folder, string_vector *paths, struct error *error);
char *collection_path(const char *folder, const char *name);
