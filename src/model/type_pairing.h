/* Which sample types of two profiles measure the same thing, and how their values convert. Adding,
 * comparing and the viewer all ask here. */
#pragma once

#include "model/profile.h"

/* One sample type of a profile. */
struct profile_type {
    const struct profile *profile;
    uint32_t type;
};

static inline const char *profile_type_name(struct profile_type typed) {
    return profile_text(typed.profile, typed.profile->types.items[typed.type].name);
}

static inline const char *profile_type_unit(struct profile_type typed) {
    return profile_text(typed.profile, typed.profile->types.items[typed.type].unit);
}

/* Weakest first. A comparison keeps its sides apart and on show, so it may rest on a guess; a sum
 * cannot be taken apart again. */
enum likeness { UNLIKE, LIKE_BY_UNIT, LIKE_BY_MEANING, LIKE_BY_NAME };
#define LIKE_ENOUGH_TO_COMPARE LIKE_BY_UNIT
#define LIKE_ENOUGH_TO_ADD LIKE_BY_MEANING

/* The type of `other` that is most like `typed`, if it is at least as like as `least`; else
 * NO_TYPE. */
uint32_t type_find_partner(struct profile_type typed, const struct profile *other,
                           enum likeness least);

/* For each type of `profile`, its partner in `other` or NO_TYPE. No two share one: the closest
 * likeness comes first. The caller frees it. */
uint32_t *types_pair_off(const struct profile *profile, const struct profile *other,
                         enum likeness least);

/* Which of two synonyms a sum goes by, whatever their order. */
const char *type_common_name(struct profile_type a, struct profile_type b);

/* How one sample type's values become another's. */
struct conversion {
    int64_t factors[2]; /* what the values of each must be multiplied by */
    const char *unit;   /* borrowed from one of them */
    unsigned places;
};

/* Finds the finest common measure of two types; false if their units do not convert. */
bool conversion_find(const char *const units[2], const unsigned places[2],
                     struct conversion *conversion);
