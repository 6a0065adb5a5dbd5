/* Finds the tree node for a path without looking at each of its steps.
 *
 * A path is bytes, root first, in any syntax. Every known prefix is filed under a 96-bit
 * fingerprint, so a lookup hashes the bytes once and steps back from the leaf to the longest
 * known prefix; only the new steps are parsed. A zeroed table is empty. One table serves one
 * syntax. */
#pragma once

#include "base/span.h"
#include "base/vector.h"

struct fingerprint {
    uint64_t low, high;
};

struct path_syntax {
    /* Where the last step of a non-empty path starts. Less than its length. */
    size_t (*last_step)(struct span path);
    /* The node for `step` below `parent`. The root is node 0. */
    uint32_t (*extend)(void *context, uint32_t parent, struct span step);
    /* If set, sees steps before they are extended, and may start fetching what they will need. */
    void (*foresee)(void *context, const struct span *steps, size_t count);
};

struct path_prefix {
    struct fingerprint fingerprint;
    size_t length;
};

/* A lookup in progress. */
struct path_lookup {
    struct span path;
    VECTOR(struct fingerprint) chunks;   /* of the first 0, 1, 2... whole chunks */
    VECTOR(struct path_prefix) prefixes; /* longest first */
    size_t absent;                       /* so many of them were not in the table */
};

enum { PATH_LOOKUPS_AHEAD = 8 };

struct path_table {
    uint32_t *slots;
    unsigned slot_bits;
    struct path_entry *entries;
    uint32_t used, capacity;
    struct path_lookup lookups[PATH_LOOKUPS_AHEAD];
    id_vector new_entries;         /* that have no nodes yet, parents first */
    VECTOR(struct span) new_steps; /* the last step of each */
};

/* Fills `nodes`. Paths given together overlap their cache misses. */
void path_table_resolve(struct path_table *table, const struct path_syntax *syntax, void *context,
                        const struct span *paths, size_t count, uint32_t *nodes);

/* For a table used as an exact map from pairs instead. The value of a new pair is
 * PATH_TABLE_NEW, and the caller must replace it. */
#define PATH_TABLE_NEW UINT32_MAX
uint32_t *path_table_pair(struct path_table *table, uint32_t first, uint32_t second);

/* The same from texts, by their fingerprints, which spares storing and comparing them. */
uint32_t *path_table_text(struct path_table *table, struct span text);

/* Starts fetching what looking these texts up will need. */
void path_table_foresee_texts(const struct path_table *table, const struct span *texts,
                              size_t count);

void path_table_release(struct path_table *table);
