/* An edition divided into parts of time, with what each row has in each. */
#pragma once

#include "base/pool.h"
#include "model/history/edition_state.h"
#include "model/readings.h"

/* Pages that become the samples of their last snapshot. They hold the running counts of one
 * process, or none. */
struct edition_part {
    uint32_t first, end;
    uint32_t process_end;            /* the page after the last of its process */
    VECTOR(struct reading) readings; /* of its rows, which are their sized stacks */
    int64_t **values;                /* by type, then by reading; NULL for one that is left out */
};

/* In order of time. */
typedef VECTOR(struct edition_part) edition_part_vector;

/* As for indexed_profile_abridge. Running counts become what each part adds. `once_listed` is
 * started as soon as the parts have their readings, and is the caller's to finish. */
void edition_parts_find(edition_part_vector *parts, const struct edition *edition,
                        const struct profile *overview, const bool *ends_part, uint32_t only_type,
                        struct task *once_listed);
void edition_parts_release(edition_part_vector *parts, size_t type_count);
