#include "symbols/unwind/cuts.h"

#include "symbols/unwind/thread_state.h"

struct cause {
    uint32_t end;    /* enum walk_end */
    uint32_t detail; /* the size of the copy, or the path of the code */
};

void cuts_add(struct cuts *cuts, struct walk_result result, uint32_t asked_size) {
    struct cause cause = {result.end, 0};
    if (result.end == WALK_TOO_DEEP)
        cause.detail = asked_size;
    else if (result.end != WALK_LOST && result.mapping)
        cause.detail = result.mapping->path;
    const uint32_t id = intern(&cuts->causes, &cause, sizeof cause);
    if (id == cuts->counts.count)
        VECTOR_PUSH(cuts->counts, 0);
    cuts->counts.items[id]++;
}

static char *cure_for_depth(uint32_t size) {
    /* The kernel takes the rest of the sample off the largest size. */
    enum { NEARLY_LARGEST_BYTES = LARGEST_COPY_BYTES - 4096, GROWTH = 4 };
    if (size >= NEARLY_LARGEST_BYTES)
        return string_copy("; they are deeper than perf can copy, so build with frame pointers and "
                           "record with -g");
    return string_format("; record more than %u bytes of each with --call-graph dwarf,%u", size,
                         MIN(MAX(size, 8192U) * GROWTH, (unsigned)LARGEST_COPY_BYTES));
}

/* NULL if there is none. */
static char *cure_for(struct cause cause, const struct profile *profile) {
    if (cause.end == WALK_TOO_DEEP)
        return cure_for_depth(cause.detail);
    if (cause.end == WALK_LOST_IN_GO)
        return string_copy("; record Go with -g, which follows it from one stack to another");
    if (!cause.detail)
        return NULL;
    const struct span path = mapping_path(profile, &(struct mapping){.path = cause.detail});
    if (cause.end == WALK_NO_BINARY)
        return string_format("; give the recorded build of %.*s to --binary or --symbols",
                             SPAN_QUOTE(span_basename(path)));
    if (is_generated_code(path))
        return string_copy("; have the runtime keep frame pointers in the code that it generates");
    return string_format("; build %.*s with unwind tables or frame pointers",
                         SPAN_QUOTE(span_basename(path)));
}

void cuts_advise(const struct cuts *cuts, struct builder *builder) {
    if (!cuts->counts.count)
        return;
    uint32_t most = 0;
    for (uint32_t id = 1; id < cuts->counts.count; id++)
        most = cuts->counts.items[id] > cuts->counts.items[most] ? id : most;
    const struct cause *cause = intern_get(&cuts->causes, most);
    char *cure = cure_for(*cause, builder_profile(builder));
    builder_metadata(builder)->cure_for_cuts = cure ? builder_add_text(builder, cure) : 0;
    free(cure);
}

void cuts_release(struct cuts *cuts) {
    intern_release(&cuts->causes);
    VECTOR_RELEASE(cuts->counts);
}
