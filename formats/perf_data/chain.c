#include "formats/perf_data/chain.h"

#include "base/processor.h"

/* From here up, a word of a chain says whose addresses follow. */
#define FIRST_MARKER ((uint64_t)-4095)

struct walk {
    struct perf_machine *machine;
    struct perf_space *process;
    enum perf_mode mode;
    struct perf_space *space; /* of that mode */
    struct perf_stretch recent;
    uint32_t *next; /* the last place written; they go downwards from the leaf */
};

static void enter(struct walk *walk, enum perf_mode mode) {
    walk->mode = mode;
    walk->space = mode == MODE_KERNEL ? walk->machine->kernel
                  : mode == MODE_USER ? walk->process
                                      : NULL;
    walk->recent = walk->space ? walk->space->recent : (struct perf_stretch){0};
}

__attribute__((noinline)) static uint32_t look_up(struct walk *walk, uint64_t address,
                                                  uint64_t step_back) {
    const uint64_t inside = address - step_back;
    const struct perf_map *map = perf_space_find(walk->space, inside);
    if (!map)
        return perf_machine_stray_place(walk->machine, walk->mode,
                                        walk->mode == MODE_KERNEL && address ? inside : address);
    const uint64_t offset = inside - map->base;
    const struct perf_window *window = perf_code_window(&walk->machine->code, map->segment, offset);
    if (!window)
        return perf_code_any_place(&walk->machine->code, map->segment, offset);
    const uint32_t into_window = (uint32_t)(offset - window->offset);
    const uint32_t before = (uint32_t)MIN(into_window, inside - map->start);
    walk->recent = walk->space->recent = (struct perf_stretch){
        inside - before, before + (uint32_t)MIN(window->length - into_window, map->limit - inside),
        window->first_place + into_window - before};
    return walk->recent.first_place + before;
}

/* A return address is already in the next line, or even the next function, so it is stepped back.
 */
static inline uint32_t place_of(struct walk *walk, uint64_t address, uint64_t step_back) {
    const uint64_t offset = address - step_back - walk->recent.start;
    return offset < walk->recent.length ? walk->recent.first_place + (uint32_t)offset
                                        : look_up(walk, address, step_back);
}

static void add(struct walk *walk, uint64_t address) {
    const uint32_t place = place_of(walk, address, 0);
    *--walk->next = place;
}

/* MODE_UNKNOWN if it is no marker that is known, but junk that the kernel took for an address. */
static enum perf_mode mode_after(uint64_t marker) {
    switch ((int64_t)marker) {
    case -32:
        return MODE_HYPERVISOR;
    case -128:
        return MODE_KERNEL;
    case -512:
        return MODE_USER;
    case -2176:
        return MODE_GUEST_KERNEL;
    case -2048:
    case -2560:
        return MODE_GUEST_USER;
    default:
        return MODE_UNKNOWN;
    }
}

static bool starts_with_address(struct span chain, bool is_swapped) {
    return chain.length && perf_word_at(chain.data, is_swapped) < FIRST_MARKER;
}

/* Each returns the chain from its next marker on. */
static struct span skip_addresses(struct span chain, bool is_swapped) {
    while (starts_with_address(chain, is_swapped))
        chain = span_from(chain, sizeof(uint64_t));
    return chain;
}

/* Most of a recording passes through one of these two. Each writes the places of addresses, going
 * down from `next`, until one is outside the stretch, and says how many were not. */
static size_t place_plainly(const char *words, size_t count, struct perf_stretch stretch,
                            uint32_t *next) {
    size_t done = 0;
    for (; done < count; done++) {
        const uint64_t offset = perf_word_at(words + done * sizeof offset, false) - stretch.start;
        if (offset >= stretch.length)
            break;
        *--next = stretch.first_place + (uint32_t)offset;
    }
    return done;
}

#ifdef MAY_HAVE_AVX2
/* It may write too far, into room that the rest of the addresses have. */
USES_AVX2 static size_t place_by_fours(const char *words, size_t count, struct perf_stretch stretch,
                                       uint32_t *next) {
    enum { LANES = 4 };
    if (count < LANES)
        return place_plainly(words, count, stretch, next);
    /* Vectors compare only with signs, so both sides are moved down by half the range. */
    const __m256i start = _mm256_set1_epi64x((int64_t)(stretch.start ^ UINT64_C(1) << 63));
    const __m256i length = _mm256_set1_epi64x(INT64_MIN + stretch.length);
    const __m256i low_halves_reversed = _mm256_setr_epi32(6, 4, 2, 0, 0, 0, 0, 0);
    const __m128i first_place = _mm_set1_epi32((int32_t)stretch.first_place);
    for (size_t done = 0;; done = MIN(done + LANES, count - LANES)) {
        const __m256i offsets = _mm256_sub_epi64(
            _mm256_loadu_si256((const void *)(words + done * sizeof(uint64_t))), start);
        const __m256i narrow = _mm256_permutevar8x32_epi32(offsets, low_halves_reversed);
        _mm_storeu_si128((void *)(next - done - LANES),
                         _mm_add_epi32(_mm256_castsi256_si128(narrow), first_place));
        const unsigned inside =
            (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(length, offsets)));
        if ((inside != (1U << LANES) - 1) | (done + LANES == count))
            return done + (size_t)__builtin_ctz(~inside);
    }
}
#else
#define place_by_fours place_plainly
#endif

