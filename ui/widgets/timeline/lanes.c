#include "ui/widgets/timeline/lanes.h"

#include "base/pool.h"
#include "base/units.h"

#include <math.h>

enum { MOST_THREADS_UNFOLDED = 8, SHARE_WIDTH = 6, GUTTER_FOR_SHARES = 17 };

static const struct lane_line *line_at(const struct lanes *lanes, size_t line) {
    return &lanes->all.items[lanes->shown.items[line]];
}

const char *lanes_name(const struct lanes *lanes, struct lane lane) {
    const struct threads *threads = &lanes->data->activity->threads;
    const char *name = lane.kind == LANE_THREAD ? threads->all.items[lane.track].name
                                                : threads->processes.items[lane.track].name;
    return *name ? name : "no process";
}

static uint32_t process_of(const struct threads *threads, struct lane lane) {
    return lane.kind == LANE_THREAD ? threads->all.items[lane.track].process : lane.track;
}

static int compare_lines(const void *left, const void *right, void *threads) {
    const struct lane_line *a = left;
    const struct lane_line *b = right;
    if (a->process_size != b->process_size)
        return COMPARE(b->process_size, a->process_size);
    if (process_of(threads, a->lane) != process_of(threads, b->lane))
        return COMPARE(process_of(threads, a->lane), process_of(threads, b->lane));
    if (a->lane.kind != b->lane.kind)
        return COMPARE(a->lane.kind, b->lane.kind);
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->lane.track, b->lane.track);
}

static double size_in(const struct plot_data *data, uint32_t thread, struct time_range range) {
    const struct column column =
        track_sums_in(&data->sums[LANE_THREAD], thread, range, data->activity->has_exact_lengths);
    return column_total(&column);
}

/* A process has a line if there are several, and it has several threads. */
static void gather_lines(struct lanes *lanes) {
    const struct activity *activity = lanes->data->activity;
    const struct threads *threads = &activity->threads;
    const struct tracks *tracks = &activity->tracks[LANE_THREAD];
    struct lane_line *processes = allocate_zeroed(threads->processes.count, sizeof *processes);
    for (uint32_t i = 0; i < tracks->count; i++) {
        if (tracks->sizes[i] == 0)
            continue;
        const double size =
            lanes->is_by_range ? size_in(lanes->data, i, lanes->range) : tracks->sizes[i];
        VECTOR_PUSH(lanes->all, (struct lane_line){{LANE_THREAD, i}, .size = size});
        processes[threads->all.items[i].process].size += size;
        processes[threads->all.items[i].process].thread_count++;
    }
    const bool has_processes = activity->tracks[LANE_PROCESS].count > 0;
    for (size_t i = 0; i < lanes->all.count; i++) {
        struct lane_line *line = &lanes->all.items[i];
        const struct lane_line *process = &processes[process_of(threads, line->lane)];
        line->process_size = process->size;
        line->is_under_process = has_processes && process->thread_count > 1;
    }
    for (uint32_t i = 0; has_processes && i < threads->processes.count; i++) {
        processes[i].lane = (struct lane){LANE_PROCESS, i};
        processes[i].process_size = processes[i].size;
        if (processes[i].thread_count > 1)
            VECTOR_PUSH(lanes->all, processes[i]);
    }
    free(processes);
    if (lanes->all.count)
        qsort_r(lanes->all.items, lanes->all.count, sizeof *lanes->all.items, compare_lines,
                (void *)threads);
}

static size_t find_toggled(const struct lanes *lanes, const char *name) {
    size_t i = 0;
    while (i < lanes->toggled.count && strcmp(lanes->toggled.items[i], name) != 0)
        i++;
    return i;
}

/* Large processes start folded, so that one does not hide the others. */
static void show_lines(struct lanes *lanes) {
    bool is_folded = false;
    lanes->shown.count = 0;
    for (uint32_t i = 0; i < lanes->all.count; i++) {
        struct lane_line *line = &lanes->all.items[i];
        if (line->lane.kind == LANE_PROCESS)
            is_folded = (line->thread_count > MOST_THREADS_UNFOLDED) !=
                        (find_toggled(lanes, lanes_name(lanes, line->lane)) < lanes->toggled.count);
        line->is_folded = is_folded && (line->is_under_process || line->lane.kind == LANE_PROCESS);
        if (!line->is_under_process || !is_folded)
            VECTOR_PUSH(lanes->shown, i);
    }
    list_set_count(&lanes->list, lanes->shown.count);
}

