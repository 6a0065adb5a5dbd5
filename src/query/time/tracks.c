#include "query/time/tracks.h"

#include "base/pool.h"

enum { FAN_BITS = 4, FAN = 1 << FAN_BITS, SUMMARIES_PER_TASK = 1 << 12, ORDER_BITS = 31 };

double column_total(const struct column *column) {
    double total = 0;
    for (size_t band = 0; band < BAND_COUNT; band++)
        total += column->bands[band];
    return total;
}

void column_add(struct column *sum, const struct column *column) {
    for (size_t band = 0; band < BAND_COUNT; band++)
        sum->bands[band] += column->bands[band];
}

static int64_t entry_time(const struct filtered_run *filtered, uint32_t entry) {
    return samples_time(&filtered->profile->samples, filtered->entries[entry].id);
}

static double entry_size(const struct filtered_run *filtered, uint32_t entry) {
    return (double)(filtered->sizes[entry + 1] - filtered->sizes[entry]);
}

/* An instant lasts a nanosecond. */
static struct time_range entry_extent(const struct tracks *tracks, uint32_t entry, bool spreads) {
    const int64_t start_ns = MIN(entry_time(tracks->filtered, entry), INT64_MAX - 1);
    const double length_ns =
        spreads ? entry_size(tracks->filtered, entry) * tracks->ns_per_value : 0;
    int64_t end_ns = 0;
    if (__builtin_add_overflow(start_ns, (int64_t)MAX(MIN(length_ns + 0.5, 0x1p62), 1), &end_ns))
        end_ns = INT64_MAX;
    return (struct time_range){start_ns, end_ns};
}

static double length_of(struct time_range range) {
    return time_range_is_empty(range)
               ? 0
               : (double)((uint64_t)range.until_ns - (uint64_t)range.since_ns);
}

/* Of the entries, below level 0. */
static size_t count_below(const struct tracks *tracks, size_t level) {
    return level ? tracks->level_starts[level] - tracks->level_starts[level - 1]
                 : tracks->starts[tracks->count];
}

struct summing {
    const struct tracks *tracks;
    void (*add)(void *target, size_t level, size_t summary, size_t below);
    void *target;
    size_t level;
};

static void summarise_some(void *context, size_t task) {
    const struct summing *summing = context;
    const size_t level = summing->level;
    const size_t *starts = summing->tracks->level_starts;
    const size_t end =
        MIN((task + 1) * SUMMARIES_PER_TASK * FAN, count_below(summing->tracks, level));
    for (size_t i = task * SUMMARIES_PER_TASK * FAN; i < end; i++)
        summing->add(summing->target, level, starts[level] + i / FAN,
                     level ? starts[level - 1] + i : i);
}

/* Adds each entry to its summary, and then each summary to the one above. */
static void summarise(struct summing summing) {
    for (; summing.level < summing.tracks->level_count; summing.level++)
        pool_for_each(count_below(summing.tracks, summing.level) / FAN / SUMMARIES_PER_TASK + 1,
                      summarise_some, &summing);
}

static void add_extent(void *target, size_t level, size_t summary, size_t below) {
    const struct tracks *tracks = target;
    const struct time_range added =
        level ? tracks->extents[below] : entry_extent(tracks, tracks->entries[below], true);
    struct time_range *extent = &tracks->extents[summary];
    extent->since_ns = MIN(extent->since_ns, added.since_ns);
    extent->until_ns = MAX(extent->until_ns, added.until_ns);
}

/* Takes over the entries, which are in order and keyed by track. */
static void finish(struct tracks *tracks, struct keyed_id *order, size_t count) {
    tracks->entries = allocate(count, sizeof *tracks->entries);
    tracks->starts = allocate_zeroed(tracks->count + 1, sizeof *tracks->starts);
    for (size_t i = 0; i < count; i++) {
        tracks->entries[i] = order[i].id;
        tracks->starts[order[i].key + 1]++;
    }
    free(order);
    for (size_t i = 0; i < tracks->count; i++)
        tracks->starts[i + 1] += tracks->starts[i];
    size_t total = 0;
    do {
        count = MAX((count + FAN - 1) / FAN, 1);
        tracks->level_starts[++tracks->level_count] = total += count;
    } while (count > 1);
    tracks->extents = allocate(total, sizeof *tracks->extents);
    for (size_t i = 0; i < total; i++)
        tracks->extents[i] = (struct time_range){INT64_MAX, INT64_MIN};
    summarise((struct summing){tracks, add_extent, tracks, 0});
}

