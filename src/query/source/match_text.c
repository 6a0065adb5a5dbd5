#include "query/source/match_text.h"

#include "query/source/extent.h"

enum { MOST_CELLS = 1 << 22, MARGIN_LINES = 100, SAME_SCORE = 8, LEAST_TELLING_BYTES = 4 };

struct version {
    int32_t first; /* the number of its first line */
    size_t count;
    struct span *texts;
    uint32_t *ids;   /* the same for the same text */
    size_t *partner; /* one more than the index on the other side, or 0 */
};

static struct line_range range_of(const struct listing_part *part) {
    const struct line_range sampled = source_sampled_range(part);
    const int32_t start = part->start_line
                              ? part->start_line
                              : source_find_start(part->file, sampled.first, part->name);
    if (start && start <= sampled.last)
        return source_extent(part->file, start, sampled);
    return (struct line_range){
        MAX(sampled.first - MARGIN_LINES, 1),
        (int32_t)MIN((size_t)sampled.last + MARGIN_LINES, part->file->lines.count)};
}

static struct version read_version(const struct listing_part *part, struct intern_table *texts) {
    const struct line_range range = range_of(part);
    const size_t count = (size_t)MAX(range.last - range.first + 1, 0);
    struct version version = {range.first, count, allocate(count, sizeof(struct span)),
                              allocate(count, sizeof(uint32_t)),
                              allocate_zeroed(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++) {
        version.texts[i] = span_trim(part->file->lines.items[(size_t)range.first - 1 + i]);
        version.ids[i] = intern(texts, version.texts[i].data, version.texts[i].length);
    }
    return version;
}

/* Whether the start and the end that two lines share are half of the shorter. */
static bool is_edit_of(struct span a, struct span b) {
    const size_t shorter = MIN(a.length, b.length);
    size_t shared = 0;
    while (shared < shorter && a.data[shared] == b.data[shared])
        shared++;
    for (size_t i = 1; shared < shorter && a.data[a.length - i] == b.data[b.length - i]; i++)
        shared++;
    return shared >= LEAST_TELLING_BYTES && 2 * shared >= shorter;
}

/* A brace or a blank line says less about where it belongs than a statement does. */
static uint32_t score(const struct version *base, size_t i, const struct version *new, size_t j) {
    if (base->ids[i] == new->ids[j])
        return base->texts[i].length < LEAST_TELLING_BYTES ? 1 : SAME_SCORE;
    return !base->partner[i] && !new->partner[j] && is_edit_of(base->texts[i], new->texts[j]) ? 2
                                                                                              : 0;
}

static size_t count_of(const struct version *version, uint32_t id, size_t *last) {
    size_t count = 0;
    for (size_t i = 0; i < version->count; i++)
        if (version->ids[i] == id) {
            *last = i;
            count++;
        }
    return count;
}

/* A statement that each side has once is the same one, wherever it went. */
static void pair_unique(struct version *base, struct version *new) {
    for (size_t i = 0, j = 0, same = 0; i < base->count; i++)
        if (base->texts[i].length >= LEAST_TELLING_BYTES && count_of(new, base->ids[i], &j) == 1 &&
            count_of(base, base->ids[i], &same) == 1) {
            base->partner[i] = j + 1;
            new->partner[j] = i + 1;
        }
}

static void add_anchor(struct version *base, size_t i, struct version *new, size_t j,
                       bool *is_anchor) {
    base->partner[i] = j + 1;
    new->partner[j] = i + 1;
    is_anchor[i] = true;
}

/* The common subsequence with the best score. */
static void pair_in_order(struct version *base, struct version *new, bool *is_anchor) {
    const size_t width = new->count + 1;
    uint32_t *best = allocate_zeroed((base->count + 1) * width, sizeof *best);
    for (size_t i = base->count; i--;)
        for (size_t j = new->count; j--;) {
            const uint32_t paired = best[(i + 1) * width + j + 1] + score(base, i, new, j);
            const uint32_t skipped = MAX(best[(i + 1) * width + j], best[i * width + j + 1]);
            best[i * width + j] = MAX(paired, skipped);
        }
    for (size_t i = 0, j = 0; i < base->count && j < new->count;) {
        const uint32_t gain = score(base, i, new, j);
        if (gain && best[i * width + j] == best[(i + 1) * width + j + 1] + gain)
            add_anchor(base, i++, new, j++, is_anchor);
        else if (best[i * width + j] == best[(i + 1) * width + j])
            i++;
        else
            j++;
    }
    free(best);
}

bool match_by_text(struct listing_part *const sides[SIDE_COUNT], line_map *map) {
    struct intern_table texts = {0};
    struct version versions[SIDE_COUNT] = {read_version(sides[SIDE_BASE], &texts),
                                           read_version(sides[SIDE_NEW], &texts)};
    struct version *base = &versions[SIDE_BASE];
    struct version *new = &versions[SIDE_NEW];
    const bool fits = base->count && new->count && base->count *new->count <= MOST_CELLS;
    if (fits) {
        bool *is_anchor = allocate_zeroed(base->count, sizeof *is_anchor);
        pair_unique(base, new);
        pair_in_order(base, new, is_anchor);
        for (size_t i = 0; i < base->count; i++) {
            const int32_t other = base->partner[i] ? new->first + (int32_t)base->partner[i] - 1 : 0;
            VECTOR_PUSH(*map, (struct line_pair){{base->first + (int32_t)i, other}, is_anchor[i]});
        }
        for (size_t j = 0; j < new->count; j++)
            if (!new->partner[j])
                VECTOR_PUSH(*map, (struct line_pair){{0, new->first + (int32_t)j}, false});
        free(is_anchor);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(versions[side].texts);
        free(versions[side].ids);
        free(versions[side].partner);
    }
    intern_release(&texts);
    return fits;
}
