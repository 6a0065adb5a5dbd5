#include "query/chart/chart.h"

#include "base/pool.h"
#include "base/units.h"
#include "query/chart/placing.h"

enum { PIECES_PER_JOB = 1 << 16, PROBES = 128, FETCH_AHEAD = 16 };

struct building {
    struct chart *chart;
    const struct filtered_run *filtered;
    uint32_t *path_of_entry;
    struct keyed_id *order; /* id: an entry */
    uint32_t *shared;
};

static int64_t from_start(const struct filtered_run *filtered, int64_t time_ns) {
    const int64_t start_ns = filtered->run->indexed->start_ns;
    return time_ns <= start_ns
               ? 0
               : (int64_t)MIN((uint64_t)time_ns - (uint64_t)start_ns, (uint64_t)CHART_LONGEST_NS);
}

static int64_t time_of_entry(const struct filtered_run *filtered, uint32_t entry) {
    return filtered->profile->samples.time_ns[filtered->entries[entry].id];
}

static bool is_shown(const struct building *building, uint32_t entry) {
    const struct filtered_run *filtered = building->filtered;
    const struct sample_lengths *lengths = &building->chart->lengths;
    const uint32_t sample = filtered->entries[entry].id;
    /* Some pieces of a call have only its count, and some only a length. */
    return filtered_run_value(filtered, entry) ||
           (lengths->calls != NO_TYPE &&
            (profile_values(filtered->profile, lengths->calls)[sample] ||
             profile_values(filtered->profile, lengths->type)[sample]));
}

/* By thread, then by time. The sort is stable and takes 32 bits at once. Returns their number. */
static size_t order_entries(struct building *building) {
    const struct filtered_run *filtered = building->filtered;
    struct keyed_id *order = building->order = allocate(filtered->count, sizeof *order);
    struct keyed_id *upper = allocate(filtered->count, sizeof *upper); /* id: the thread */
    size_t count = 0;
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        if (!is_shown(building, entry))
            continue;
        if (time_of_entry(filtered, entry) == NO_TIME) {
            building->chart->untimed++;
            continue;
        }
        const uint64_t time_ns = (uint64_t)from_start(filtered, time_of_entry(filtered, entry));
        order[count++] = (struct keyed_id){(uint32_t)time_ns, entry};
        upper[entry] =
            (struct keyed_id){(uint32_t)(time_ns >> 32),
                              threads_of_sample(&building->chart->threads, filtered->profile,
                                                filtered->entries[entry].id)};
    }
    for (int pass = 0; pass < 3 && !task_is_cancelled(); pass++) {
        for (size_t i = 0; pass && i < count; i++)
            order[i].key = pass == 1 ? upper[order[i].id].key : upper[order[i].id].id;
        sort_by_key(order, count);
    }
    free(upper);
    return count;
}

/* Not if the filters have hidden the frame that was called, or charged it to another. */
static bool begins_call(const struct building *building, struct keyed_id entry) {
    const struct filtered_run *filtered = building->filtered;
    const struct profile *profile = filtered->profile;
    const uint32_t calls = building->chart->lengths.calls;
    return calls != NO_TYPE && profile_values(profile, calls)[entry.id] > 0 &&
           filtered_run_row(filtered, entry.key) &&
           filtered->tree.nodes[entry.key].frame ==
               profile->nodes.items[profile->samples.node[entry.id]].frame &&
           repeats_of(filtered->repeats, entry.key) == 1;
}

static size_t job_count(const struct chart *chart) {
    return (chart->pieces.count + PIECES_PER_JOB - 1) / PIECES_PER_JOB;
}

/* `sums` holds single values until the pieces have their last order. */
static void fill_pieces(void *context, size_t job) {
    const struct building *building = context;
    const struct filtered_run *filtered = building->filtered;
    struct chart *chart = building->chart;
    const size_t end = MIN((job + 1) * PIECES_PER_JOB, chart->pieces.count);
    for (size_t i = job * PIECES_PER_JOB; i < end; i++) {
        const uint32_t entry = building->order[i].id;
        if (i + FETCH_AHEAD < end)
            __builtin_prefetch(&filtered->entries[building->order[i + FETCH_AHEAD].id]);
        const int64_t start_ns = from_start(filtered, time_of_entry(filtered, entry));
        const int64_t length_ns =
            sample_length_ns(&chart->lengths, filtered->profile, filtered->entries[entry].id);
        chart->pieces.items[i] = (struct piece){{start_ns, start_ns + length_ns},
                                                building->path_of_entry[entry],
                                                begins_call(building, filtered->entries[entry])};
        chart->sums[i] = filtered_run_value(filtered, entry);
    }
}

static void find_tracks(const struct building *building) {
    struct chart *chart = building->chart;
    for (uint32_t i = 0; i < chart->pieces.count; i++) {
        if (!i || building->order[i].key != building->order[i - 1].key)
            VECTOR_PUSH(
                chart->tracks,
                (struct track){&chart->threads.all.items[building->order[i].key], .first = i});
        VECTOR_LAST(chart->tracks).end = i + 1;
    }
}

