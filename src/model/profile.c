#include "model/profile.h"

void profile_free(const struct profile *finished) {
    struct profile *profile = (struct profile *)finished;
    if (!profile)
        return;
    intern_release(&profile->strings);
    intern_release(&profile->mappings);
    frame_table_release(&profile->frames);
    intern_release(&profile->label_sets);
    samples_release(&profile->samples);
    VECTOR_RELEASE(profile->calls);
    VECTOR_RELEASE(profile->nodes);
    VECTOR_RELEASE(profile->types);
    VECTOR_RELEASE(profile->notes);
    VECTOR_RELEASE(profile->frame_inputs);
    VECTOR_RELEASE(profile->snapshots);
    if (profile->fuller && !--profile->fuller->references)
        profile->fuller->free(profile->fuller);
    free(profile);
}

uint32_t profile_find_type(const struct profile *profile, const char *name) {
    for (uint32_t i = 0; i < profile->types.count; i++)
        if (span_is(profile_string(profile, profile->types.items[i].name), name))
            return i;
    return NO_TYPE;
}

uint32_t profile_default_type(const struct profile *profile) {
    const uint32_t named =
        profile->meta.default_type
            ? profile_find_type(profile, profile_text(profile, profile->meta.default_type))
            : NO_TYPE;
    return named != NO_TYPE ? named : (uint32_t)profile->types.count - 1;
}

struct weight_sums profile_weight_sums(const struct profile *profile, uint32_t type) {
    if (profile->fuller && profile->fuller->weights)
        return profile->fuller->weights[type];
    const uint32_t counter = profile->types.items[type].counted_by;
    const int64_t *values = profile_values(profile, type);
    const int64_t *counts = profile_values(profile, counter);
    const double unit = (double)power_of_ten(profile->types.items[counter].places);
    struct weight_sums sums = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const double value = (double)magnitude(values[i]);
        sums.squares += value * value * unit / MAX((double)counts[i], unit);
        sums.sum += value;
    }
    return sums;
}

int64_t profile_unused_snapshot_time(const struct profile *profile, int64_t time_ns) {
    const struct snapshot *snapshots = profile->snapshots.items;
    size_t at = profile->snapshots.count;
    /* Most come in order, so this is short. */
    while (at && snapshots[at - 1].time_ns >= time_ns)
        at--;
    for (; at < profile->snapshots.count && snapshots[at].time_ns <= time_ns; at++)
        time_ns += snapshots[at].time_ns == time_ns && time_ns < INT64_MAX;
    return time_ns;
}
