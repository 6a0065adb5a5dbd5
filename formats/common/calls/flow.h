/* How much of one type of cost passes along each arc, once no arc closes a cycle.
 *
 * A function's cost is shared among its callers in proportion to what the file says of them. Where
 * there is no cycle and the file's figures add up, the result is those figures. */
#pragma once

#include "formats/common/calls/shape.h"

struct flow {
    int64_t *along;     /* by arc */
    int64_t *from_root; /* by function: what no caller accounts for */
};

struct flow flow_new(const struct call_graph *graph, const struct graph_shape *shape,
                     uint32_t type);
void flow_release(struct flow *flow);

/* amount * part / whole, rounded down. The part is at most the whole, which is above 0. */
static inline int64_t flow_share(int64_t amount, int64_t part, int64_t whole) {
    __extension__ typedef __int128 wide;
    return (int64_t)((wide)amount * part / whole);
}
