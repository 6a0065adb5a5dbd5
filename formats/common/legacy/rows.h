/* The text profiles of Go and gperftools: rows of "numbers @ addresses", which Go follows with
 * comments that hold labels and named frames, and then perhaps a memory map. */
#pragma once

#include "formats/reader.h"

enum { ROW_MOST_VALUES = 4 };

struct row_values {
    int64_t values[ROW_MOST_VALUES]; /* by sample type */
    int64_t object_bytes;            /* for the label "bytes"; 0 for none */
};

enum row_status {
    ROW_READ,
    ROW_UNKNOWN, /* the line is skipped */
    ROW_FAILED,  /* with the reader's error set */
};

/* What came with the rows, and after them. */
struct row_ending {
    bool has_names;
    bool has_statistics; /* Go's runtime.MemStats */
    bool has_map;
};

struct row_syntax {
    /* Reads what stands before the '@'. */
    enum row_status (*parse)(void *context, struct span numbers, struct row_values *row);
    /* If set, is offered each line without an '@'. */
    enum row_status (*parse_setting)(void *context, struct span line);
    void *context;
    /* If set, is called after the last row, to look for signs of a cut. */
    bool (*check_end)(void *context, const struct row_ending *ending);
};

/* Reads the rest of the input. The sample types must be there already. */
bool rows_read(struct reader *reader, const struct row_syntax *syntax);

/* Appends a frame for each return address in "0x1 0x2", moved back into its call. False if there is
 * anything else. */
bool rows_take_addresses(struct builder *builder, struct span text, id_vector *frames);

/* Takes a number, and any blanks before it. It fails, naming the field, if the number is negative
 * or too large. */
enum row_status rows_take_number(struct span *rest, const char *field, int64_t *value,
                                 struct error *error);