static void place_pieces(struct chart *chart) {
    if (chart->lengths.type == NO_TYPE && !chart->lengths.period_ns) {
        chart->guessed_ns = placing_guess_period(chart->tracks.items, chart->tracks.count,
                                                 chart->pieces.items, chart->pieces.count);
        for (size_t i = 0; i < chart->pieces.count; i++)
            chart->pieces.items[i].time.end_ns += chart->guessed_ns;
    }
    for (size_t i = 0; i < chart->tracks.count; i++)
        chart->shortened += placing_arrange(chart->paths, &chart->lengths, &chart->tracks.items[i],
                                            chart->pieces.items, chart->sums);
}

/* A piece that is cut keeps its share of its value. Tracks that are left empty go. */
static void cut_to(struct chart *chart, struct interval range) {
    uint32_t kept = 0;
    size_t kept_tracks = 0;
    for (size_t t = 0; t < chart->tracks.count; t++) {
        struct track track = chart->tracks.items[t];
        const uint32_t first = kept;
        for (uint32_t i = track.first; i < track.end; i++) {
            struct piece piece = chart->pieces.items[i];
            const int64_t whole_ns = interval_length(piece.time);
            if (piece.time.start_ns >= range.end_ns ||
                piece.time.end_ns + !whole_ns <= range.start_ns)
                continue;
            piece.time = (struct interval){MAX(piece.time.start_ns, range.start_ns),
                                           MIN(piece.time.end_ns, range.end_ns)};
            const int64_t lost_ns = whole_ns - interval_length(piece.time);
            const double lost = lost_ns ? MIN((double)lost_ns / (double)whole_ns, 1 - 1e-15) : 0;
            chart->sums[kept] = chart->sums[i] - (int64_t)((double)chart->sums[i] * lost);
            chart->pieces.items[kept++] = piece;
        }
        if (kept > first)
            chart->tracks.items[kept_tracks++] =
                (struct track){track.thread, .first = first, .end = kept};
    }
    chart->tracks.count = kept_tracks;
    chart->pieces.count = kept;
}

static void find_shared(void *context, size_t job) {
    const struct building *building = context;
    const struct chart *chart = building->chart;
    const struct chart_path *paths = chart->paths;
    const size_t end = MIN((job + 1) * PIECES_PER_JOB, chart->pieces.count);
    for (size_t i = MAX(job * PIECES_PER_JOB, 1); i < end && !task_is_cancelled(); i++) {
        const struct piece *piece = &chart->pieces.items[i];
        if (i + FETCH_AHEAD < end)
            __builtin_prefetch(&paths[piece[FETCH_AHEAD].path]);
        if (piece[-1].time.end_ns == piece->time.start_ns)
            building->shared[i] =
                MIN(paths[chart_path_common(paths, piece->path, piece[-1].path)].depth,
                    paths[piece->path].depth - piece->begins_call);
    }
}

/* The shape of its stacks is judged by a few, which are spread evenly over its busy time. */
static void survey_track(const struct chart *chart, struct track *track) {
    const struct piece *pieces = chart->pieces.items;
    for (uint32_t i = track->first; i < track->end; i++) {
        track->busy_ns += interval_length(pieces[i].time);
        track->depth = MAX(track->depth, chart->paths[pieces[i].path].depth);
    }
    struct keyed_id paths[PROBES];
    struct keyed_id depths[PROBES];
    uint32_t at = track->first;
    int64_t passed_ns = interval_length(pieces[at].time);
    for (size_t i = 0; i < PROBES; i++) {
        const double wanted_ns = (double)track->busy_ns * ((double)i + 0.5) / PROBES;
        while ((double)passed_ns < wanted_ns && at + 1 < track->end)
            passed_ns += interval_length(pieces[++at].time);
        paths[i] = (struct keyed_id){.key = pieces[at].path};
        depths[i] = (struct keyed_id){.key = chart->paths[pieces[at].path].depth};
    }
    sort_by_key(paths, PROBES);
    sort_by_key(depths, PROBES);
    track->usual_depth = depths[PROBES - 1 - PROBES / 16].key;
    track->trunk = chart_path_common(chart->paths, paths[PROBES / 16].key,
                                     paths[PROBES - 1 - PROBES / 16].key);
}

static int compare_tracks(const void *left, const void *right) {
    const struct track *a = left;
    const struct track *b = right;
    return a->busy_ns != b->busy_ns ? COMPARE(b->busy_ns, a->busy_ns) : COMPARE(a->first, b->first);
}

static void summarise(struct building *building) {
    struct chart *chart = building->chart;
    building->shared = allocate_zeroed(chart->pieces.count + 1, sizeof *building->shared);
    pool_for_each(job_count(chart), find_shared, building);
    for (size_t i = 0; i < chart->tracks.count; i++) {
        struct track *track = &chart->tracks.items[i];
        building->shared[track->first] = 0;
        survey_track(chart, track);
        chart->time.end_ns =
            MAX(chart->time.end_ns, chart->pieces.items[track->end - 1].time.end_ns);
    }
    VECTOR_SORT(chart->tracks, compare_tracks);
    chart->shared = minima_new(building->shared, chart->pieces.count + 1);
    int64_t sum = 0;
    for (size_t i = 0; i <= chart->pieces.count; i++) {
        const int64_t value = i < chart->pieces.count ? chart->sums[i] : 0;
        chart->sums[i] = sum;
        sum += value;
    }
}

