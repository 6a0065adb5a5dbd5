/* A recording is chunks end to end. Each stands alone: a header, then events, among which are the
 * metadata and the constant pools that the others refer to. */
#pragma once

#include "formats/jfr/values.h"

#define JFR_MAGIC SPAN("FLR\0")
enum { JFR_HEADER_BYTES = 68 };

struct jfr_header {
    uint64_t size, metadata_offset;
    int64_t start_ns, duration_ns;
    int64_t start_ticks, ticks_per_second;
};

/* `bytes` is what there is of the header. */
bool jfr_header_parse(struct span bytes, struct jfr_header *header, struct error *error);

struct jfr_chunk {
    struct jfr_header header;
    const uint8_t *start;
    uint64_t offset; /* in the file */
    struct jfr_values values;
};

/* Given its header, start and offset, reads the metadata and pools and checks that the events fill
 * the chunk. After a failure too, release `values`. */
bool jfr_chunk_open(struct jfr_chunk *chunk, struct error *error);

enum { JFR_METADATA_EVENT, JFR_CHECKPOINT_EVENT, JFR_FIRST_DECLARED_EVENT };

struct jfr_event {
    uint64_t type_id;
    uint64_t offset;        /* in the file */
    struct jfr_cursor body; /* after the size and type */
};

/* For a loop over an open chunk that starts with a zeroed event. */
bool jfr_next_event(const struct jfr_chunk *chunk, struct jfr_event *event);

/* Each saturates. */
int64_t jfr_time_ns(const struct jfr_chunk *chunk, int64_t ticks);
int64_t jfr_span_ns(const struct jfr_chunk *chunk, struct jfr_value span);
