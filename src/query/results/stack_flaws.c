#include "query/results/stack_flaws.h"

#include "model/tree_slices.h"

enum { MOST_SHALLOW_CALLS = 2, LEAST_NAMELESS_STRETCH = 3 };

struct stack_flaws {
    uint32_t nameless_frame;
    uint8_t flaws, nameless_run, calls, traits;
};

/* Of a frame; a stack has those of all its frames. */
enum trait {
    TRAIT_TRUNCATION = 1 << 0,
    TRAIT_NAMELESS = 1 << 1,
    TRAIT_CALL = 1 << 2,    /* found by unwinding the program's own stack */
    TRAIT_NATIVE = 1 << 3,  /* of machine code, which may lack frame pointers */
    TRAIT_NOWHERE = 1 << 4, /* in no binary, as when an unwinder takes data for an address */
    TRAIT_ENTRY = 1 << 5,   /* threads begin here, so nothing above it is missing */
    TRAIT_LIBC = 1 << 6,
    TRAIT_CONTENT = 1 << 7, /* anything but filler */
};

/* stackcollapse-perf.pl, and profview itself, call a nameless frame "[libfoo.so]". */
static struct span library_in_name(struct span name) {
    const bool is_library =
        span_take_prefix(&name, "[") && span_ends_with(name, "]") &&
        (span_ends_with(name, ".so]") || span_find_text(name, ".so.") != SPAN_NOT_FOUND);
    return is_library ? span_head(name, name.length - 1) : SPAN("");
}

struct span stack_flaws_binary(const struct profile *profile, const struct frame *frame) {
    const uint32_t path = profile_mapping(profile, frame->mapping)->path;
    return path ? profile_string(profile, path)
                : library_in_name(profile_string(profile, frame->name));
}

static bool is_placeholder(struct span name) {
    uint64_t address = 0;
    if (span_take_prefix(&name, "0x"))
        return span_take_unsigned(&name, 16, &address) && !name.length;
    return !name.length || span_is(name, "[unknown]") || span_is(name, "<unknown>") ||
           span_starts_with(name, "[unknown] 0x") || library_in_name(name).length;
}

static bool is_entry(struct span name) {
    static const char *const entries[] = {"main",
                                          "_start",
                                          "__libc_start_main",
                                          "__libc_start_call_main",
                                          "start_thread",
                                          "_dl_start",
                                          "clone",
                                          "__clone",
                                          "clone3",
                                          "__clone3",
                                          "thread_start",
                                          "_pthread_start",
                                          "__pthread_start",
                                          "start",
                                          "_lwp_start",
                                          "runtime.goexit",
                                          "runtime.goexit.abi0"};
    name = span_head(name, span_find(name, '@'));
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (name.length && name.data[0] == entries[i][0] && span_is(name, entries[i]))
            return true;
    return false;
}

/* Go always has frame pointers and leaves out its goroutines' roots; interpreters keep their own
 * stacks. */
static bool may_lack_frame_pointers(struct span file) {
    static const char *const endings[] = {".c",  ".cc",  ".cpp", ".cxx", ".C",  ".h",
                                          ".hh", ".hpp", ".tcc", ".S",   ".rs", ".zig"};
    const struct span name = span_basename(file);
    const struct span ending = span_from(name, span_find_last(name, '.'));
    if (ending.length < 2)
        return !ending.length;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ending.data[1] == endings[i][1] && span_is(ending, endings[i]))
            return true;
    return false;
}

/* What a text says, as a name, a binary's path or a file's. Far fewer texts than frames differ. */
enum verdict {
    IS_JUDGED = 1 << 0,
    IS_PLACEHOLDER = 1 << 1,
    IS_ENTRY = 1 << 2,
    HAS_BINARY = 1 << 3,
    IS_LIBC = 1 << 4,
    MAY_BE_NATIVE = 1 << 5,
};

struct verdicts {
    uint8_t as_name, as_binary, as_file;
};