static struct span add_callers(struct walk *walk, struct span chain, bool is_swapped) {
    while (starts_with_address(chain, is_swapped)) {
        const uint32_t place = place_of(walk, perf_word_at(chain.data, is_swapped), 1);
        *--walk->next = place;
        chain = span_from(chain, sizeof(uint64_t));
        struct perf_stretch returns = walk->recent;
        if (is_swapped || returns.start++ + returns.length >= FIRST_MARKER)
            continue;
        const size_t count = chain.length / sizeof(uint64_t);
        const size_t done = walk->machine->has_avx2
                                ? place_by_fours(chain.data, count, returns, walk->next)
                                : place_plainly(chain.data, count, returns, walk->next);
        walk->next -= done;
        chain = span_from(chain, done * sizeof(uint64_t));
    }
    return chain;
}

/* The hardware gives each call's own address, and the start of the function that it called. */
static void add_hardware_calls(struct walk *walk, const struct perf_fields *sample, bool has_leaf) {
    enter(walk, MODE_USER);
    if (!has_leaf)
        add(walk, perf_word_at(sample->calls.data + sizeof(uint64_t), sample->is_swapped));
    for (size_t at = 0; at < sample->calls.length; at += BRANCH_BYTES)
        add(walk, perf_word_at(sample->calls.data + at, sample->is_swapped));
}

/* The leaf is always the sampled address, as in perf report. A chain starts where the interrupt
 * came, which for a precise event is a little later, and may lack the kernel's part or the user's.
 */
static void walk_sample(struct walk *walk, const struct perf_fields *sample, bool omits_user) {
    const enum perf_mode own_mode = sample->mode ? sample->mode : MODE_USER;
    bool has_own_leaf = sample->ip != 0;
    bool has_user_leaf = has_own_leaf && own_mode == MODE_USER;
    enter(walk, own_mode);
    if (has_own_leaf && !(omits_user && has_user_leaf))
        add(walk, sample->ip);
    enum perf_mode mode = own_mode;
    for (struct span chain = sample->chain; mode != MODE_UNKNOWN;) {
        const bool is_left_out =
            mode == MODE_USER ? omits_user : has_own_leaf && own_mode == MODE_USER;
        if (!is_left_out && starts_with_address(chain, sample->is_swapped)) {
            if (mode != walk->mode)
                enter(walk, mode);
            /* The first address after a marker is exact. */
            if (!has_own_leaf || mode != own_mode)
                add(walk, perf_word_at(chain.data, sample->is_swapped));
            if (mode != MODE_USER || !sample->calls.length)
                chain = add_callers(walk, span_from(chain, sizeof(uint64_t)), sample->is_swapped);
            has_own_leaf = false;
            has_user_leaf |= mode == MODE_USER;
        }
        chain = skip_addresses(chain, sample->is_swapped);
        if (!chain.length)
            break;
        mode = mode_after(perf_word_at(chain.data, sample->is_swapped));
        chain = span_from(chain, sizeof(uint64_t));
    }
    if (sample->calls.length && !omits_user)
        add_hardware_calls(walk, sample, has_user_leaf);
}

static struct walk begin(struct perf_machine *machine, struct perf_space *process, size_t room,
                         id_vector *places) {
    enum { FETCH_AHEAD = 256, PLACES_IN_A_LINE = 16 };
    VECTOR_RESERVE(*places, places->count + room + FETCH_AHEAD);
    /* Another core read this memory last. */
    __builtin_prefetch(places->items + places->count + FETCH_AHEAD, 1);
    __builtin_prefetch(places->items + places->count + FETCH_AHEAD - PLACES_IN_A_LINE, 1);
    places->count += room;
    return (struct walk){machine, process, .next = places->items + places->count};
}

size_t perf_chain_add(struct perf_machine *machine, struct perf_space *process,
                      const struct perf_fields *sample, bool omits_user, id_vector *places) {
    const size_t room = 1 + (sample->chain.length + sample->calls.length) / sizeof(uint64_t);
    struct walk walk = begin(machine, process, room, places);
    walk_sample(&walk, sample, omits_user);
    return (size_t)(walk.next - places->items);
}

void perf_chain_add_unwound(struct perf_machine *machine, struct perf_space *process,
                            const uint64_t *addresses, size_t count, id_vector *places) {
    struct walk walk = begin(machine, process, count, places);
    enter(&walk, MODE_USER);
    for (size_t i = 0; i < count; i++)
        add(&walk, addresses[i]);
}
