#include "ui/widgets/timeline/plots.h"

#include "base/pool.h"
#include "query/filter/label_filter.h"

enum { MOST_GROWTHS = 200 };

static uint32_t key_place(const struct plots *plots) {
    const char *key = plots->choice.key;
    return key ? intern_find(&plots->label_keys, key, strlen(key)) : INTERN_NONE;
}

static void stack(struct plots *plots, const struct analysis *over_time) {
    const struct activity *activities[SIDE_COUNT] = {0};
    const struct timeline *timelines[SIDE_COUNT] = {0};
    for (size_t run = 0; run < plots->count; run++) {
        activities[run] = plots->of_runs[run].activity;
        timelines[run] = plots->of_runs[run].whole;
        label_keys_collect(activities[run]->filtered->profile, &plots->label_keys);
    }
    if ((plots->choice.by == STACK_BY_GROUP && !over_time->query.group_by) ||
        (plots->choice.by == STACK_BY_LABEL && key_place(plots) == INTERN_NONE))
        plots->choice.by = STACK_BY_FUNCTION;
    const uint32_t marked = plots->marked_function ? rows_find(&over_time->rows, ROW_FRAME,
                                                               span_of(plots->marked_function))
                                                   : INTERN_NONE;
    plots->has_marked = marked != INTERN_NONE;
    plots->stacking = stacking_new(activities, timelines, plots->choice, marked);
}

static void rank_growth(void *context) {
    struct plots *plots = context;
    struct plot_data *last = &plots->of_runs[plots->count - 1];
    last->growths = growths_new(last->whole, MOST_GROWTHS);
    if (last != plots->of_runs)
        plots->of_runs[0].growths = growths_new_beside(plots->of_runs[0].whole, last->growths);
}

static void sum_bands(struct plots *plots, const struct analysis *over_time) {
    stack(plots, over_time);
    for (size_t run = 0; run < plots->count; run++) {
        struct plot_data *data = &plots->of_runs[run];
        if (!plots->is_continuous)
            data->columns = stacking_sum_columns(&plots->stacking, data->whole);
        for (size_t kind = 0; kind < LANE_KIND_COUNT && !task_is_cancelled(); kind++)
            if (data->activity->tracks[kind].count)
                data->sums[kind] =
                    track_sums_new(&data->activity->tracks[kind], plots->stacking.bands[run]);
    }
}

void plots_prepare(struct plots *plots, const struct view_input *input) {
    const size_t most_columns = (size_t)MAX(input->width - VALUE_AXIS_WIDTH - 1, 1);
    const struct analysis *over_time = memo_over_time(input->memo, most_columns, &plots->failure);
    if (!over_time)
        return;
    plots->count = over_time->filtered_runs.count;
    plots->is_continuous = timeline_is_continuous(over_time);
    for (size_t run = 0; !plots->is_continuous && run < plots->count; run++)
        plots->of_runs[run].whole = timeline_new(over_time, run, most_columns, ALL_TIME);
    struct task ranking = {.run = rank_growth, .context = plots};
    if (VECTOR_LAST(over_time->filtered_runs).profile->snapshots.count || over_time->type.is_gauge)
        task_start(&ranking);
    for (size_t run = 0; run < plots->count; run++) {
        struct plot_data *data = &plots->of_runs[run];
        data->activity = memo_activity(input->memo, run);
        if (plots->is_continuous)
            data->whole = timeline_new_undivided(over_time, run, activity_end_ns(data->activity));
    }
    if (task_is_cancelled()) {
        task_stop(&ranking);
        return;
    }
    sum_bands(plots, over_time);
    task_finish(&ranking);
}

void plots_release(struct plots *plots) {
    for (size_t run = 0; run < plots->count; run++) {
        for (size_t kind = 0; kind < LANE_KIND_COUNT; kind++)
            track_sums_release(&plots->of_runs[run].sums[kind]);
        free(plots->of_runs[run].columns);
        growths_free(plots->of_runs[run].growths);
        timeline_free(plots->of_runs[run].whole);
    }
    stacking_release(&plots->stacking);
    intern_release(&plots->label_keys);
    free(plots->choice.key);
    free(plots->marked_function);
}

struct column plot_sum_in(const struct plot_data *data, struct lane lane, struct time_range range,
                          bool spreads) {
    if (!data->columns)
        return track_sums_in(&data->sums[lane.kind], lane.track, range, spreads);
    struct column sum = {0};
    for (size_t i = 0; i < data->whole->count; i++)
        if (time_range_holds(range, data->whole->edges_ns.items[i]))
            column_add(&sum, &data->columns[i]);
    return sum;
}

static uint64_t size_of(const struct plots *plots, const struct timeline *whole) {
    return plots->is_continuous
               ? (uint64_t)whole->edges_ns.items[1] - (uint64_t)whole->edges_ns.items[0]
               : whole->count;
}

const struct plot_data *plots_lead(const struct plots *plots) {
    return size_of(plots, plots->of_runs[0].whole) > size_of(plots, plots_last(plots)->whole)
               ? &plots->of_runs[0]
               : plots_last(plots);
}

struct stack_choice plots_next_choice(const struct plots *plots) {
    const enum stack_by by = plots->choice.by;
    if (by < STACK_BY_ORIGIN)
        return (struct stack_choice){by + 1, NULL};
    const uint32_t next = by == STACK_BY_LABEL ? key_place(plots) + 1 : 0;
    return next < intern_count(&plots->label_keys)
               ? (struct stack_choice){STACK_BY_LABEL, (char *)intern_get(&plots->label_keys, next)}
               : (struct stack_choice){STACK_BY_GROUP, NULL};
}
