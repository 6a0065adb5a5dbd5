/* A V8 profile as its file gives it. Members come in any order, so nothing is resolved until all
 * are read. */
#pragma once

#include "base/timestamp.h"
#include "formats/common/json/reader.h"
#include "formats/common/spool.h"
#include "formats/cpuprofile/call_frame.h"
#include "formats/cpuprofile/ticks.h"
#include "formats/reader.h"

/* Times stay within this, so that their differences fit too. */
#define V8_LATEST_NS (INT64_MAX / 2)
/* Bun's clock counts from 1970 and V8's from boot. No machine has been up for 30 years. */
#define V8_EARLIEST_DATE_NS (1000000000 * NANOSECONDS_PER_SECOND)

#define V8_NO_ID INT64_MIN
#define V8_NO_NODE UINT32_MAX

struct v8_node {
    int64_t id;
    int64_t hits, self_bytes;
    struct call_frame call;
    struct tick_range ticks;
    uint32_t parent; /* an index, or V8_NO_NODE */
    uint32_t stack;  /* the profile's node, once linked; until then V8_NO_NODE */
};

struct v8_link {
    int64_t parent_id, child_id;
};

struct v8 {
    struct reader *reader;
    struct json_reader *json;

    VECTOR(struct v8_node) nodes;
    VECTOR(struct v8_link) links;
    struct intern_table large_ids;
    id_vector index_plus_one; /* by small id, and after those by large id in order of arrival */
    struct ticks ticks;
    bool has_nodes, is_nested, is_heap;
    bool has_sampled_lines; /* samples name their lines, as those in a trace may */

    struct spool samples;  /* node ids */
    struct spool times_ns; /* deltas, unless `has_timestamps` */
    bool has_timestamps, has_fractions;
    double start, end; /* microseconds; seconds if nested; 0 if not given */
};

/* Takes one node, and any nested in it. */
bool v8_read_node(struct v8 *v8);
/* Gives every node its stack. */
bool v8_link_nodes(struct v8 *v8);
/* NULL if there is none. */
struct v8_node *v8_find_node(struct v8 *v8, int64_t id);
/* Leaves it without any, ready for those of another profile. */
void v8_release_nodes(struct v8 *v8);

/* The stack of a linked node's next sample. */
static inline uint32_t v8_next_stack(const struct v8 *v8, struct v8_node *node) {
    return node->ticks.count ? ticks_deal(&v8->ticks, &node->ticks) : node->stack;
}

bool v8_add_samples(struct v8 *v8);
