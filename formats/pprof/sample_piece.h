/* Decodes a piece of a pprof's samples and plans their stacks. That changes nothing shared, so
 * pieces are decoded on every core. Location ids are not even decoded unless the stack is new. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "formats/pprof/stacks.h"

enum { PPROF_PIECE_SAMPLES = 512 };

/* A sample that waits in the input's window. */
struct pprof_sample {
    struct span bytes;
    uint64_t offset;
};

/* A raw label set is this, and then the label fields of one sample as they stand in the file. A
 * time in a label would make every set distinct, and which label is the time is known only once the
 * strings are. So the last large number is lifted out of the set, and zeroes are left there. */
struct pprof_set_head {
    uint32_t lifted_at; /* where in the fields; 0 if nowhere */
};

/* What all pieces read, and none changes. */
struct pprof_sample_tables {
    const struct pprof_stacks *stacks;
    const struct key_table *raw_label_ids;
    size_t value_count;
};

struct pprof_piece {
    struct path_plan plan;
    VECTOR(int64_t) values;
    struct buffer path_bytes, set_bytes;

    /* Decoding sets the rest. */
    size_t count;       /* of samples before the first bad one */
    struct error fault; /* of that */
    struct span raw_sets[PPROF_PIECE_SAMPLES];
    uint32_t set_ids[PPROF_PIECE_SAMPLES];  /* KEY_TABLE_NEW if it was not known */
    int64_t lifted[PPROF_PIECE_SAMPLES];    /* NO_TIME for none */
    struct span paths[PPROF_PIECE_SAMPLES]; /* location ids with their bytes reversed: root first */
};

struct pprof_piece *pprof_piece_new(void);
void pprof_piece_decode(struct pprof_piece *piece, const struct pprof_sample *samples, size_t count,
                        const struct pprof_sample_tables *tables);
void pprof_piece_free(struct pprof_piece *piece);

/* False, with an error, if the sample is corrupt. */
bool pprof_count_values(struct span sample, size_t *count, struct error *error);
