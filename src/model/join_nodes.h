/* For model/join.h: adds one profile's tree to those that were joined before. */
#pragma once

#include "base/key_table.h"
#include "model/builder.h"
#include "model/preorder_tree.h"

/* `frames` are what those of `from` became. Returns, by node of `from`, an entry whose value is the
 * node of `into`, for the caller to free. */
struct key_entry *join_nodes(struct builder *into, const struct profile *from,
                             const struct frame_expansion *frames);
