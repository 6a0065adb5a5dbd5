/* One pprof Profile message as it is read. Its fields come in any order, so references stay as the
 * file has them until pprof_resolve. Meanwhile the builder holds keys:
 * a node's frame is a location key, and a sample's labels index `raw_labels`. */
#pragma once

#include "base/path_table.h"
#include "formats/common/wire.h"
#include "formats/reader.h"

enum pprof_field {
    PPROF_SAMPLE_TYPE = 1,
    PPROF_SAMPLE,
    PPROF_MAPPING,
    PPROF_LOCATION,
    PPROF_FUNCTION,
    PPROF_STRING,
    PPROF_DROP_FRAMES,
    PPROF_KEEP_FRAMES,
    PPROF_TIME,
    PPROF_DURATION,
    PPROF_PERIOD_TYPE,
    PPROF_PERIOD,
    PPROF_COMMENT,
    PPROF_DEFAULT_TYPE,
    PPROF_DOC_URL,
    PPROF_FIELD_END,
};

enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_UNIT, LABEL_FIELD_END };

/* The label in which a saved profile keeps each sample's time. */
#define PPROF_TIME_LABEL "timestamp"
/* The format has no place for a type's timing, so it is a comment: one of these, then its name. */
#define PPROF_LENGTH_COMMENT "profview: samples last for their value of "
#define PPROF_CALLS_COMMENT "profview: calls begin where samples have "
/* So are two flags of the profile's metadata. */
#define PPROF_ESTIMATED_COMMENT "profview: the stacks are estimated from calls"
#define PPROF_BORROWED_COMMENT "profview: a function without a start line may have an inlined file"

/* In all of these, a uint32_t that names text is an index into the file's string table. */
struct pprof_value_type {
    uint32_t type, unit;
};

struct pprof_mapping {
    uint64_t id;
    struct mapping mapping;
};

struct pprof_function {
    uint64_t id;
    uint32_t name, system_name, file;
    int32_t start_line;
};

struct pprof_line {
    uint64_t function_id;
    int32_t line, column;
};

struct pprof_location {
    uint64_t id, mapping_id, address;
    size_t first_line, line_count;
};

enum { PPROF_BATCH = 128 };

/* Samples wait here so that their stacks can be looked up together. */
struct pprof_batch {
    size_t count;
    struct buffer paths;  /* each sample's location ids with their bytes reversed: root first */
    struct buffer labels; /* each sample's raw label set */
    size_t path_ends[PPROF_BATCH], label_ends[PPROF_BATCH];
    uint64_t offsets[PPROF_BATCH];
    VECTOR(int64_t) values;
    struct buffer joined_ids, joined_labels;
};

struct pprof_message {
    struct reader *reader;
    struct builder *builder;
    uint64_t offset; /* of the field being read */

    id_vector strings; /* the profile's id for each */
    uint64_t largest_string_index, largest_string_offset;
    VECTOR(struct pprof_value_type) types;
    VECTOR(struct pprof_mapping) mappings;
    VECTOR(struct pprof_function) functions;
    VECTOR(struct pprof_location) locations;
    VECTOR(struct pprof_line) lines;
    id_vector comments;
    struct pprof_value_type period_type;
    uint32_t drop_frames, keep_frames, default_type;

    bool has_samples;
    uint64_t first_sample_offset;
    bool has_bad_location_id;
    struct pprof_batch batch;
    struct path_table paths;
    struct intern_table raw_labels;
    struct path_table raw_label_ids; /* finds them faster than interning */
    struct intern_table large_location_ids;
};

/* Notes a reference to the string table, to be checked once the table is whole. */
static inline uint32_t pprof_string_index(struct pprof_message *message, int64_t index) {
    if ((uint64_t)index > message->largest_string_index) {
        message->largest_string_index = (uint64_t)index;
        message->largest_string_offset = message->offset;
    }
    return (uint32_t)index;
}

/* tables.c: every field but a sample. */
bool pprof_field_has_right_type(const struct wire_field *field);
bool pprof_take_table_field(struct pprof_message *message, const struct wire_field *field);

/* samples.c */
bool pprof_take_sample(struct pprof_message *message, struct span bytes);
bool pprof_flush_samples(struct pprof_message *message);
/* A dense stand-in for a location id. Small ids stand for themselves. */
enum { PPROF_SMALL_IDS = 1 << 22 };
uint32_t pprof_location_key(struct pprof_message *message, uint64_t id);

/* labels.c: a raw label set is the label fields of one sample, as they stand in the file. */
bool pprof_check_labels(struct pprof_message *message, struct span raw_set);
void pprof_resolve_labels(struct pprof_message *message);

/* resolve.c */
bool pprof_resolve(struct pprof_message *message);
