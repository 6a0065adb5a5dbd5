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

struct row_syntax {
    /* Reads what stands before the '@'. */
    enum row_status (*parse)(void *context, struct span numbers, struct row_values *row);
    /* If set, is offered each line without an '@'. */
    enum row_status (*parse_setting)(void *context, struct span line);
    void *context;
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
