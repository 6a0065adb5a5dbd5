/* The header of a perf.data file, and the sections that it points to on either side of the records.
 */
#pragma once

#include "formats/io/input.h"
#include "formats/perf_data/preamble.h"

enum { PERF_PIPE_HEADER_BYTES = 16 };

struct perf_file_header {
    uint64_t data_offset;
    uint64_t data_end;   /* UINT64_MAX if perf never came to write it */
    bool lacks_features; /* some are missing or damaged */
};

/* Fills the preamble too. The input must have random access, and stays where it is. */
bool perf_file_header_read(const struct input *input, bool is_swapped,
                           struct perf_preamble *preamble, struct perf_file_header *header,
                           struct error *error);
