/* KEY=REGEX and KEY=LOW..HIGH, and what labels' values and units are. */
#pragma once

#include "base/regex.h"
#include "base/units.h"
#include "model/profile.h"

/* As a key, it stands for every label, and a pattern may match "key:value" too. */
#define ANY_LABEL_KEY "*"

struct label_filter {
    struct span key;     /* borrowed from the text */
    struct regex *regex; /* NULL for a range */
    struct quantity bounds[2];
    bool has_bound[2];
    bool has_comma;
};

bool label_filter_parse(struct label_filter *filter, const char *text, struct error *error);
void label_filter_release(struct label_filter *filter);

/* Sets `matches`, by label set, to whether one of the key's values matches. */
bool label_filter_match(const struct label_filter *filter, const struct profile *profile,
                        bool *matches, struct error *error);

/* A label's value; a number is written into `storage`. */
struct span label_value(const struct profile *profile, const struct label *label,
                        struct short_text *storage);
/* Replaces `out` with all the values of a key, between commas, and returns their number. */
size_t label_values_join(const struct profile *profile, struct label_set set, struct span key,
                         struct buffer *out);
/* The unit of a numeric key: the first that one of its labels gives, else what its name implies. */
const char *label_key_unit(const struct profile *profile, uint32_t key);
/* Adds the profile's keys to a table of strings. */
void label_keys_collect(const struct profile *profile, struct intern_table *keys);
