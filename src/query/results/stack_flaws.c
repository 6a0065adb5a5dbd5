#include "query/results/stack_flaws.h"

#include "base/pool.h"

enum { MOST_SHALLOW_CALLS = 2, LEAST_NAMELESS_STRETCH = 3, PART_FRAMES = 1 << 13 };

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

static uint8_t traits_of(const struct profile *profile, const struct frame *frame) {
    if (frame_is_filler(frame))
        return 0;
    if (frame->kind == FRAME_TRUNCATED)
        return TRAIT_CONTENT | TRAIT_TRUNCATION;
    const struct span name =
        profile_string(profile, frame->name ? frame->name : frame->system_name);
    const struct span binary = span_basename(stack_flaws_binary(profile, frame));
    unsigned traits = TRAIT_CONTENT | (is_placeholder(name) ? TRAIT_NAMELESS : 0);
    if (frame->kind == FRAME_KERNEL || frame->kind == FRAME_THREAD)
        return (uint8_t)traits;
    traits |= (frame->inlined ? 0 : TRAIT_CALL) | (is_entry(name) ? TRAIT_ENTRY : 0);
    if (traits & TRAIT_NAMELESS && !binary.length)
        traits |= TRAIT_NOWHERE;
    if (frame->address && (binary.length || traits & TRAIT_NOWHERE) &&
        may_lack_frame_pointers(profile_string(profile, frame->file)))
        traits |= TRAIT_NATIVE;
    if (span_starts_with(binary, "libc.so") || span_starts_with(binary, "libc-") ||
        span_starts_with(binary, "ld-musl"))
        traits |= TRAIT_LIBC;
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

/* A node that differs from its parent. Few do, so only these are kept. */
struct change {
    uint32_t node, end;
    struct stack_flaws stack;
};

struct flaw_finder {
    const struct indexed_profile *indexed;
    uint8_t *traits; /* by frame */
    atomic_bool may_have_flaws;
    uint32_t next_node;
    VECTOR(struct change) path; /* to the node before that */
};

static void find_traits(void *context, size_t part) {
    struct flaw_finder *finder = context;
    const struct profile *profile = finder->indexed->profile;
    const uint32_t first = (uint32_t)part * PART_FRAMES;
    bool may_have_flaws = false;
    for (uint32_t i = first; i < MIN(first + PART_FRAMES, intern_count(&profile->frames)); i++) {
        if (!finder->indexed->frame_is_used[i])
            continue;
        const uint8_t traits = finder->traits[i] = traits_of(profile, profile_frame(profile, i));
        may_have_flaws |= !traits || traits & (TRAIT_TRUNCATION | TRAIT_NAMELESS | TRAIT_NATIVE);
    }
    if (may_have_flaws)
        finder->may_have_flaws = true;
}

struct flaw_finder *flaw_finder_new(const struct indexed_profile *indexed) {
    const uint32_t frame_count = intern_count(&indexed->profile->frames);
    struct flaw_finder *finder = allocate_zeroed(1, sizeof *finder);
    finder->indexed = indexed;
    finder->traits = allocate_zeroed(frame_count, sizeof *finder->traits);
    finder->next_node = 1;
    VECTOR_PUSH(finder->path, (struct change){.end = UINT32_MAX});
    pool_for_each((frame_count + PART_FRAMES - 1) / PART_FRAMES, find_traits, finder);
    if (finder->may_have_flaws)
        return finder;
    flaw_finder_free(finder);
    return NULL;
}

void flaw_finder_free(struct flaw_finder *finder) {
    if (!finder)
        return;
    free(finder->traits);
    VECTOR_RELEASE(finder->path);
    free(finder);
}

/* Takes at least one node, and more while they change nothing. */
static void advance(struct flaw_finder *finder, uint32_t last_wanted) {
    const struct node *nodes = finder->indexed->tree.nodes;
    const uint8_t *traits = finder->traits;
    uint32_t node = finder->next_node;
    while (node >= VECTOR_LAST(finder->path).end)
        finder->path.count--;
    const struct change above = VECTOR_LAST(finder->path);
    /* Nearly always: named frames, below a named one, in a stack that is deep enough. */
    if (above.stack.calls > MOST_SHALLOW_CALLS && !above.stack.nameless_run &&
        !(above.stack.flaws & FLAW_ENDS_NAMELESS))
        while (node < above.end &&
               !(traits[nodes[node].frame] & (TRAIT_NAMELESS | TRAIT_TRUNCATION)))
            if (node++ == last_wanted)
                break;
    if (node == finder->next_node) {
        const struct node at = nodes[node];
        VECTOR_PUSH(finder->path, (struct change){node++, at.end,
                                                  extend(above.stack, at.frame, traits[at.frame])});
    }
    finder->next_node = node;
}

struct stack_flaws flaw_finder_at(struct flaw_finder *finder, uint32_t node) {
    while (finder->next_node <= node)
        advance(finder, node);
    const struct change *change = &VECTOR_LAST(finder->path);
    while (change->node > node)
        change--;
    return change->stack;
}
