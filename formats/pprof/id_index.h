/* Finds the entries of one of a pprof's tables by the file's ids. */
#pragma once

#include "model/builder.h"

/* Start with {.entry_name}. */
struct id_index {
    const char *entry_name;
    size_t in_order; /* so many at its start are numbered 1, 2, 3..., as nearly all tables are */
    struct intern_table ids; /* of the others */
    id_vector positions;
    size_t unnumbered, repeated, dangling;
};

/* Producers that leave ids out mean an entry's position. Of two with one id, the first stands, and
 * this is false for the second. */
bool id_index_add(struct id_index *index, uint64_t id, size_t position);

/* INTERN_NONE if there is no such entry. */
static inline uint32_t id_index_position(const struct id_index *index, uint64_t id) {
    if (id - 1 < index->in_order)
        return (uint32_t)id - 1;
    const uint32_t found = intern_find(&index->ids, &id, sizeof id);
    return found < index->positions.count ? index->positions.items[found] : INTERN_NONE;
}

/* The same, counting those that are missing. */
static inline uint32_t id_index_find(struct id_index *index, uint64_t id) {
    const uint32_t position = id_index_position(index, id);
    index->dangling += position == INTERN_NONE;
    return position;
}

/* Warns of what was amiss, and releases the index. */
void id_index_finish(struct id_index *index, struct builder *builder);
void id_index_release(struct id_index *index);
