#include "ui/widgets/timeline/ranges.h"

#include "query/time/unusual.h"

static struct query take_scope(struct window *window) {
    struct query scope = {0};
    window_set_times(window, &scope);
    window->has_range = false;
    return scope;
}

void range_keep(struct session *session, struct window *window) {
    struct question question = question_copy(session_question(session));
    if (question.is_split && !run_set_is_comparison(&session->loaded)) {
        question.scale = SCALE_ABSOLUTE;
        question.is_swapped = false;
    }
    question.is_split = false;
    window_set_times(window, &question.query);
    window->has_range = false;
    session_ask(session, question);
}

void range_mark(struct session *session, struct window *window) {
    session_mark(session, take_scope(window));
}

/* Of a series, in snapshots. */
static double length_of(const struct timeline *whole, struct time_range range) {
    const struct profile *profile = whole->filtered->profile;
    if (!profile->snapshots.count)
        return (double)((uint64_t)range.until_ns - (uint64_t)range.since_ns);
    return (double)time_range_snapshots_ns(range, profile);
}

/* The sides differ in length, so their sums cannot be compared. Rates name what a spike adds. In a
 * stall all else falls, which rates would blame; shares name what ran instead. */
static enum scale fair_scale(const struct plot_data *data, struct time_range range) {
    const struct timeline *whole = data->whole;
    const struct time_range all = {whole->edges_ns.items[0], whole->edges_ns.items[whole->count]};
    const struct column inside = plot_sum_in(data, (struct lane){LANE_ALL, 0}, range, false);
    const struct column everywhere = plot_sum_in(data, (struct lane){LANE_ALL, 0}, all, false);
    const double length = length_of(whole, range);
    const bool is_busier =
        column_total(&inside) * length_of(whole, all) >= column_total(&everywhere) * length;
    return length > 0 && !whole->counted_before && (is_busier || column_total(&inside) == 0)
               ? SCALE_RATE
               : SCALE_SHARE;
}

void range_compare_with_rest(struct session *session, struct window *window) {
    const struct plot_data *data = plots_lead(window->plots);
    const struct timeline *whole = data->whole;
    const struct time_range range = window_chosen_in(window, whole->run);
    if (whole->analysis->type.is_gauge)
        session_say(session, ROLE_WARNING, "%s is a level; compare two moments with %s.",
                    whole->analysis->type.name, session_key(session, "mark").text);
    else if (range.since_ns <= whole->edges_ns.items[0] &&
             range.until_ns >= whole->filtered->run->indexed->end_ns)
        session_say(session, ROLE_WARNING, "That is the whole recording; there is no rest.");
    else
        session_compare_with_rest(session, take_scope(window), fair_scale(data, range));
}

bool range_mark_unusual(struct session *session, struct window *window) {
    const struct timeline *lead = window->lead;
    const int64_t *edges_ns = lead->edges_ns.items;
    const struct plot_data *data = plots_lead(window->plots);
    /* A last column that is cut short would pass for a lull. */
    const bool is_cut_short =
        window->cut.step_ns &&
        (double)((uint64_t)data->whole->edges_ns.items[1] - (uint64_t)edges_ns[lead->count - 1]) +
                (double)data->activity->clock_step_ns <
            (double)window->cut.step_ns;
    const struct unusual found =
        unusual_find(window->of_runs[lead->run].columns, lead->count - is_cut_short);
    if (!found.count) {
        session_say(session, ROLE_TEXT, "No stretch on show differs from the rest.");
        return false;
    }
    size_t next = 0;
    for (size_t i = 0; window->has_range && i < found.count; i++)
        if (window->range.since_ns == edges_ns[found.stretches[i].first] &&
            window->range.until_ns == edges_ns[found.stretches[i].last + 1])
            next = (i + 1) % found.count;
    window_put_cursor(window, found.stretches[next].first);
    window_start_range(window);
    window_put_cursor(window, found.stretches[next].last);
    return true;
}