static void build(struct chart *chart, const struct analysis *source, struct interval range) {
    struct building building = {.chart = chart, .filtered = &VECTOR_LAST(source->filtered_runs)};
    chart->paths =
        chart_paths_new(source, building.filtered, &chart->analysis->rows, &building.path_of_entry);
    const size_t count = order_entries(&building);
    if (!task_is_cancelled()) {
        chart->pieces.items = allocate(count, sizeof(struct piece));
        chart->pieces.count = chart->pieces.capacity = count;
        chart->sums = allocate(count + 1, sizeof *chart->sums);
        pool_for_each(job_count(chart), fill_pieces, &building);
        find_tracks(&building);
    }
    free(building.order);
    free(building.path_of_entry);
    if (task_is_cancelled())
        return;
    place_pieces(chart);
    if (range.start_ns || range.end_ns < INT64_MAX)
        cut_to(chart, range);
    summarise(&building);
}

bool chart_check_order(const struct analysis *analysis, struct error *error) {
    const struct filtered_run *filtered = &VECTOR_LAST(analysis->filtered_runs);
    if (filtered->profile->snapshots.count)
        return error_set(error,
                         "this is a series of snapshots, whose samples have no order of time");
    if (!filtered->profile->samples.time_ns || filtered->run->indexed->start_ns == NO_TIME)
        return error_set(error, "this profile does not say when its samples were taken");
    return !analysis->type.is_gauge ||
           error_set(error, "%s is a level, whose samples have no order of time",
                     analysis->type.name);
}

/* A long sample may begin before the range and reach into it. */
static const struct analysis *analyse_from_start(const struct analysis *analysis,
                                                 struct error *error) {
    struct query query = query_copy(&analysis->query);
    string_replace(&query.since, NULL);
    const struct analysis *wider =
        analysis_new_reusing(&analysis->run_set, &query, analysis->names, error);
    query_release(&query);
    return wider;
}

const struct chart *chart_new(const struct analysis *analysis, enum chart_edges edges,
                              struct error *error) {
    if (!chart_check_order(analysis, error))
        return NULL;
    const struct filtered_run *filtered = &VECTOR_LAST(analysis->filtered_runs);
    const struct sample_lengths lengths =
        sample_lengths_of(filtered->profile, filtered->measure.type);
    const bool cuts = edges == CHART_CUT_TO_RANGE;
    const struct analysis *source = cuts && lengths.is_exact && analysis->query.since
                                        ? analyse_from_start(analysis, error)
                                        : analysis;
    if (!source)
        return NULL;
    const struct interval range = {cuts ? from_start(filtered, filtered->range.since_ns) : 0,
                                   cuts && filtered->range.until_ns < INT64_MAX
                                       ? from_start(filtered, filtered->range.until_ns)
                                       : INT64_MAX};
    const int64_t last_ns =
        MIN(from_start(filtered, filtered->run->indexed->end_ns - 1), range.end_ns);
    struct chart *chart = allocate(1, sizeof *chart);
    *chart = (struct chart){.analysis = analysis,
                            .threads = threads_find(filtered->profile),
                            .time = {range.start_ns, MAX(last_ns, range.start_ns + 1)},
                            .lengths = lengths};
    build(chart, source, range);
    if (source != analysis)
        analysis_free(source);
    if (task_check(error))
        return chart;
    chart_free(chart);
    return NULL;
}

void chart_free(const struct chart *finished) {
    struct chart *chart = (struct chart *)finished;
    if (!chart)
        return;
    threads_release(&chart->threads);
    VECTOR_RELEASE(chart->tracks);
    VECTOR_RELEASE(chart->pieces);
    minima_release(&chart->shared);
    free(chart->paths);
    free(chart->sums);
    free(chart);
}

uint32_t chart_find_track(const struct chart *chart, const char *name) {
    for (uint32_t i = 0; name && i < chart->tracks.count; i++)
        if (strcmp(chart->tracks.items[i].thread->name, name) == 0)
            return i;
    return NO_TRACK;
}

uint32_t chart_seek(const struct chart *chart, uint32_t first, uint32_t end, int64_t time_ns) {
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (chart->pieces.items[middle].time.end_ns > time_ns)
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

void chart_add_caveats(const struct chart *chart, struct buffer *out) {
    if (chart->untimed) {
        buffer_separate(out, "; ");
        buffer_printf(out, "samples left out for lack of a time: %zu", chart->untimed);
    }
    if (chart->shortened) {
        buffer_separate(out, "; ");
        buffer_printf(out, "samples shortened where they overlap in one thread: %zu",
                      chart->shortened);
    }
    if (chart->guessed_ns) {
        buffer_separate(out, "; ");
        buffer_printf(out, "each sample is taken to last about %s",
                      quantity_format((double)chart->guessed_ns, "ns").text);
    }
}
