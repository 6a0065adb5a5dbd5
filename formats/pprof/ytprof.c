#include "formats/pprof/ytprof.h"

#include <inttypes.h>

static void warn_of_loss(struct builder *builder, struct span comment) {
    static const struct {
        const char *prefix, *cause;
    } losses[] = {
        {"cpu.signal_overruns=", "timer signal overruns"},
        {"ytprof.queue_overflows=", "queue overflows"},
    };
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        struct span rest = comment;
        uint64_t count = 0;
        if (span_take_prefix(&rest, losses[i].prefix) && span_take_unsigned(&rest, 10, &count) &&
            !rest.length && count)
            builder_note(builder, NOTE_WARNING, "ytprof lost samples to %s: %" PRIu64,
                         losses[i].cause, count);
    }
}

/* A CPU profile has the same two types, but in microseconds and with a period of time. */
static bool is_lock_profile(const struct profile *profile) {
    return profile->types.count == 2 && profile_find_type(profile, "sample") == 0 &&
           profile_find_type(profile, "cpu") == 1 &&
           span_is(profile_string(profile, profile->types.items[1].unit), "nanoseconds") &&
           span_is(profile_string(profile, profile->meta.period_type), "sample");
}

void ytprof_add_notes(struct builder *builder) {
    const size_t count = builder_profile(builder)->notes.count;
    for (size_t i = 0; i < count; i++)
        if (builder_profile(builder)->notes.items[i].kind == NOTE_COMMENT)
            warn_of_loss(builder,
                         builder_string(builder, builder_profile(builder)->notes.items[i].text));
    if (is_lock_profile(builder_profile(builder)))
        builder_note(builder, NOTE_INFO,
                     "a ytprof lock profile: cpu is time spent waiting, in the sampled waits only");
}
