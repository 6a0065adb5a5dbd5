/* A question about a profile, as a plain value. Flags and the viewer's commands both set it through
 * the one table of settings. A zeroed query asks for everything. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "query/filter/filter.h"

enum granularity {
    BY_FUNCTION,
    BY_FILE,
    BY_LINE,
    BY_ADDRESS,
    BY_BINARY,
    BY_PACKAGE,
    GRANULARITY_COUNT
};
/* Ends with NULL. */
extern const char *const granularity_names[];

static inline bool granularity_has_functions(enum granularity granularity) {
    return granularity == BY_FUNCTION || granularity == BY_LINE || granularity == BY_ADDRESS;
}

/* Owns its strings, which are NULL where not set. */
struct query {
    char *type;
    filter_vector filters;
    char *since, *until;
    bool excludes_times; /* no setting: a run's scope is all but the time between those two */
    char *group_by;      /* keys between commas */
    char *own;           /* a pattern for the user's own code */
    char *display_unit;
    enum granularity granularity;
    bool own_only, no_inlines, fold_recursion, raw_names;
    bool exact_names; /* keep generated names, variants and renamed functions apart */
    /* No setting: for saving, rows keep the places and variants that their names were recorded
     * with. */
    bool keeps_recorded_names;
};

enum setting_kind {
    SETTING_FILTER,
    SETTING_TEXT,
    SETTING_TIME,
    SETTING_PATTERN,
    SETTING_GRANULARITY,
    SETTING_SWITCH
};

struct setting {
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
    enum setting_kind kind;
    size_t place; /* the filter's kind, or the offset of the field */
};

/* Ends with a NULL name. */
extern const struct setting query_settings[];
const struct setting *query_find_setting(struct span name);
/* The one for a text field of the query. */
#define QUERY_SETTING(field) query_setting_at(offsetof(struct query, field))
const struct setting *query_setting_at(size_t offset);

/* Adds a filter, or sets a field: an empty value clears it, and a switch takes "on" or "off".
 * Checks what can be checked without a profile. */
bool query_set(struct query *query, const struct setting *setting, const char *value,
               struct error *error);
/* What a setting other than a filter is now; NULL if it has its default. A switch gives "on". */
const char *query_get(const struct query *query, const struct setting *setting);

void query_add_filter(struct query *query, enum filter_kind kind, const char *text);
void query_remove_filter(struct query *query, size_t index);

/* Whether it leaves out samples or frames. */
bool query_is_filtered(const struct query *query);
bool query_equals(const struct query *a, const struct query *b);
/* Appends the flags that ask this query, quoted for a shell, each after a space. */
void query_add_flags(const struct query *query, struct buffer *out);

struct query query_copy(const struct query *query);
void query_release(struct query *query);
