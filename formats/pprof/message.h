/* One pprof Profile message as it is read. Its fields come in any order, so references stay as the
 * file has them until pprof_resolve. Meanwhile the builder holds keys:
 * a node's frame is a location key, a sample's labels index `raw_labels`, and its time is the
 * number that was lifted out of them. */
#pragma once

#include "base/system/next_pages.h"
#include "formats/pprof/fields.h"
#include "formats/pprof/sample_piece.h"
#include "formats/reader.h"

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

/* One function of a location, which will become a frame. */
struct pprof_site {
    uint64_t address, mapping_id, function_id;
    int32_t line, column;
    bool has_line; /* else it is the only one of its location, and has no function */
    bool is_inlined;
};

enum { PPROF_SITE_BLOCK = FRAME_CHUNK };

struct pprof_message {
    struct reader *reader;
    struct builder *builder;
    uint64_t offset; /* of the field being read */

    id_vector strings; /* the profile's id for each */
    uint64_t largest_string_index, largest_string_offset;
    VECTOR(struct pprof_value_type) types;
    VECTOR(struct pprof_mapping) mappings;
    VECTOR(struct pprof_function) functions;
    struct location_rows rows;
    /* By slot, from 1. The blocks never move, and each leaves its memory to the next frames. */
    VECTOR(struct pprof_site *) site_blocks;
    VECTOR(struct pprof_site) lines; /* of the location being read, innermost first */
    id_vector comments;
    struct pprof_value_type period_type;
    uint32_t drop_frames, keep_frames, default_type;

    bool has_samples;
    uint64_t first_sample_offset;
    VECTOR(struct pprof_sample) waiting;
    size_t round_samples; /* so many may wait */
    VECTOR(struct pprof_piece *) pieces;
    struct next_pages next_pages;
    struct pprof_stacks stacks;
    struct intern_table raw_labels;
    struct key_table raw_label_ids; /* finds them faster than interning */
};

/* Notes a reference to the string table, to be checked once the table is whole. */
static inline uint32_t pprof_string_index(struct pprof_message *message, int64_t index) {
    /* Samples are looked at late, and the first place is wanted however late. */
    if ((uint64_t)index > message->largest_string_index ||
        ((uint64_t)index == message->largest_string_index &&
         message->offset < message->largest_string_offset)) {
        message->largest_string_index = (uint64_t)index;
        message->largest_string_offset = message->offset;
    }
    return (uint32_t)index;
}

/* tables.c */
bool pprof_field_has_right_type(const struct wire_field *field);
bool pprof_take_table_field(struct pprof_message *message, const struct wire_field *field);

/* samples.c: a sample's bytes must last until the next flush. */
bool pprof_take_sample(struct pprof_message *message, struct span bytes);
bool pprof_flush_samples(struct pprof_message *message);
/* Frees what only taking samples needs. */
void pprof_forget_samples(struct pprof_message *message);

/* labels.c */
bool pprof_check_labels(struct pprof_message *message, struct span raw_set);
void pprof_resolve_labels(struct pprof_message *message);

/* locations.c */
bool pprof_resolve_samples(struct pprof_message *message);

/* resolve.c */
bool pprof_resolve(struct pprof_message *message);
