#include "model/type_pairing.h"

#include "base/units.h"

enum { MOST_SYNONYMS = 6 };

/* The names that producers have for one thing, the best known first. */
static const char *const synonyms[][MOST_SYNONYMS] = {
    {"cpu", "cpu-time", "cpu_time", "cpu-clock", "task-clock"},
    {"cycles", "cpu-cycles"},
    {"wall", "wall-time", "wall_time"},
    {"samples", "sample", "cpu-samples"},
    {"inuse_space", "space", "inuse-space", "heap-live-size"},
    {"inuse_objects", "objects", "inuse-objects", "heap-live-samples"},
    {"alloc_space", "alloc-space", "alloc-size"},
    {"alloc_objects", "alloc-objects", "alloc-samples"},
};

/* Counts along the rows of the table; SIZE_MAX if the name is not there. */
static size_t place_among_synonyms(struct profile_type typed) {
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        for (size_t j = 0; synonyms[i][j]; j++)
            if (strcmp(synonyms[i][j], profile_type_name(typed)) == 0)
                return i * MOST_SYNONYMS + j;
    return SIZE_MAX;
}

static const char *meaning_of(struct profile_type typed) {
    const size_t place = place_among_synonyms(typed);
    return place == SIZE_MAX ? profile_type_name(typed) : synonyms[place / MOST_SYNONYMS][0];
}

const char *type_common_name(struct profile_type a, struct profile_type b) {
    return profile_type_name(place_among_synonyms(b) < place_among_synonyms(a) ? b : a);
}

/* Formats that do not say what they measure get these names. */
static bool is_vague(struct profile_type typed) {
    const struct span name = span_of(profile_type_name(typed));
    return span_is(name, "weight") || span_is(name, "time") || span_is(name, "bytes");
}

static bool counts_samples(struct profile_type typed) {
    return typed.profile->types.items[typed.type].counted_by == typed.type;
}

static enum likeness likeness_of(struct profile_type a, struct profile_type b) {
    const enum unit_family family = unit_lookup(span_of(profile_type_unit(a))).family;
    if (strcmp(profile_type_unit(a), profile_type_unit(b)) != 0 &&
        (family == UNIT_UNKNOWN || family != unit_lookup(span_of(profile_type_unit(b))).family)) {
        /* Weights without a unit are most often counts of samples. */
        const bool may_count = (!*profile_type_unit(a) && is_vague(a) && counts_samples(b)) ||
                               (!*profile_type_unit(b) && is_vague(b) && counts_samples(a));
        return may_count ? LIKE_BY_UNIT : UNLIKE;
    }
    if (strcmp(profile_type_name(a), profile_type_name(b)) == 0)
        return LIKE_BY_NAME;
    if (strcmp(meaning_of(a), meaning_of(b)) == 0)
        return LIKE_BY_MEANING;
    return is_vague(a) || is_vague(b) ? LIKE_BY_UNIT : UNLIKE;
}

uint32_t type_find_partner(struct profile_type typed, const struct profile *other,
                           enum likeness least) {
    /* Types that share a name pair by position; other equals give way to the default. */
    if (typed.type < other->types.count &&
        likeness_of(typed, (struct profile_type){other, typed.type}) == LIKE_BY_NAME)
        return typed.type;
    uint32_t partner = NO_TYPE;
    enum likeness best = UNLIKE;
    for (uint32_t type = 0; type < other->types.count; type++) {
        const enum likeness likeness = likeness_of(typed, (struct profile_type){other, type});
        if (likeness > best || (likeness == best && type == profile_default_type(other))) {
            best = likeness;
            partner = type;
        }
    }
    return best >= least ? partner : NO_TYPE;
}

/* Goes through a profile's types with its default first, then in order. */
static struct profile_type in_turn(const struct profile *profile, uint32_t first, uint32_t turn) {
    return (struct profile_type){profile, !turn ? first : turn - (turn <= first)};
}

uint32_t *types_pair_off(const struct profile *profile, const struct profile *other,
                         enum likeness least) {
    uint32_t *partners = allocate(profile->types.count, sizeof *partners);
    bool *is_taken = allocate_zeroed(other->types.count, sizeof *is_taken);
    for (uint32_t i = 0; i < profile->types.count; i++) {
        const bool is_in_place =
            i < other->types.count && likeness_of((struct profile_type){profile, i},
                                                  (struct profile_type){other, i}) == LIKE_BY_NAME;
        partners[i] = is_in_place ? i : NO_TYPE;
        if (is_in_place)
            is_taken[i] = true;
    }
    const uint32_t defaults[] = {profile_default_type(profile), profile_default_type(other)};
    for (enum likeness wanted = LIKE_BY_NAME; wanted >= least && wanted != UNLIKE; wanted--)
        for (uint32_t i = 0; i < profile->types.count; i++) {
            const struct profile_type a = in_turn(profile, defaults[0], i);
            for (uint32_t j = 0; partners[a.type] == NO_TYPE && j < other->types.count; j++) {
                const struct profile_type b = in_turn(other, defaults[1], j);
                if (!is_taken[b.type] && likeness_of(a, b) == wanted) {
                    partners[a.type] = b.type;
                    is_taken[b.type] = true;
                }
            }
        }
    free(is_taken);
    return partners;
}

bool conversion_find(const char *const units[2], const unsigned places[2],
                     struct conversion *conversion) {
    const struct unit known[2] = {unit_lookup(span_of(units[0])), unit_lookup(span_of(units[1]))};
    if (strcmp(units[0], units[1]) != 0 &&
        (known[0].family != known[1].family || known[0].family == UNIT_UNKNOWN))
        return false;
    const size_t finer = known[1].size < known[0].size;
    int64_t ratios[2];
    *conversion = (struct conversion){.unit = units[finer]};
    for (size_t i = 0; i < 2; i++) {
        /* A finer unit absorbs places: 0.5 s is 500 ms, not 500.0. */
        unsigned left = places[i];
        ratios[i] = known[i].size / known[finer].size;
        for (int64_t ratio = ratios[i]; left && ratio % 10 == 0; ratio /= 10)
            left--;
        conversion->places = MAX(conversion->places, left);
    }
    for (size_t i = 0; i < 2; i++) {
        if (conversion->places < places[i])
            conversion->factors[i] = ratios[i] / power_of_ten(places[i] - conversion->places);
        else if (__builtin_mul_overflow(ratios[i], power_of_ten(conversion->places - places[i]),
                                        &conversion->factors[i]))
            return false;
    }
    return true;
}