static uint8_t judge_binary(struct span path) {
    const struct span name = span_basename(path);
    const bool is_libc = span_starts_with(name, "libc.so") || span_starts_with(name, "libc-") ||
                         span_starts_with(name, "ld-musl");
    return IS_JUDGED | (name.length ? HAS_BINARY : 0) | (is_libc ? IS_LIBC : 0);
}

static uint8_t judge_name(struct span name) {
    return (uint8_t)(judge_binary(library_in_name(name)) |
                     (is_placeholder(name) ? IS_PLACEHOLDER : 0) | (is_entry(name) ? IS_ENTRY : 0));
}

static uint8_t judge_file(struct span path) {
    return IS_JUDGED | (may_lack_frame_pointers(path) ? MAY_BE_NATIVE : 0);
}

static inline uint8_t judged(const struct profile *profile, uint32_t string, uint8_t *known,
                             uint8_t (*judge)(struct span text)) {
    return *known ? *known : (*known = judge(profile_string(profile, string)));
}

/* `known` is by string. */
static uint8_t traits_of(const struct profile *profile, const struct frame *frame,
                         struct verdicts *known) {
    if (frame_is_filler(frame))
        return 0;
    if (frame->kind == FRAME_TRUNCATED)
        return TRAIT_CONTENT | TRAIT_TRUNCATION;
    const uint32_t text = frame->name ? frame->name : frame->system_name;
    const uint8_t name = judged(profile, text, &known[text].as_name, judge_name);
    unsigned traits = TRAIT_CONTENT | (name & IS_PLACEHOLDER ? TRAIT_NAMELESS : 0);
    if (frame->kind == FRAME_KERNEL || frame->kind == FRAME_THREAD)
        return (uint8_t)traits;
    const uint32_t path = profile_mapping(profile, frame->mapping)->path;
    const uint8_t binary =
        path || !frame->name ? judged(profile, path, &known[path].as_binary, judge_binary) : name;
    traits |= (frame->inlined ? 0 : TRAIT_CALL) | (name & IS_ENTRY ? TRAIT_ENTRY : 0) |
              (binary & IS_LIBC ? TRAIT_LIBC : 0);
    if (traits & TRAIT_NAMELESS && !(binary & HAS_BINARY))
        traits |= TRAIT_NOWHERE;
    if (frame->address && (binary & HAS_BINARY || traits & TRAIT_NOWHERE) &&
        judged(profile, frame->file, &known[frame->file].as_file, judge_file) & MAY_BE_NATIVE)
        traits |= TRAIT_NATIVE;
    return (uint8_t)traits;
}

static struct stack_flaws extend(struct stack_flaws stack, uint32_t frame, uint8_t traits) {
    const unsigned nameless_libc = TRAIT_LIBC | TRAIT_NAMELESS;
    /* A stripped C library that calls into the program is starting it, or one of its threads. */
    if (stack.calls == 1 && stack.nameless_run && traits & TRAIT_CALL && !(traits & TRAIT_LIBC) &&
        (stack.traits & nameless_libc) == nameless_libc)
        traits |= TRAIT_ENTRY;
    if (traits & TRAIT_CALL && (stack.calls || !(traits & TRAIT_NOWHERE)))
        stack.calls = (uint8_t)MIN(stack.calls + 1, MOST_SHALLOW_CALLS + 1);
    if (!(traits & TRAIT_NAMELESS))
        stack.nameless_run = 0;
    else if (!(traits & TRAIT_NOWHERE))
        stack.nameless_run = (uint8_t)MIN(stack.nameless_run + 1, LEAST_NAMELESS_STRETCH);
    if (traits & TRAIT_NAMELESS)
        stack.nameless_frame = frame + 1;
    stack.traits |= traits;
    const bool is_shallow =
        stack.calls && stack.calls <= MOST_SHALLOW_CALLS &&
        (stack.traits & (TRAIT_NATIVE | TRAIT_ENTRY | TRAIT_TRUNCATION)) == TRAIT_NATIVE;
    stack.flaws =
        (uint8_t)((stack.flaws & FLAW_NAMELESS_STRETCH) |
                  (stack.nameless_run == LEAST_NAMELESS_STRETCH ? FLAW_NAMELESS_STRETCH : 0) |
                  (stack.traits & TRAIT_TRUNCATION ? FLAW_TRUNCATED : 0) |
                  (stack.traits & TRAIT_CONTENT ? 0 : FLAW_FILLER) |
                  (traits & TRAIT_NAMELESS ? FLAW_ENDS_NAMELESS : 0) |
                  (is_shallow ? FLAW_SHALLOW : 0));
    return stack;
}

