/* dotnet-trace and PerfView write frames that are no functions. Each stack ends in a marker for
 * what the thread was doing, and starts with frames for its process and thread. */
#include "formats/speedscope/speedscope.h"

static bool is_marker(struct span name) {
    static const char *const markers[] = {"CPU_TIME",     "UNMANAGED_CODE_TIME", "BLOCKED_TIME",
                                          "AWAIT_TIME",   "DISK_TIME",           "NETWORK_TIME",
                                          "READIED_TIME", "HARD_FAULT"};
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (span_is(name, markers[i]))
            return true;
    return false;
}

static bool is_heading(struct span name) {
    return span_is(name, "Threads") || span_is(name, "(Non-Activities)") ||
           span_is(name, "(Activities)") || span_starts_with(name, "Thread (") ||
           span_starts_with(name, "Process64 ") || span_starts_with(name, "Process32 ");
}

struct unmarking {
    struct builder *builder;
    const uint32_t *frames; /* by index in the file */
    uint32_t *states;       /* the same: a marker's name, or 0 */
};

static uint32_t add_state(void *context, uint32_t node, uint32_t labels) {
    const struct unmarking *unmarking = context;
    const struct profile *profile = builder_profile(unmarking->builder);
    const uint32_t state = node ? unmarking->states[profile->nodes.items[node].frame] : 0;
    if (!state)
        return labels;
    const struct label_set known = profile_labels(profile, labels);
    struct label both[2] = {{.key = builder_add_text(unmarking->builder, "state"), .text = state}};
    if (known.count)
        both[1] = known.items[0]; /* the profile's name is the only one */
    return builder_add_labels(unmarking->builder, both, known.count ? 2 : 1);
}

static struct frame_list unless_marker(void *context, uint32_t index) {
    const struct unmarking *unmarking = context;
    return (struct frame_list){&unmarking->frames[index], !unmarking->states[index]};
}

bool speedscope_resolve_dotnet_frames(struct speedscope *file) {
    struct builder *builder = file->reader->builder;
    struct unmarking unmarking = {builder, file->frames.items,
                                  allocate_zeroed(file->frames.count, sizeof(uint32_t))};
    bool has_markers = false;
    for (size_t i = 0; i < file->frames.count; i++) {
        const struct frame *frame = profile_frame(builder_profile(builder), file->frames.items[i]);
        if (!frame->file && is_marker(builder_string(builder, frame->name))) {
            unmarking.states[i] = frame->name;
            has_markers = true;
        }
    }
    for (size_t i = 0; has_markers && i < file->frames.count; i++) {
        struct frame frame = *profile_frame(builder_profile(builder), file->frames.items[i]);
        if (is_heading(builder_string(builder, frame.name))) {
            frame.kind = FRAME_THREAD;
            file->frames.items[i] = builder_add_frame(builder, frame);
        }
    }
    if (has_markers) {
        builder_relabel_samples(builder, add_state, &unmarking);
        builder_expand_frames(builder, unless_marker, &unmarking);
        builder_note(builder, NOTE_INFO,
                     "frames such as CPU_TIME became the label state; the time includes waiting, "
                     "and --where state=CPU_TIME keeps only managed code");
    }
    free(unmarking.states);
    return has_markers;
}