static void toggle(struct lanes *lanes, uint32_t process) {
    const char *name = lanes_name(lanes, (struct lane){LANE_PROCESS, process});
    const size_t place = find_toggled(lanes, name);
    if (place == lanes->toggled.count) {
        VECTOR_PUSH(lanes->toggled, string_copy(name));
    } else {
        free(lanes->toggled.items[place]);
        lanes->toggled.items[place] = lanes->toggled.items[--lanes->toggled.count];
    }
    show_lines(lanes);
}

/* By its place in `all`. */
static void select_line(struct lanes *lanes, struct session *session, size_t place) {
    const struct lane_line *line = &lanes->all.items[place];
    if (line->is_folded && line->is_under_process)
        toggle(lanes, process_of(&lanes->data->activity->threads, line->lane));
    size_t shown = 0;
    while (lanes->shown.items[shown] != place)
        shown++;
    list_move_to(&lane_list, session, lanes, shown);
}

void lanes_list(struct lanes *lanes, struct session *session, const struct plot_data *data) {
    lanes->data = data;
    lanes->all.count = 0;
    lanes->name_width = 0;
    lanes->has_cursor = false;
    if (data)
        gather_lines(lanes);
    show_lines(lanes);
    for (size_t i = 0; i < lanes->all.count; i++) {
        const struct lane_line *line = &lanes->all.items[i];
        const char *name = lanes_name(lanes, line->lane);
        const char *wanted = line->lane.kind == LANE_THREAD ? session->thread
                             : session->thread              ? NULL
                                                            : lanes->process;
        const bool is_indented = line->is_under_process || line->lane.kind == LANE_PROCESS;
        lanes->name_width = MAX(lanes->name_width, columns_of(span_of(name)) + 2 * is_indented);
        if (wanted && strcmp(name, wanted) == 0)
            select_line(lanes, session, i);
    }
}

void lanes_release(struct lanes *lanes) {
    VECTOR_RELEASE(lanes->all);
    VECTOR_RELEASE(lanes->shown);
    string_vector_release(&lanes->toggled);
    free(lanes->process);
}

struct lane lanes_selected(const struct lanes *lanes) {
    return lanes->has_cursor ? line_at(lanes, lanes->list.cursor)->lane
                             : (struct lane){LANE_ALL, 0};
}

static void lane_moved(struct session *session, void *state) {
    struct lanes *lanes = state;
    lanes->has_cursor = true;
    const struct lane lane = lanes_selected(lanes);
    string_replace(&session->thread, lane.kind == LANE_THREAD ? lanes_name(lanes, lane) : NULL);
    string_replace(&lanes->process, lane.kind == LANE_PROCESS ? lanes_name(lanes, lane) : NULL);
}

void lanes_leave(struct lanes *lanes, struct session *session) {
    lanes->has_cursor = false;
    string_replace(&session->thread, NULL);
    string_replace(&lanes->process, NULL);
}

void lanes_select_unusual(struct lanes *lanes, struct session *session, struct time_range range) {
    size_t best = SIZE_MAX;
    double most = 0;
    for (size_t i = 0; i < lanes->all.count; i++) {
        const struct lane lane = lanes->all.items[i].lane;
        const int64_t *whole_ns = lanes->data->whole->edges_ns.items;
        if (lane.kind != LANE_THREAD)
            continue;
        const double usual = lanes->data->activity->tracks[LANE_THREAD].sizes[lane.track] *
                             (double)((uint64_t)range.until_ns - (uint64_t)range.since_ns) /
                             (double)((uint64_t)whole_ns[1] - (uint64_t)whole_ns[0]);
        const double excess = size_in(lanes->data, lane.track, range) - usual;
        if (excess > most) {
            most = excess;
            best = i;
        }
    }
    if (best == SIZE_MAX)
        lanes_leave(lanes, session);
    else
        select_line(lanes, session, best);
}

