/* Saves an analysis to a file, whole or not at all. */
#pragma once

#include "formats/writer.h"

struct save_request {
    const char *path;   /* "-" for standard output */
    const char *format; /* NULL to go by the path's extension */
    bool overwrite;
    bool is_inverted;
    enum scale scale;
    const struct graph_limits *limits; /* NULL for the usual */
};

/* NULL, with an error, if the request names no format. */
const struct writer *save_find_writer(const struct save_request *request, struct error *error);
/* Fails as saving would, without doing the work. */
bool save_check(const struct save_request *request, struct error *error);
bool save_analysis(const struct analysis *analysis, const struct save_request *request,
                   struct error *error);
