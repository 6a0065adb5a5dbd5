/* The tables that samples refer to by position, and what their rows mean. */
#pragma once

#include "formats/otlp/schema.h"
#include "formats/reader.h"

typedef VECTOR(struct label) label_vector;

/* Start with {.builder, .schema, .faults}. A reference to no row reads as an empty one, and is
 * remembered. */
struct otlp_tables {
    struct builder *builder;
    const struct otlp_schema *schema;
    struct faults *faults;
    message_vector rows[TABLE_COUNT];
    id_vector first_frame_plus_one; /* by location, into `frames` */
    id_vector frames;               /* for each, a count and then so many, root end first */
    id_vector node_plus_one;        /* by stack */
    const char *lacking_table;
    uint64_t lacking_row;
    struct buffer text;
    number_vector numbers;
};

/* Adds the rows that a message has in these fields. */
void otlp_tables_add(struct otlp_tables *tables, struct span message,
                     const uint8_t fields[static TABLE_COUNT]);
void otlp_tables_release(struct otlp_tables *tables);

struct span otlp_row(struct otlp_tables *tables, enum otlp_table table, uint64_t row);
/* The string of the profile that a field refers to. */
uint32_t otlp_string(struct otlp_tables *tables, struct span message, uint32_t field);

/* Appends the location's frames, root end first. */
void otlp_add_frames(struct otlp_tables *tables, uint64_t location, id_vector *frames);

/* `attribute` is a KeyValue, or a row of the table of attributes. */
void otlp_add_label(struct otlp_tables *tables, struct span attribute, label_vector *labels);
void otlp_add_link_labels(struct otlp_tables *tables, uint64_t link, label_vector *labels);
