#include "symbols/jit/generated_code.h"

#include "base/pool.h"
#include "symbols/jit/files.h"

/* What was at a frame's address from some time on. */
struct version {
    int64_t since_ns; /* on the monotonic clock */
    uint32_t symbol, file;
    int32_t line;
    uint32_t earlier; /* the version before it; 0 for none */
};

struct place {
    uint32_t mapping, frame;
    uint64_t address;
};

struct naming {
    struct builder *builder;
    uint32_t (*spell)(struct builder *builder, uint32_t symbol);
    VECTOR(struct version) versions; /* the first is unused */
    uint32_t *latest;                /* by frame */
    bool has_history;

    /* While samples are moved. */
    bool *is_below_reuse; /* by node */
    id_vector path;
    size_t next_sample;
};

static int compare_places(const void *left, const void *right) {
    const struct place *a = left;
    const struct place *b = right;
    return a->mapping != b->mapping ? COMPARE(a->mapping, b->mapping)
                                    : COMPARE(a->address, b->address);
}

static size_t seek(const struct place *places, size_t count, uint64_t address) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (places[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_version(struct naming *naming, const struct jit_listing *listing,
                        const struct jit_code *code, const struct place *place) {
    const struct jit_line *line = jit_listing_line(listing, code, place->address);
    const struct version version = {.since_ns = code->time_ns,
                                    .symbol = builder_add_string(naming->builder, code->name),
                                    .file =
                                        line ? builder_add_string(naming->builder, line->file) : 0,
                                    .line = line ? line->number : 0,
                                    .earlier = naming->latest[place->frame]};
    const struct version *last = &naming->versions.items[version.earlier];
    if (version.symbol == last->symbol && version.file == last->file && version.line == last->line)
        return;
    naming->latest[place->frame] = (uint32_t)naming->versions.count;
    VECTOR_PUSH(naming->versions, version);
}

/* Names those of one process's places that have no name yet, and releases the file. */
static void apply_file(struct naming *naming, struct jit_file file, const struct place *places,
                       size_t count, const char *cure) {
    const size_t first_version = naming->versions.count;
    const bool knows_times =
        file.listing.has_monotonic_times && builder_metadata(naming->builder)->has_monotonic_clock;
    for (size_t i = 0; i < file.listing.codes.count; i++) {
        const struct jit_code *code = &file.listing.codes.items[i];
        for (size_t at = seek(places, count, code->start);
             code->name.length && at < count && places[at].address - code->start < code->size; at++)
            if (!naming->latest[places[at].frame] ||
                naming->latest[places[at].frame] >= first_version)
                add_version(naming, &file.listing, code, &places[at]);
    }
    size_t named = 0;
    size_t reused = 0;
    for (size_t i = 0; i < count; i++) {
        if (naming->latest[places[i].frame] < first_version)
            continue;
        struct version *version = &naming->versions.items[naming->latest[places[i].frame]];
        named++;
        reused += version->earlier != 0;
        version->earlier = knows_times ? version->earlier : 0;
    }
    naming->has_history |= knows_times && reused;
    if (named)
        builder_note(naming->builder, NOTE_INFO, "named %zu of %zu addresses from %s", named, count,
                     file.path);
    if (reused && !knows_times)
        builder_note(naming->builder, NOTE_WARNING,
                     "%s has several functions at %zu of %zu sampled addresses, and the last is "
                     "taken; to tell them apart by time, %s",
                     file.path, reused, named, cure);
    jit_file_release(&file);
}

static void find_versions(struct naming *naming, const string_vector *folders) {
    const struct profile *profile = builder_profile(naming->builder);
    VECTOR(struct place) places = {0};
    for (uint32_t id = 0; id < profile->frames.count; id++) {
        const struct frame *frame = profile_frame(profile, id);
        if (frame->kind == FRAME_JIT && !frame->name &&
            mapping_is_generated(profile, profile_mapping(profile, frame->mapping)))
            VECTOR_PUSH(places, (struct place){frame->mapping, id, frame->address});
    }
    VECTOR_SORT(places, compare_places);
    for (size_t first = 0, end = 0; first < places.count && !task_is_cancelled(); first = end) {
        while (end < places.count && places.items[end].mapping == places.items[first].mapping)
            end++;
        const struct mapping *mapping = profile_mapping(profile, places.items[first].mapping);
        apply_file(naming, jit_file_read_dump(naming->builder, mapping, folders),
                   &places.items[first], end - first, "record with -k mono");
        apply_file(naming, jit_file_read_map(naming->builder, mapping, folders),
                   &places.items[first], end - first,
                   "have the runtime write a jitdump, and record with -k mono");
    }
    VECTOR_RELEASE(places);
}

static uint32_t add_named(const struct naming *naming, struct frame frame,
                          const struct version *version) {
    frame.name = naming->spell(naming->builder, version->symbol);
    frame.system_name = version->symbol;
    frame.file = version->file;
    frame.line = version->line;
    return builder_add_frame(naming->builder, frame);
}

static const struct version *latest_of(const struct naming *naming, uint32_t frame) {
    return &naming->versions.items[naming->latest[frame]];
}

/* Builds the sample's stack again from its first reused address down. */
static uint32_t move_sample(void *context, uint32_t node) {
    struct naming *naming = context;
    const struct profile *profile = builder_profile(naming->builder);
    const int64_t time_ns = samples_time(&profile->samples, naming->next_sample++);
    int64_t monotonic_ns = 0;
    if (time_ns == NO_TIME ||
        __builtin_sub_overflow(time_ns, profile->meta.monotonic_zero_ns, &monotonic_ns))
        return node;
    for (; naming->is_below_reuse[node]; node = profile->nodes.items[node].parent)
        VECTOR_PUSH(naming->path, profile->nodes.items[node].frame);
    while (naming->path.count) {
        uint32_t frame = naming->path.items[--naming->path.count];
        const struct version *version = latest_of(naming, frame);
        while (version->earlier && version->since_ns > monotonic_ns)
            version = &naming->versions.items[version->earlier];
        if (version != latest_of(naming, frame))
            frame = add_named(naming, *profile_frame(profile, frame), version);
        node = builder_add_child(naming->builder, node, frame);
    }
    return node;
}

static void move_samples(struct naming *naming) {
    const struct profile *profile = builder_profile(naming->builder);
    naming->is_below_reuse = allocate_zeroed(profile->nodes.count, sizeof *naming->is_below_reuse);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct node node = profile->nodes.items[i];
        naming->is_below_reuse[i] =
            naming->is_below_reuse[node.parent] || latest_of(naming, node.frame)->earlier;
    }
    builder_move_samples(naming->builder, move_sample, naming);
    free(naming->is_below_reuse);
    VECTOR_RELEASE(naming->path);
}

/* The frames that moving samples added have names. */
static void rewrite_frame(void *context, struct builder *builder, uint32_t id, struct frame frame,
                          id_vector *frames) {
    const struct naming *naming = context;
    VECTOR_PUSH(*frames, !frame.name && naming->latest[id]
                             ? add_named(naming, frame, latest_of(naming, id))
                             : builder_add_frame(builder, frame));
}

void generated_code_name(struct builder *builder, const string_vector *folders,
                         uint32_t (*spell)(struct builder *builder, uint32_t symbol)) {
    struct naming naming = {.builder = builder, .spell = spell};
    naming.latest = allocate_zeroed(builder_profile(builder)->frames.count, sizeof *naming.latest);
    VECTOR_PUSH(naming.versions, (struct version){0});
    find_versions(&naming, folders);
    if (naming.has_history)
        move_samples(&naming);
    if (naming.versions.count > 1)
        builder_rewrite_frames(builder, (struct frame_rewriter){rewrite_frame, .context = &naming});
    VECTOR_RELEASE(naming.versions);
    free(naming.latest);
}
