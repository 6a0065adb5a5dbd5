/* What a clickhouse:// URL asks for. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "base/vector.h"

/* A column, or with TAG_PREFIX one of the tags. */
#define TAG_PREFIX "tag."

/* Conditions on one field are alternatives; those on different fields must all hold. */
struct condition {
    char *field, *value;
};

/* It owns its strings. Column names hold only letters, digits and '_'; all else is any text. */
struct criteria {
    char *server; /* an http or https URL, without a path */
    char *database, *table;
    VECTOR(struct condition) conditions;
    string_vector labels; /* fields, each once */
    int64_t step_s;       /* 0 to fit the range */
    bool allows_partial;  /* an answer without the shards that are down */
};

bool criteria_is_url(const char *input);
/* Release the criteria whether or not this succeeds. */
bool criteria_parse(struct criteria *criteria, const char *url, struct error *error);
bool criteria_has_label(const struct criteria *criteria, const char *field);
void criteria_release(struct criteria *criteria);