static bool is_tracked(const struct filtered_run *filtered, uint32_t entry) {
    return entry_time(filtered, entry) != NO_TIME && filtered_run_value(filtered, entry);
}

/* The order need not be exact, since each summary knows its extent. */
struct tracks tracks_new(const struct filtered_run *filtered, double ns_per_value) {
    struct tracks tracks = {filtered, ns_per_value, 1, .sizes = allocate_zeroed(1, sizeof(double))};
    const uint64_t start_ns = (uint64_t)filtered->run->indexed->start_ns;
    const uint64_t covered_ns = (uint64_t)filtered->run->indexed->end_ns - start_ns;
    const int shift = MAX(64 - __builtin_clzll(covered_ns | 1) - ORDER_BITS, 0);
    struct keyed_id *order = allocate(filtered->count, sizeof *order);
    size_t count = 0;
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        if (!is_tracked(filtered, entry))
            continue;
        order[count++] = (struct keyed_id){
            (uint32_t)(((uint64_t)entry_time(filtered, entry) - start_ns) >> shift), entry};
        tracks.sizes[0] += entry_size(filtered, entry);
    }
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = 0;
    finish(&tracks, order, count);
    return tracks;
}

struct tracks tracks_divide(const struct tracks *whole, const uint32_t *of_labels, size_t count) {
    const struct filtered_run *filtered = whole->filtered;
    struct tracks tracks = {filtered, whole->ns_per_value, count,
                            .sizes = allocate_zeroed(count, sizeof(double))};
    uint32_t *of_entry = allocate(filtered->count, sizeof *of_entry);
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        of_entry[entry] = of_labels[filtered->profile->samples.labels[filtered->entries[entry].id]];
        if (is_tracked(filtered, entry))
            tracks.sizes[of_entry[entry]] += entry_size(filtered, entry);
    }
    struct keyed_id *order = allocate(whole->starts[1], sizeof *order);
    for (size_t i = 0; i < whole->starts[1]; i++)
        order[i] = (struct keyed_id){of_entry[whole->entries[i]], whole->entries[i]};
    free(of_entry);
    sort_by_key(order, whole->starts[1]);
    finish(&tracks, order, whole->starts[1]);
    return tracks;
}

void tracks_release(struct tracks *tracks) {
    free(tracks->entries);
    free(tracks->starts);
    free(tracks->sizes);
    free(tracks->extents);
}

struct time_range tracks_extent(const struct tracks *tracks) {
    return tracks->extents[tracks->level_starts[tracks->level_count - 1]];
}

/* Goes through what a track has in a range. */
struct descent {
    const struct tracks *tracks;
    size_t track;
    struct time_range range;
    /* True if it has dealt with all that is below the summary. May be NULL. */
    bool (*take_summary)(void *context, size_t summary);
    /* False ends the descent. */
    bool (*take_entry)(void *context, uint32_t entry);
    void *context;
};

/* Neighbours in time lie far apart in the run, so their cache misses are made to overlap. */
__attribute__((always_inline)) static inline void fetch_entries(const struct tracks *tracks,
                                                                size_t first, size_t end) {
    const struct filtered_run *filtered = tracks->filtered;
    for (size_t at = first; at < end; at++) {
        __builtin_prefetch(&filtered->entries[tracks->entries[at]]);
        __builtin_prefetch(&filtered->sizes[tracks->entries[at]]);
    }
    for (size_t at = first; filtered->profile->samples.time_ns && at < end; at++)
        __builtin_prefetch(
            &filtered->profile->samples.time_ns[filtered->entries[tracks->entries[at]].id]);
}

static bool descend(const struct descent *descent) {
    const struct tracks *tracks = descent->tracks;
    const size_t first = tracks->starts[descent->track];
    const size_t end = tracks->starts[descent->track + 1];
    for (size_t at = first; at < end;) {
        size_t level = 0;
        while (level < tracks->level_count && at % ((size_t)FAN << level * FAN_BITS) == 0)
            level++;
        size_t passed = 0;
        while (!passed && level--) {
            const size_t covered = (size_t)FAN << level * FAN_BITS;
            const size_t summary = tracks->level_starts[level] + (at >> (level + 1) * FAN_BITS);
            if (time_range_is_empty(time_range_overlap(tracks->extents[summary], descent->range)) ||
                (at + covered <= end && descent->take_summary &&
                 descent->take_summary(descent->context, summary)))
                passed = covered;
        }
        at += passed;
        const size_t stop = passed ? at : MIN(at / FAN * FAN + FAN, end);
        fetch_entries(tracks, at, stop);
        for (; at < stop; at++)
            if (!descent->take_entry(descent->context, tracks->entries[at]))
                return false;
    }
    return true;
}

