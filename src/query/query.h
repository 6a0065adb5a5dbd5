/* A question about a profile, as a plain value. Flags and the viewer's commands both set it through
 * the one table of settings. A zeroed query asks for everything. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "query/filter/filter.h"

enum granularity { BY_FUNCTION, BY_FILE, BY_LINE, BY_ADDRESS, BY_BINARY };
/* Ends with NULL. */
extern const char *const granularity_names[];

/* Owns its strings, which are NULL where not set. */
struct query {
    char *type;
    filter_vector filters;
    char *since, *until;
    char *group_by; /* keys between commas */
    enum granularity granularity;
    bool no_inlines, fold_recursion, raw_names;
    bool exact_names; /* in a comparison, do not line up generated or renamed functions */
};

enum setting_kind {
    SETTING_FILTER,
    SETTING_TEXT,
    SETTING_TIME,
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
