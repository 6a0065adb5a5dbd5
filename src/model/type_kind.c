#include "model/type_kind.h"

const char *const type_kind_names[] = {"delta", "level", "cumulative"};

static bool names_a_running_count(struct span name) {
    static const char *const names[] = {"alloc_objects", "alloc_space", "contentions", "delay"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(name, names[i]))
            return true;
    return false;
}

/* `go test` writes its profiles once, as it ends, and -memprofile opens on allocations. A heap
 * profile that opens on what is in use was written by the test itself, as one of many perhaps. */
static bool ends_a_go_test(const struct profile *profile) {
    static const char *const runners[] = {"testing.tRunner", "testing.(*B).runN",
                                          "testing.(*B).RunParallel.func1", "testing.(*M).Run"};
    if (profile->types.items[profile_default_type(profile)].is_gauge)
        return false;
    for (size_t i = 0; i < COUNT_OF(runners); i++)
        if (intern_find(&profile->strings, runners[i], strlen(runners[i])) != INTERN_NONE)
            return true;
    return false;
}

/* A window, such as Go's ?seconds=, has a duration, and single events have times. */
static bool counts_from_start(const struct profile *profile) {
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i].counting != COUNTING_NOTHING)
            return true;
    return !profile->snapshots.count && !profile->meta.duration_ns && !profile->samples.time_ns &&
           !ends_a_go_test(profile);
}

enum type_kind type_kind_of(const struct profile *profile, uint32_t type) {
    const struct sample_type *described = &profile->types.items[type];
    if (described->is_gauge)
        return TYPE_LEVEL;
    return names_a_running_count(profile_string(profile, described->name)) &&
                   counts_from_start(profile)
               ? TYPE_CUMULATIVE
               : TYPE_DELTA;
}

enum type_kind *type_kinds_new(const struct profile *profile) {
    enum type_kind *kinds = allocate(profile->types.count, sizeof *kinds);
    for (uint32_t type = 0; type < profile->types.count; type++)
        kinds[type] = type_kind_of(profile, type);
    return kinds;
}

bool profile_is_reading(const struct profile *profile) {
    return profile->types.count &&
           type_kind_of(profile, profile_default_type(profile)) != TYPE_DELTA;
}

bool profile_has_cumulative_type(const struct profile *profile) {
    for (uint32_t i = 0; i < profile->types.count; i++)
        if (type_kind_of(profile, i) == TYPE_CUMULATIVE)
            return true;
    return false;
}