struct visiting {
    const struct descent *descent;
    bool spreads;
    size_t left;
    void (*visit)(void *context, uint32_t entry, double size);
    void *context;
};

static bool visit_entry(void *context, uint32_t entry) {
    struct visiting *visiting = context;
    const struct tracks *tracks = visiting->descent->tracks;
    const struct time_range extent = entry_extent(tracks, entry, visiting->spreads);
    const double inside = length_of(time_range_overlap(extent, visiting->descent->range));
    if (inside > 0)
        visiting->visit(visiting->context, entry,
                        entry_size(tracks->filtered, entry) * (inside / length_of(extent)));
    return --visiting->left % (1 << 16) || (visiting->left && !task_is_cancelled());
}

bool tracks_visit(const struct tracks *tracks, size_t track, struct time_range range, bool spreads,
                  size_t most, void (*visit)(void *context, uint32_t entry, double size),
                  void *context) {
    struct visiting visiting = {NULL, spreads, most, visit, context};
    const struct descent descent = {tracks, track, range, NULL, visit_entry, &visiting};
    visiting.descent = &descent;
    return descend(&descent);
}

static void add_sum(void *target, size_t level, size_t summary, size_t below) {
    const struct track_sums *sums = target;
    if (level) {
        column_add(&sums->sums[summary], &sums->sums[below]);
        return;
    }
    const uint32_t entry = sums->tracks->entries[below];
    if (sums->bands[entry] != NO_BAND)
        sums->sums[summary].bands[sums->bands[entry]] += entry_size(sums->tracks->filtered, entry);
}

struct track_sums track_sums_new(const struct tracks *tracks, const uint8_t *bands) {
    struct track_sums sums = {
        tracks, bands,
        allocate_zeroed(tracks->level_starts[tracks->level_count], sizeof(struct column))};
    summarise((struct summing){tracks, add_sum, &sums, 0});
    return sums;
}

void track_sums_release(struct track_sums *sums) {
    free(sums->sums);
}

struct filling {
    const struct track_sums *sums;
    const int64_t *edges_ns;
    size_t count;
    bool spreads;
    struct column *columns;
    size_t at; /* the column last used, which the next is near */
};

static size_t seek_column(struct filling *filling, int64_t time_ns) {
    while (filling->at && time_ns < filling->edges_ns[filling->at])
        filling->at--;
    while (filling->at + 1 < filling->count && time_ns >= filling->edges_ns[filling->at + 1])
        filling->at++;
    return filling->at;
}

static bool fill_with_summary(void *context, size_t summary) {
    struct filling *filling = context;
    const struct time_range extent = filling->sums->tracks->extents[summary];
    const size_t column = seek_column(filling, extent.since_ns);
    if (extent.since_ns < filling->edges_ns[column] ||
        extent.until_ns > filling->edges_ns[column + 1])
        return false;
    column_add(&filling->columns[column], &filling->sums->sums[summary]);
    return true;
}

static bool fill_with_entry(void *context, uint32_t entry) {
    struct filling *filling = context;
    const struct tracks *tracks = filling->sums->tracks;
    const int64_t *edges_ns = filling->edges_ns;
    const struct time_range extent = entry_extent(tracks, entry, filling->spreads);
    const uint8_t band = filling->sums->bands[entry];
    for (size_t i = seek_column(filling, extent.since_ns);
         band != NO_BAND && i < filling->count && edges_ns[i] < extent.until_ns; i++) {
        const struct time_range column = {edges_ns[i], edges_ns[i + 1]};
        filling->columns[i].bands[band] +=
            entry_size(tracks->filtered, entry) *
            (length_of(time_range_overlap(extent, column)) / length_of(extent));
    }
    return true;
}

void track_sums_fill(const struct track_sums *sums, size_t track, const int64_t *edges_ns,
                     size_t count, bool spreads, struct column *columns) {
    struct filling filling = {sums, edges_ns, count, spreads, columns, 0};
    if (!count)
        return;
    memset(columns, 0, count * sizeof *columns);
    descend(&(struct descent){sums->tracks, track,
                              (struct time_range){edges_ns[0], edges_ns[count]}, fill_with_summary,
                              fill_with_entry, &filling});
}

struct column track_sums_in(const struct track_sums *sums, size_t track, struct time_range range,
                            bool spreads) {
    struct column column;
    track_sums_fill(sums, track, (int64_t[]){range.since_ns, range.until_ns}, 1, spreads, &column);
    return column;
}
