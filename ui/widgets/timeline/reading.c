#include "ui/widgets/timeline/reading.h"

#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/timeline/axes.h"

enum { MOST_SAMPLES_AT_ONCE = 1 << 11, LONGEST_NAME = 48 };

struct reading reading_take(const struct window *window, struct lane lane) {
    struct reading reading = {lane, .range = window_chosen(window)};
    reading.is_pending = window->plots->is_continuous && window->plots->count == 1 &&
                         !activity_find_works(window->plots->of_runs[0].activity, lane,
                                              reading.range, MOST_SAMPLES_AT_ONCE, &reading.works);
    if (reading.is_pending)
        reading.works = (struct works){0};
    return reading;
}

bool reading_is_of(const struct reading *reading, struct lane lane, struct time_range range) {
    return reading->lane.kind == lane.kind && reading->lane.track == lane.track &&
           reading->range.since_ns == range.since_ns && reading->range.until_ns == range.until_ns;
}

struct chosen_sums {
    double total, marked;
    bool has_ended; /* the run, before the chosen time */
};

/* Samples that only stand for a period count where they were taken, as in the other views. */
static struct chosen_sums sum_chosen(const struct scene *scene, size_t run, struct lane lane) {
    const struct plot_data *data = &scene->window->plots->of_runs[run];
    struct time_range range = window_chosen_in(scene->window, run);
    size_t first = 0;
    size_t last = 0;
    if (!window_columns_of(data->whole, range, &first, &last))
        return (struct chosen_sums){.has_ended = true};
    if (data->whole->analysis->type.is_gauge)
        range.since_ns = data->whole->edges_ns.items[first = last];
    const struct column column = plot_sum_in(data, lane, range, data->activity->has_exact_lengths);
    struct chosen_sums sums = {column_total(&column), column.bands[BAND_MARKED], false};
    if (scene->marked_growth == SIZE_MAX)
        return sums;
    sums.marked = 0;
    for (size_t i = first; i <= last; i++)
        sums.marked +=
            (double)magnitude(data->growths->ranked.items[scene->marked_growth].values[i]);
    return sums;
}

static void describe_sides(const struct scene *scene, struct buffer *out) {
    const struct analysis *analysis = scene->window->lead->analysis;
    struct short_text totals[SIDE_COUNT] = {{"ended"}, {"ended"}};
    struct short_text marked[SIDE_COUNT] = {{"ended"}, {"ended"}};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct chosen_sums sums = sum_chosen(scene, side, (struct lane){LANE_ALL, 0});
        if (sums.has_ended)
            continue;
        totals[side] = analysis_format(analysis, sums.total);
        marked[side] = analysis_format(analysis, sums.marked);
    }
    buffer_printf(out, "%s %s → %s", analysis->type.name, totals[SIDE_BASE].text,
                  totals[SIDE_NEW].text);
    if (*scene->bands.marked_name)
        buffer_printf(out, "   %s %s → %s", scene->bands.marked_name, marked[SIDE_BASE].text,
                      marked[SIDE_NEW].text);
}

static void describe_time(const struct timeline *timeline, struct time_range range,
                          struct detail *detail) {
    const struct profile *profile = timeline->filtered->profile;
    const struct snapshot *snapshot = time_range_last_snapshot(range, profile);
    buffer_add_text(&detail->name, timeline_label(timeline, range.since_ns).text);
    if (!snapshot || snapshot->time_ns != range.since_ns)
        buffer_printf(&detail->name, " to %s",
                      timeline_label(timeline, snapshot ? snapshot->time_ns : range.until_ns).text);
    if (snapshot)
        buffer_add(&detail->place, span_basename(profile_string(profile, snapshot->name)));
}

/* Those that do not fit in the line are left out, but for the first. */
static void describe_works(const struct works *works, const struct scene *scene, double total,
                           struct buffer *out) {
    const struct session *session = scene->bands.session;
    const struct rows *rows = &scene->window->lead->analysis->rows;
    struct buffer text = {0};
    for (size_t i = 0; i < works->count; i++) {
        const struct row *row = rows_get(rows, works->top[i].row);
        buffer_clear(&text);
        buffer_add_text(&text, "   ");
        add_fitted_name(session, row, MIN(session->width / 3, LONGEST_NAME), true, &text);
        buffer_printf(&text, " %s", percent_format(works->top[i].size, total).text);
        if (!i && works->leaf.row != works->top[0].row &&
            works->leaf.size * 2 > works->top[0].size) {
            buffer_add_text(&text, ", mostly in ");
            add_fitted_name(session, rows_get(rows, works->leaf.row), LONGEST_NAME, true, &text);
        }
        if (i && columns_of(buffer_span(out)) + columns_of(buffer_span(&text)) > session->width - 2)
            break;
        buffer_add(out, buffer_span(&text));
    }
    buffer_release(&text);
}

static void describe_lane(const struct lanes *lanes, struct lane lane, struct buffer *out) {
    const struct threads *threads = &lanes->data->activity->threads;
    const struct lane_line *line = &lanes->all.items[lanes->shown.items[lanes->list.cursor]];
    if (lane.kind == LANE_PROCESS) {
        buffer_printf(out, ", %u threads", line->thread_count);
        return;
    }
    const struct thread *thread = &threads->all.items[lane.track];
    const char *process = threads->processes.items[thread->process].name;
    if (*thread->id)
        buffer_printf(out, ", thread %s", thread->id);
    if (*process)
        buffer_printf(out, " %s %s", *thread->id ? "of" : "in", process);
}

void reading_describe(const struct reading *reading, const struct scene *scene,
                      const struct lanes *lanes, struct detail *detail) {
    const struct window *window = scene->window;
    const struct analysis *analysis = window->lead->analysis;
    const struct lane lane = reading->lane;
    const double length_ns =
        (double)((uint64_t)reading->range.until_ns - (uint64_t)reading->range.since_ns);
    if (lane.kind != LANE_ALL)
        buffer_printf(&detail->name, "%s, ", lanes_name(lanes, lane));
    describe_time(window->lead, reading->range, detail);
    if (window->cut.step_ns)
        buffer_add_text(&detail->place, quantity_format(length_ns, "ns").text);
    if (lane.kind != LANE_ALL)
        describe_lane(lanes, lane, &detail->place);
    if (window->plots->count == SIDE_COUNT) {
        describe_sides(scene, &detail->numbers);
        return;
    }
    const struct chosen_sums sums = sum_chosen(scene, 0, lane);
    buffer_printf(&detail->numbers, "%s %s", analysis->type.name,
                  analysis_format(analysis, sums.total).text);
    if (window->cut.step_ns && sums.total > 0)
        buffer_printf(&detail->numbers, " (%s)", rate_format(analysis, sums.total, length_ns).text);
    if (*scene->bands.marked_name && (lane.kind == LANE_ALL || sums.marked > 0))
        buffer_printf(&detail->numbers, "   %s %s, %s of that", scene->bands.marked_name,
                      analysis_format(analysis, sums.marked).text,
                      percent_format(sums.marked, sums.total).text);
    if (!*scene->bands.marked_name || sums.marked * 2 <= sums.total)
        describe_works(&reading->works, scene, sums.total, &detail->numbers);
}