/* Unlike a list's own, this search also looks into folded processes. */
static void go_to_match(struct lanes *lanes, struct session *session, bool forwards) {
    const size_t count = lanes->all.count;
    const size_t from = lanes->has_cursor ? lanes->shown.items[lanes->list.cursor]
                        : forwards        ? count - 1
                                          : 0;
    for (size_t step = 1; session_search(session) && step <= count; step++) {
        const size_t place = (from + (forwards ? step : count - step)) % count;
        if (regex_matches(session->matches->regex,
                          span_of(lanes_name(lanes, lanes->all.items[place].lane)))) {
            select_line(lanes, session, place);
            return;
        }
    }
    session_say(session, ROLE_WARNING, "No thread or process matches.");
}

bool lanes_act(struct lanes *lanes, struct session *session, enum action action) {
    const struct lane lane = lanes_selected(lanes);
    if (!lanes->list.count)
        return false;
    switch (action) {
    case ACTION_DOWN:
    case ACTION_NEXT_THREAD:
        list_move_to(&lane_list, session, lanes,
                     lanes->has_cursor ? lanes->list.cursor + 1 : lanes->list.top);
        return true;
    case ACTION_UP:
    case ACTION_PREVIOUS_THREAD:
        if (lanes->has_cursor && lanes->list.cursor)
            return list_act(&lane_list, session, lanes, ACTION_UP);
        lanes_leave(lanes, session);
        return true;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        return lanes->has_cursor && lanes->list.count > (size_t)lanes->list.shown.height &&
               list_act(&lane_list, session, lanes, action);
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        go_to_match(lanes, session, action == ACTION_NEXT_MATCH);
        return true;
    case ACTION_TOGGLE:
    case ACTION_ENTER:
        if (lane.kind == LANE_PROCESS)
            toggle(lanes, lane.track);
        return lane.kind == LANE_PROCESS;
    default:
        return false;
    }
}

void lanes_point(struct lanes *lanes, struct session *session, const struct event *event,
                 bool is_on_name) {
    if (list_point(&lane_list, session, lanes, event) != ACTION_ENTER)
        return;
    if (lanes->has_cursor && is_on_name)
        lanes_act(lanes, session, ACTION_TOGGLE);
    else
        list_move_to(&lane_list, session, lanes, lanes->list.cursor);
}

static void draw_name(const struct pen *pen, const struct lanes *lanes,
                      const struct lane_line *line, struct area cells) {
    const struct tracks *tracks = lanes->data->activity->tracks;
    const bool is_process = line->lane.kind == LANE_PROCESS;
    if (pen->is_selected)
        area_fill(cells, session_style(pen->session, ROLE_SELECTED));
    if (cells.width >= MIN(GUTTER_FOR_SHARES + SHARE_WIDTH, lanes->name_width + SHARE_WIDTH + 1))
        area_write_column((struct area[]){area_take_right(&cells, SHARE_WIDTH)}, SHARE_WIDTH,
                          pen_style(pen, ROLE_FAINT),
                          percent_format(tracks[line->lane.kind].sizes[line->lane.track],
                                         tracks[LANE_ALL].sizes[0])
                              .text);
    area_printf(&cells, pen_style(pen, ROLE_FAINT), " %s",
                is_process               ? (line->is_folded ? "▸ " : "▾ ")
                : line->is_under_process ? "  "
                                         : "");
    /* Threads of a pool differ at the end. */
    const struct span name = span_of(lanes_name(lanes, line->lane));
    const struct style style = pen_style(pen, pen->is_match ? ROLE_MATCH
                                              : is_process  ? ROLE_TITLE
                                                            : ROLE_TEXT);
    const size_t tail = (size_t)cells.width / 2;
    if (columns_of(name) <= cells.width || name.length <= tail) {
        area_write(&cells, style, name);
        return;
    }
    size_t cut = name.length - tail;
    while (cut < name.length && (name.data[cut] & 0xc0) == 0x80)
        cut++;
    area_write((struct area[]){area_take_left(&cells, cells.width - (int)tail)}, style, name);
    area_write(&cells, style, span_from(name, cut));
}

/* Where samples have lengths, a full cell is a thread that is busy throughout. Else it is the
 * lane's own peak, or the plot's mean share for a thread if that is more. */
