/* The columns of DeepFlow's table profile.in_process, known by name. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

/* For messages: an export that survives any tool. */
#define DEEPFLOW_SAFE_QUERY                                                                        \
    "SELECT toUnixTimestamp(time), app_service, agent_id, process_id, profile_event_type, "        \
    "profile_value_unit, hex(profile_location_str), profile_value FROM profile.in_process "        \
    "WHERE ... FORMAT TabSeparatedWithNames"

enum column_role {
    COLUMN_STACK,
    COLUMN_VALUE,
    COLUMN_TIME,
    COLUMN_COLLECTED, /* stands in for a missing time */
    COLUMN_LAST_TIME, /* of a row that sums others */
                      /* From here on they say whose row it is, and are the same in many rows. */
    COLUMN_EVENT,
    COLUMN_UNIT,
    COLUMN_TAG_NAMES,
    COLUMN_TAG_VALUES,
    COLUMN_LABEL,
    COLUMN_IGNORED,
};

enum { MOST_COLUMNS = 1024 };
#define NO_COLUMN SIZE_MAX

struct column {
    enum column_role role;
    char *label_key;
};

/* A zeroed one has no columns. */
struct columns {
    VECTOR(struct column) list;
    size_t place_plus_one[COLUMN_LABEL];
};

/* DeepFlow's names are in lower case and have '_' for a space; people retype them otherwise. */
char column_fold(char byte);
/* Ignores what column_fold does, and surrounding blanks. */
enum column_role column_role_of(struct span name);

void columns_add(struct columns *columns, struct span name);
/* False, with an error, if rows of these columns cannot be understood. */
bool columns_check(const struct columns *columns, struct error *error);
void columns_release(struct columns *columns);

/* The index of the first column in that role, or NO_COLUMN. */
static inline size_t columns_find(const struct columns *columns, enum column_role role) {
    return columns->place_plus_one[role] - 1;
}
