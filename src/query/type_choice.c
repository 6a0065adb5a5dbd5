#include "query/type_choice.h"

#include "model/type_pairing.h"

static const struct profile *profile_of(const struct run_set *run_set, size_t run) {
    return run_set->runs.items[run].indexed->profile;
}

/* Fills the open measures if every one has a partner. Else sets `*lacking` to a run without. */
static bool follow(const struct run_set *run_set, struct profile_type leader,
                   struct measure *measures, size_t *lacking) {
    for (size_t i = 0; i < run_set->runs.count; i++) {
        if (measures[i].type == NO_TYPE &&
            type_find_partner(leader, profile_of(run_set, i), LIKE_ENOUGH_TO_COMPARE) == NO_TYPE) {
            *lacking = i;
            return false;
        }
    }
    for (size_t i = 0; i < run_set->runs.count; i++)
        if (measures[i].type == NO_TYPE)
            measures[i].type =
                profile_of(run_set, i) == leader.profile
                    ? leader.type
                    : type_find_partner(leader, profile_of(run_set, i), LIKE_ENOUGH_TO_COMPARE);
    return true;
}

static void add_type(struct buffer *out, struct profile_type typed) {
    buffer_printf(out, "%s (%s)", profile_type_name(typed),
                  *profile_type_unit(typed) ? profile_type_unit(typed) : "no unit");
}

static void add_types(struct buffer *out, const struct profile *profile) {
    buffer_printf(out, "%s has ", profile_text(profile, profile->meta.name));
    for (uint32_t type = 0; type < profile->types.count; type++) {
        buffer_add_text(out, type ? ", " : "");
        add_type(out, (struct profile_type){profile, type});
    }
}

/* `leader` has NO_TYPE if all of its profile's types were tried. */
static bool explain(struct profile_type leader, const struct profile *other, struct error *error) {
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

bool types_choose(const struct run_set *run_set, struct measure *measures, struct error *error) {
    size_t lacking = 0;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct profile_type chosen = {profile_of(run_set, i), measures[i].type};
        if (chosen.type != NO_TYPE)
            return follow(run_set, chosen, measures, &lacking) ||
                   explain(chosen, profile_of(run_set, lacking), error);
    }
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct profile_type usual = {profile_of(run_set, i),
                                           profile_default_type(profile_of(run_set, i))};
        if (usual.type == NO_TYPE)
            return error_set(error, "%s has no sample types",
                             profile_text(usual.profile, usual.profile->meta.name));
        if (follow(run_set, usual, measures, &lacking))
            return true;
    }
    const struct profile *first = profile_of(run_set, 0);
    for (uint32_t type = (uint32_t)first->types.count; type--;)
        if (follow(run_set, (struct profile_type){first, type}, measures, &lacking))
            return true;
    return explain((struct profile_type){first, NO_TYPE}, profile_of(run_set, lacking), error);
}
