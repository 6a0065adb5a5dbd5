#include "query/measures.h"

#include "model/type_pairing.h"
#include "query/type_choice.h"

void measures_list_types(const struct profile *profile, bool nonzero_only, struct buffer *out) {
    size_t listed = 0;
    for (size_t i = 0; i < profile->types.count; i++)
        if (!nonzero_only || profile->types.items[i].total)
            buffer_printf(out, "%s%s", listed++ ? ", " : "",
                          profile_text(profile, profile->types.items[i].name));
}

static uint32_t find_type(const struct profile *profile, const char *wanted) {
    uint32_t type = profile_find_type(profile, wanted);
    struct span rest = span_of(wanted);
    if (type == NO_TYPE && span_take_prefix(&rest, "inuse_"))
        return profile_find_type(profile, rest.data);
    uint64_t index = 0;
    if (type == NO_TYPE && span_take_unsigned(&rest, 10, &index) && !rest.length &&
        index < profile->types.count)
        type = (uint32_t)index;
    return type;
}

static bool no_such_type(const struct profile *profile, const char *wanted, struct error *error) {
    struct buffer types = {0};
    measures_list_types(profile, false, &types);
    error_format(error, "no sample type \"%s\" in %s; it has %s", wanted,
                 profile_text(profile, profile->meta.name), buffer_text(&types));
    buffer_release(&types);
    return false;
}

/* Brings the measures so far, and that of run `last`, to the finer of two units. */
static bool include_run(const struct profile *profile, struct measure *measures, size_t last,
                        struct common_type *common, struct error *error) {
    const struct sample_type *type = &profile->types.items[measures[last].type];
    const char *own = profile_text(profile, type->unit);
    const char *const units[2] = {*common->unit ? common->unit : own, *own ? own : common->unit};
    common->is_unit_assumed |= !*common->unit != !*own;
    if (!*common->unit && *own)
        common->name = profile_text(profile, type->name);
    struct conversion conversion;
    if (!conversion_find(units, (unsigned[]){common->places, type->places}, &conversion))
        return error_set(error, "%s in %s cannot be compared with %s in %s", common->name, units[0],
                         profile_text(profile, type->name), units[1]);
    for (size_t i = 0; i < last; i++)
        measures[i].factor *= conversion.factors[0];
    measures[last].factor = conversion.factors[1];
    common->unit = conversion.unit;
    common->places = conversion.places;
    return true;
}

static bool check_totals_fit(const struct run_set *run_set, const struct measure *measures,
                             struct error *error) {
    int64_t sum = 0;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        int64_t total =
            run_set->runs.items[i].indexed->profile->types.items[measures[i].type].total;
        if (__builtin_mul_overflow(total, measures[i].factor, &total) ||
            __builtin_add_overflow(sum, total, &sum))
            return error_set(error,
                             "overflow: the profiles' values do not fit 64 bits in one unit");
    }
    return true;
}

/* The type that a flag or the profile itself names for each run; NO_TYPE where it is left open. */
static bool find_named_types(const struct run_set *run_set, const char *wanted,
                             struct measure *measures, struct error *error) {
    const struct profile *lacking = NULL;
    bool is_found = !wanted;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct run *run = &run_set->runs.items[i];
        const struct profile *profile = run->indexed->profile;
        /* An index means something in one profile only, so the other runs follow by name. */
        const char *name = run->scope.type ? run->scope.type : is_found ? NULL : wanted;
        measures[i] = (struct measure){name ? find_type(profile, name) : NO_TYPE, 1};
        if (run->scope.type && measures[i].type == NO_TYPE)
            return no_such_type(profile, name, error);
        if (name && !run->scope.type && measures[i].type != NO_TYPE)
            is_found = true;
        else if (name && !run->scope.type && !lacking)
            lacking = profile;
    }
    return is_found || !lacking || no_such_type(lacking, wanted, error);
}

bool measures_choose(const struct run_set *run_set, const char *wanted, struct measure *measures,
                     struct common_type *common, struct error *error) {
    if (!find_named_types(run_set, wanted, measures, error) ||
        !types_choose(run_set, measures, error))
        return false;
    const struct profile *first = run_set->runs.items[0].indexed->profile;
    const struct sample_type *type = &first->types.items[measures[0].type];
    *common = (struct common_type){.name = profile_text(first, type->name),
                                   .unit = profile_text(first, type->unit),
                                   .places = type->places,
                                   .is_gauge = type->is_gauge};
    if (first->meta.is_pair && run_set_is_comparison(run_set))
        common->name = "weight"; /* its types are named after the sides */
    for (size_t i = 1; i < run_set->runs.count; i++)
        if (!include_run(run_set->runs.items[i].indexed->profile, measures, i, common, error))
            return false;
    return check_totals_fit(run_set, measures, error);
}
