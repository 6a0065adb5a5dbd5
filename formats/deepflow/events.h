/* DeepFlow's event types as sample types. */
#pragma once

#include "model/builder.h"

/* The events that are levels. Ends with NULL. */
extern const char *const deepflow_gauges[];
bool deepflow_is_gauge(struct span event);

struct event_type {
    uint32_t event, unit; /* strings of the profile */
    bool is_host_total;
};

/* One for each sample type of the profile. A zeroed one is empty. */
struct event_types {
    VECTOR(struct event_type) list;
};

/* Finds or adds the sample type for rows of `event`, whose unit column says `unit`; either may be
 * empty. Rows of the service Total count processes a second time, so they get a type apart.
 * NO_TYPE, with an error, if there are too many. */
uint32_t event_types_resolve(struct event_types *types, struct builder *builder, struct span event,
                             struct span unit, bool is_host_total, struct error *error);

/* Settles the names and the default, which depend on what else the export holds. */
void event_types_finish(const struct event_types *types, struct builder *builder);
void event_types_release(struct event_types *types);