static double full_cell(const struct lanes *lanes, const struct column *columns) {
    const struct window *window = lanes->scene->window;
    const struct tracks *all = &lanes->data->activity->tracks[LANE_ALL];
    const double step_ns = (double)window->cut.step_ns;
    const int64_t *whole_ns = lanes->data->whole->edges_ns.items;
    double tallest = 0;
    for (size_t i = 0; i < window->lead->count; i++)
        tallest = MAX(tallest, column_total(&columns[i]));
    if (all->ns_per_value > 0)
        return tallest * all->ns_per_value > 2 * step_ns ? tallest : step_ns / all->ns_per_value;
    return MAX(tallest, all->sizes[0] / (double)lanes->all.count * step_ns /
                            (double)((uint64_t)whole_ns[1] - (uint64_t)whole_ns[0]));
}

static struct column *columns_of_line(const struct lanes *lanes, size_t line) {
    return lanes->columns + (line - lanes->list.top) * lanes->scene->window->lead->count;
}

static void fill_line(void *context, size_t row) {
    const struct lanes *lanes = context;
    const struct timeline *timeline = lanes->scene->window->lead;
    const size_t line = lanes->list.top + row;
    const struct lane lane = line_at(lanes, line)->lane;
    track_sums_fill(&lanes->data->sums[lane.kind], lane.track, timeline->edges_ns.items,
                    timeline->count, true, columns_of_line(lanes, line));
}

/* Summing is most of a frame, so all lanes on show are summed at once, on all threads. */
static void fill_lines(struct lanes *lanes) {
    const size_t rows = MIN(lanes->list.count - lanes->list.top, (size_t)lanes->list.shown.height);
    lanes->columns = allocate(rows * lanes->scene->window->lead->count, sizeof *lanes->columns);
    pool_for_each(rows, fill_line, lanes);
}

static void draw_cells(const struct lanes *lanes, const struct column *columns, struct area row) {
    const struct scene *scene = lanes->scene;
    const struct timeline *timeline = scene->window->lead;
    const bool has_colour = bands_have_colour(scene->bands.session);
    const double full = full_cell(lanes, columns);
    size_t first = 0;
    size_t end = 0;
    scene_kept(scene, 0, &first, &end);
    scene_draw_guides(scene, row);
    for (size_t i = 0; i < timeline->count; i++) {
        if (column_total(&columns[i]) <= 0)
            continue;
        /* The root keeps a thread that is mostly idle legible. */
        const long eighths = lround(sqrt(column_total(&columns[i]) / full) * 7);
        const size_t band = i < first || i >= end ? BAND_OTHER : band_largest(&columns[i]);
        const int x = window_x_of(scene->window, i);
        area_repeat(area_part(row, x, 0, window_x_of(scene->window, i + 1) - x, 1),
                    has_colour || eighths < 5 ? band_block(eighths)
                                              : band_fill(&scene->bands, band),
                    band_style(&scene->bands, band));
    }
}

static void draw_lane(const struct pen *list_pen, void *state, size_t line, struct area row) {
    struct lanes *lanes = state;
    struct pen pen = *list_pen;
    if (line == lanes->list.top)
        fill_lines(lanes);
    pen.is_selected &= lanes->has_cursor;
    area_clear(row, session_style(pen.session, ROLE_TEXT));
    draw_name(&pen, lanes, line_at(lanes, line), area_take_left(&row, lanes->scene->gutter - 1));
    area_write((struct area[]){area_take_left(&row, 1)}, session_style(pen.session, ROLE_KEY),
               span_of(pen.is_selected ? "▸" : " "));
    draw_cells(lanes, columns_of_line(lanes, line), row);
}

static void lane_text_at(const struct session *session, const void *state, size_t line,
                         struct buffer *text) {
    (void)session;
    buffer_add_text(text, lanes_name(state, line_at(state, line)->lane));
}

void lanes_draw(struct lanes *lanes, struct session *session, const struct scene *scene,
                struct area area) {
    lanes->scene = scene;
    list_draw(&lane_list, session, lanes, area);
    free(lanes->columns);
    lanes->columns = NULL;
    lanes->scene = NULL;
}

const struct list_ops lane_list = {
    .draw_line = draw_lane, .text_at = lane_text_at, .moved = lane_moved};