/* By frame; NULL if no stack can have a flaw. */
static uint8_t *find_traits(const struct indexed_profile *indexed) {
    const struct profile *profile = indexed->profile;
    struct verdicts *known = allocate_zeroed(intern_count(&profile->strings), sizeof *known);
    uint8_t *traits = allocate_zeroed(profile->frames.count, sizeof *traits);
    bool may_have_flaws = false;
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        if (!indexed->frame_is_used[i])
            continue;
        traits[i] = traits_of(profile, profile_frame(profile, i), known);
        may_have_flaws |=
            !traits[i] || traits[i] & (TRAIT_TRUNCATION | TRAIT_NAMELESS | TRAIT_NATIVE);
    }
    free(known);
    if (may_have_flaws)
        return traits;
    free(traits);
    return NULL;
}

struct finder {
    const struct indexed_profile *indexed;
    const struct node *nodes;
    const uint8_t *traits, *dropped;
    flawed_samples *found; /* by slice */
};

static inline void step_down(const void *context, void *items, uint32_t slot, uint32_t parent_slot,
                             uint32_t node) {
    const struct finder *finder = context;
    struct stack_flaws *stacks = items;
    const uint32_t frame = finder->nodes[node].frame;
    const uint8_t traits = finder->traits[frame];
    stacks[slot] = stacks[parent_slot];
    /* Nearly all are named frames, below a named one, in a stack that is deep enough. */
    if ((stacks[slot].calls <= MOST_SHALLOW_CALLS) | (stacks[slot].flaws & FLAW_ENDS_NAMELESS) |
        (traits & (TRAIT_NAMELESS | TRAIT_TRUNCATION)))
        stacks[slot] = extend(stacks[slot], frame, traits);
}

static void find_flaws_in(void *context, struct tree_slice *slice) {
    const struct finder finder = *(const struct finder *)context;
    const struct keyed_id *samples = finder.indexed->samples;
    const uint32_t count = (uint32_t)finder.indexed->profile->samples.count;
    struct stack_flaws *stacks = tree_slice_scratch(slice, sizeof *stacks);
    stacks[0] = (struct stack_flaws){0};
    tree_slice_carry_down(slice, stacks, &finder, step_down);
    for (uint32_t i = sorted_seek(samples, 0, count, slice->first);
         i < count && samples[i].key < slice->end; i++) {
        uint32_t node = samples[i].key;
        const struct stack_flaws whole = stacks[tree_slice_slot(slice, node)];
        if (!whole.flaws && !whole.nameless_frame)
            continue;
        while (finder.dropped && finder.dropped[node])
            node = finder.nodes[node].parent;
        const struct stack_flaws kept = stacks[tree_slice_slot(slice, node)];
        VECTOR_PUSH(
            finder.found[slice->index],
            (struct flawed_sample){samples[i], whole.flaws, kept.flaws, kept.nameless_frame});
    }
}

flawed_samples stack_flaws_find(const struct indexed_profile *indexed, const uint8_t *dropped) {
    flawed_samples all = {0};
    uint8_t *traits = find_traits(indexed);
    if (!traits)
        return all;
    const size_t slice_count = tree_most_slices(&indexed->tree);
    struct finder finder = {indexed, indexed->tree.nodes, traits, dropped,
                            allocate_zeroed(slice_count, sizeof all)};
    tree_pass_run(&indexed->tree,
                  (struct tree_pass){find_flaws_in, &finder,
                                     .workers = tree_pass_workers(&indexed->tree, 0)});
    for (size_t i = 0; i < slice_count; i++)
        VECTOR_TAKE_OVER(all, finder.found[i]);
    free(finder.found);
    free(traits);
    return all;
}
