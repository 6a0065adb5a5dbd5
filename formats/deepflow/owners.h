/* Whose row it is: the sample type and labels that its descriptive cells give. Rows with the same
 * such cells are told by one lookup. */
#pragma once

#include "formats/common/table/cell.h"
#include "formats/deepflow/columns.h"
#include "formats/deepflow/events.h"

struct owner {
    uint32_t type, labels;
};

/* Start with {.builder}. */
struct owners {
    struct builder *builder;
    struct event_types types;

    struct intern_table keys;
    VECTOR(struct owner) by_key;
    size_t key_bytes;
    struct buffer key, storage[4];
    VECTOR(struct label) labels;
};

/* False, with an error, if there are too many event types. */
bool owners_resolve(struct owners *owners, const struct columns *columns, const struct cell *cells,
                    struct owner *owner, struct error *error);
/* Needed when the columns change. */
void owners_forget(struct owners *owners);
void owners_release(struct owners *owners);
