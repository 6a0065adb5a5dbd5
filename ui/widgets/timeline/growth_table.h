/* What grows in a series or a gauge, under its plot. */
#pragma once

#include "ui/widgets/list.h"
#include "ui/widgets/timeline/plots.h"

/* The state of `growth_list`. Start zeroed. */
struct growth_table {
    struct list list;
    const struct plots *plots;
    char *name; /* under the cursor, once the user has moved it */
};

extern const struct list_ops growth_list;

/* Keeps the cursor on its row. */
void growth_table_list(struct growth_table *table, struct session *session,
                       const struct plots *plots);
const struct row *growth_table_row(const struct growth_table *table, size_t line);
