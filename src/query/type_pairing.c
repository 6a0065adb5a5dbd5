#include "query/type_pairing.h"

#include "base/units.h"

enum likeness { UNLIKE, LIKE_BY_UNIT, LIKE_BY_MEANING, LIKE_BY_NAME };

struct typed {
    const struct profile *profile;
    uint32_t type;
};

static const char *name_of(struct typed typed) {
    return profile_text(typed.profile, typed.profile->types.items[typed.type].name);
}

static const char *unit_of(struct typed typed) {
    return profile_text(typed.profile, typed.profile->types.items[typed.type].unit);
}

/* The first of the names that producers have for one thing. */
static const char *meaning_of(struct typed typed) {
    static const char *const synonyms[][6] = {
        {"cpu", "cpu-time", "cpu_time", "cpu-clock", "task-clock"},
        {"wall", "wall-time", "wall_time"},
        {"samples", "sample", "cpu-samples"},
        {"inuse_space", "space", "inuse-space", "heap-live-size"},
        {"inuse_objects", "objects", "inuse-objects", "heap-live-samples"},
        {"alloc_space", "alloc-space", "alloc-size"},
        {"alloc_objects", "alloc-objects", "alloc-samples"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        for (size_t j = 0; synonyms[i][j]; j++)
            if (strcmp(synonyms[i][j], name_of(typed)) == 0)
                return synonyms[i][0];
    return name_of(typed);
}

/* Formats that do not say what they measure get these names. */
static bool is_vague(struct typed typed) {
    const struct span name = span_of(name_of(typed));
    return span_is(name, "weight") || span_is(name, "time") || span_is(name, "bytes");
}

static bool counts_samples(struct typed typed) {
    return typed.profile->types.items[typed.type].counted_by == typed.type;
}

static enum likeness likeness_of(struct typed a, struct typed b) {
    const enum unit_family family = unit_lookup(span_of(unit_of(a))).family;
    if (strcmp(unit_of(a), unit_of(b)) != 0 &&
        (family == UNIT_UNKNOWN || family != unit_lookup(span_of(unit_of(b))).family)) {
        /* Weights without a unit are most often counts of samples. */
        const bool may_count = (!*unit_of(a) && is_vague(a) && counts_samples(b)) ||
                               (!*unit_of(b) && is_vague(b) && counts_samples(a));
        return may_count ? LIKE_BY_UNIT : UNLIKE;
    }
    if (strcmp(name_of(a), name_of(b)) == 0)
        return LIKE_BY_NAME;
    if (strcmp(meaning_of(a), meaning_of(b)) == 0)
        return LIKE_BY_MEANING;
    return is_vague(a) || is_vague(b) ? LIKE_BY_UNIT : UNLIKE;
}

/* Of equally good partners, the profile's default. NO_TYPE if there is none. */
static uint32_t find_partner(const struct profile *profile, struct typed leader) {
    uint32_t partner = NO_TYPE;
    enum likeness best = UNLIKE;
    for (uint32_t type = 0; type < profile->types.count; type++) {
        const enum likeness likeness = likeness_of(leader, (struct typed){profile, type});
        if (likeness > best ||
            (likeness == best && best && type == profile_default_type(profile))) {
            best = likeness;
            partner = type;
        }
    }
    return partner;
}

static const struct profile *profile_of(const struct run_set *run_set, size_t run) {
    return run_set->runs.items[run].indexed->profile;
}

/* Fills the open measures if every one has a partner. Else sets `*lacking` to a run without. */
static bool follow(const struct run_set *run_set, struct typed leader, struct measure *measures,
                   size_t *lacking) {
    for (size_t i = 0; i < run_set->runs.count; i++) {
        if (measures[i].type == NO_TYPE &&
            find_partner(profile_of(run_set, i), leader) == NO_TYPE) {
            *lacking = i;
            return false;
        }
    }
    for (size_t i = 0; i < run_set->runs.count; i++)
        if (measures[i].type == NO_TYPE)
            measures[i].type = profile_of(run_set, i) == leader.profile
                                   ? leader.type
                                   : find_partner(profile_of(run_set, i), leader);
    return true;
}

static void add_type(struct buffer *out, struct typed typed) {
    buffer_printf(out, "%s (%s)", name_of(typed), *unit_of(typed) ? unit_of(typed) : "no unit");
}

static void add_types(struct buffer *out, const struct profile *profile) {
    buffer_printf(out, "%s has ", profile_text(profile, profile->name));
    for (uint32_t type = 0; type < profile->types.count; type++) {
        buffer_add_text(out, type ? ", " : "");
        add_type(out, (struct typed){profile, type});
    }
}

/* `leader` has NO_TYPE if all of its profile's types were tried. */
static bool explain(struct typed leader, const struct profile *other, struct error *error) {
    struct buffer text = {0};
    if (leader.type == NO_TYPE) {
        buffer_add_text(&text, "no sample types pair by name and unit: ");
        add_types(&text, leader.profile);
        buffer_add_text(&text, "; ");
    } else {
        buffer_add_text(&text, "no sample type pairs with ");
        add_type(&text, leader);
        buffer_add_text(&text, ": ");
    }
    add_types(&text, other);
    error_format(error, "%s. Pair two with --base-type and --new-type", buffer_text(&text));
    buffer_release(&text);
    return false;
}

bool types_pair(const struct run_set *run_set, struct measure *measures, struct error *error) {
    size_t lacking = 0;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct typed chosen = {profile_of(run_set, i), measures[i].type};
        if (chosen.type != NO_TYPE)
            return follow(run_set, chosen, measures, &lacking) ||
                   explain(chosen, profile_of(run_set, lacking), error);
    }
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct typed usual = {profile_of(run_set, i),
                                    profile_default_type(profile_of(run_set, i))};
        if (usual.type == NO_TYPE)
            return error_set(error, "%s has no sample types",
                             profile_text(usual.profile, usual.profile->name));
        if (follow(run_set, usual, measures, &lacking))
            return true;
    }
    const struct profile *first = profile_of(run_set, 0);
    for (uint32_t type = (uint32_t)first->types.count; type--;)
        if (follow(run_set, (struct typed){first, type}, measures, &lacking))
            return true;
    return explain((struct typed){first, NO_TYPE}, profile_of(run_set, lacking), error);
}
