#include "ui/widgets/panes/hot_list.h"

#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/origins.h"

#include <math.h>

enum {
    VALUE_WIDTH = 8,
    SHARE_WIDTH = 6,
    LEAST_NAME_WIDTH = 16,
    LEAST_METER_WIDTH = 6,
    MOST_METER_WIDTH = 20,
    CALLEE_WIDTH = 13,
    SIDES_WIDTH = 17,
    LINES_MEASURED = 24,
};

struct item {
    const char *heading; /* else it is one of the two others */
    const struct culprit *culprit;
    const struct hot_spot *spot;
    uint32_t row;
};
typedef VECTOR(struct item) item_vector;

static bool is_culprit(const struct answer *answer, uint32_t row) {
    for (size_t i = 0; i < answer->culprits.count; i++)
        if (answer->culprits.items[i].row == row)
            return true;
    return false;
}

static item_vector list_items(const struct answer *answer) {
    const struct hot_spots *spots = &answer->hot_spots;
    item_vector items = {0};
    for (const struct culprit *culprit = answer->culprits.items;
         items.count < answer->culprits.count; culprit++)
        VECTOR_PUSH(items, (struct item){.culprit = culprit, .row = culprit->row});
    const char *heading = items.count ? "other hot spots" : NULL;
    for (size_t i = 0; i < spots->all.count; i++) {
        heading = i == spots->own_count && items.count ? "other code, by self cost" : heading;
        if (is_culprit(answer, spots->all.items[i].row))
            continue;
        if (heading)
            VECTOR_PUSH(items, (struct item){.heading = heading, .row = INTERN_NONE});
        heading = NULL;
        VECTOR_PUSH(items,
                    (struct item){.spot = &spots->all.items[i], .row = spots->all.items[i].row});
    }
    return items;
}

/* The selected function's line or else that of its nearest caller with one; SIZE_MAX if none. */
static size_t find_cursor(const item_vector *items, const struct session *session) {
    enum { MOST_CALLERS_TRIED = 200 };
    const struct calltree *tree = session->answer->tree;
    uint32_t call = session->selection.place.call;
    uint32_t row = session_lead(session) ? session_lead(session) : session->selection.row;
    for (size_t tried = 0; tried < MOST_CALLERS_TRIED; tried++) {
        const bool counts = !tried || rows_get(&tree->analysis->rows, row)->origin == ORIGIN_OWN;
        for (size_t i = 0; counts && i < items->count; i++)
            if (items->items[i].row == row)
                return i;
        if (call == NO_CALL || call == CALL_ROOT || tree->is_inverted ||
            (row != ROW_ALL && rows_get(&tree->analysis->rows, row)->origin == ORIGIN_OWN))
            break;
        call = calltree_get(tree, call).parent;
        row = calltree_get(tree, call).row;
    }
    return SIZE_MAX;
}

static void select_item(struct session *session, const struct item *item) {
    if (item->culprit)
        session_select_culprit(session, (size_t)(item->culprit - session->answer->culprits.items));
    else if (item->spot)
        session_select_hot_spot(session, item->spot);
}

struct columns {
    int name, share, meter;
    int64_t largest;
};

static int name_width(const struct session *session, uint32_t row) {
    struct buffer name = {0};
    add_display_name(session, rows_get(&session->answer->analysis->rows, row), &name);
    const int width = columns_of(buffer_span(&name));
    buffer_release(&name);
    return width;
}

/* Raises a width towards what it wants, as far as there are columns to spare. */
static void grant(int *width, int wanted, int *spare) {
    const int given = MAX(MIN(wanted - *width, *spare), 0);
    *width += given;
    *spare -= given;
}

/* Widths follow the first lines alone, so they hold still while the list scrolls. */
static struct columns fit_columns(const struct session *session, const item_vector *items,
                                  int width) {
    struct columns columns = {0};
    int longest_name = 0;
    int longest_callee = session->answer->comparison ? SIDES_WIDTH : (int)strlen("runtime");
    for (size_t i = 0; i < items->count; i++) {
        const struct item *item = &items->items[i];
        columns.largest = MAX(columns.largest, item->spot ? item->spot->size : 0);
        if (i >= LINES_MEASURED || item->heading)
            continue;
        longest_name = MAX(longest_name, item->culprit && item->culprit->is_collector
                                             ? (int)strlen(COLLECTOR_NAME)
                                             : name_width(session, item->row));
        if (item->spot && item->spot->callee && !session->answer->comparison)
            longest_callee =
                MAX(longest_callee, name_width(session, item->spot->callee) + VALUE_WIDTH - 1);
    }
    int spare = width - VALUE_WIDTH - 3;
    int callee = 0;
    grant(&columns.name, MIN(longest_name, LEAST_NAME_WIDTH), &spare);
    grant(&columns.meter, LEAST_METER_WIDTH, &spare);
    if (spare >= MIN(longest_callee, CALLEE_WIDTH))
        grant(&callee,
              MIN(longest_callee, session->answer->comparison ? SIDES_WIDTH : CALLEE_WIDTH),
              &spare);
    grant(&columns.name, MIN(longest_name, 20), &spare);
    grant(&columns.meter, 10, &spare);
    grant(&callee, callee ? MIN(longest_callee, 20) : 0, &spare);
    grant(&columns.name, MIN(longest_name, 28), &spare);
    grant(&columns.share, spare > SHARE_WIDTH ? SHARE_WIDTH + 1 : 0, &spare);
    grant(&columns.meter, MOST_METER_WIDTH * 2 / 3, &spare);
    grant(&callee, callee ? MIN(longest_callee, 28) : 0, &spare);
    grant(&columns.name, longest_name, &spare);
    grant(&columns.meter, MOST_METER_WIDTH, &spare);
    return columns;
}

static void draw_name(const struct pen *pen, struct area area, uint32_t id, enum role role) {
    const struct row *row = rows_get(&pen->session->answer->analysis->rows, id);
    struct buffer name = {0};
    add_fitted_name(pen->session, row, area.width, row->function.length > 0, &name);
    area_write(&area, pen_style(pen, pen->is_match ? ROLE_MATCH : role), buffer_span(&name));
    buffer_release(&name);
}

/* Without colours, the function's own part is solid and what it calls is shaded. */
static void draw_origins(const struct pen *pen, struct area area, const struct hot_spot *spot,
                         int64_t largest) {
    const int cells = (int)lround((double)spot->size / (double)largest * area.width);
    for (int x = 0; x < MAX(cells, 1); x++) {
        /* Each cell has the origin at its middle. */
        double left = (x + 0.5) / MAX(cells, 1) * (double)spot->size;
        enum origin origin = ORIGIN_OWN;
        while (origin + 1 < ORIGIN_COUNT && left >= (double)spot->by_origin[origin])
            left -= (double)spot->by_origin[origin++];
        const struct style style = origin_style(pen->session, origin);
        area_repeat(area_part(area, x, 0, 1, 1),
                    !cells                                     ? "▖"
                    : style.foreground || origin == ORIGIN_OWN ? "▆"
                                                               : "▒",
                    style);
    }
}

static void draw_callee(const struct pen *pen, struct area row, const struct hot_spot *spot) {
    const struct analysis *analysis = pen->session->answer->analysis;
    const struct row *details = rows_get(&analysis->rows, spot->row);
    const struct style faint = pen_style(pen, ROLE_FAINT);
    if (spot->callee == ROW_ALL) {
        area_write(
            &row, faint,
            span_of(details->origin == ORIGIN_OWN ? "itself" : origin_names[details->origin]));
        return;
    }
    const struct short_text value = analysis_format(analysis, (double)spot->callee_size);
    const int value_width = row.width >= CALLEE_WIDTH + 5 ? (int)strlen(value.text) + 1 : 0;
    struct buffer name = {0};
    const int room = row.width - value_width;
    add_fitted_name(pen->session, rows_get(&analysis->rows, spot->callee), room, true, &name);
    /* A name cut in two places is a riddle, so its last part stands for it. */
    if (columns_of(buffer_span(&name)) > room && strstr(buffer_text(&name), "…") &&
        strrchr(name.data, '.')) {
        char *last = string_copy(strrchr(name.data, '.') + 1);
        buffer_clear(&name);
        buffer_add_text(&name, last);
        free(last);
    }
    area_write((struct area[]){area_take_left(&row, MIN(columns_of(buffer_span(&name)), room))},
               pen_style(pen, ROLE_TEXT), buffer_span(&name));
    if (value_width)
        area_printf(&row, faint, " %s", value.text);
    buffer_release(&name);
}

static void draw_spot(const struct pen *pen, struct area row, const struct hot_spot *spot,
                      const struct columns *columns) {
    const struct session *session = pen->session;
    const double value = (double)spot->total[SIDE_BASE];
    draw_name(pen, area_take_left(&row, columns->name), spot->row, ROLE_TEXT);
    area_write_column(&row, VALUE_WIDTH, pen_style(pen, ROLE_TEXT),
                      analysis_format(session->answer->analysis, value).text);
    area_write_column(&row, columns->share, pen_style(pen, ROLE_FAINT),
                      percent_format(value, (double)share_base(session, SIDE_BASE)).text);
    area_take_left(&row, 1);
    draw_origins(pen, area_take_left(&row, columns->meter), spot, columns->largest);
    area_take_left(&row, 1);
    if (row.width >= (int)strlen("runtime"))
        draw_callee(pen, row, spot);
}

/* The verdict has no culprit among the hot spots, so their changes have no colour. */
static void draw_compared(const struct pen *pen, struct area row, const struct item *item,
                          const struct columns *columns) {
    const struct comparison *comparison = pen->session->answer->comparison;
    const struct change change = item->culprit
                                     ? item->culprit->change
                                     : comparison_change(comparison, item->row, item->spot->total);
    const struct style style = pen_style(pen, item->culprit ? change_role(&change) : ROLE_FAINT);
    struct area name = area_take_left(&row, columns->name);
    if (item->culprit && item->culprit->is_collector)
        area_write(&name, pen_style(pen, ROLE_TITLE), SPAN(COLLECTOR_NAME));
    else
        draw_name(pen, name, item->row, item->culprit ? ROLE_TITLE : ROLE_TEXT);
    area_write_column(&row, VALUE_WIDTH + 1, style,
                      cell_of(comparison, comparison_format_marked(comparison, &change)).text);
    area_write_column(&row, row.width > SHARE_WIDTH ? SHARE_WIDTH + 1 : 0, style,
                      change_format_ratio(&change).text);
    char *sides = string_format(
        "  %s → %s",
        cell_of(comparison, comparison_format(comparison, change.value[SIDE_BASE])).text,
        cell_of(comparison, comparison_format(comparison, change.value[SIDE_NEW])).text);
    if (columns_of(span_of(sides)) <= row.width)
        area_write(&row, pen_style(pen, ROLE_FAINT), span_of(sides));
    free(sides);
    const uint32_t cause = !item->culprit                ? ROW_ALL
                           : item->culprit->is_collector ? item->culprit->allocator_row
                                                         : item->culprit->hot_row;
    if (cause != ROW_ALL && row.width >= CALLEE_WIDTH) {
        area_write(&row, pen_style(pen, ROLE_FAINT),
                   item->culprit->is_collector ? SPAN("  by ") : SPAN("  in "));
        draw_name(&(struct pen){pen->session, pen->is_selected, false}, row, cause, ROLE_TEXT);
    }
}

static void draw_title(struct session *session, struct area row, bool has_focus) {
    const struct answer *answer = session->answer;
    if (answer->culprits.count)
        pane_draw_title(session, row, has_focus, "Culprits", "change, ratio, before → after");
    else if (answer->comparison)
        pane_draw_title(session, row, has_focus, "Hot spots", "change, ratio, before → after");
    else if (answer->hot_spots.own_count)
        pane_draw_title(session, row, has_focus, "Hot spots",
                        row.width >= 54 ? "your functions, with what they call" : "in your code");
    else
        pane_draw_title(session, row, has_focus, "Hot spots",
                        row.width >= 54 ? "by self cost; :own says what is yours" : "by self cost");
}

void hot_list_draw(struct hot_list *list, struct session *session, struct area area,
                   bool has_focus) {
    const struct row_search *search = session_search(session);
    item_vector items = list_items(session->answer);
    const size_t cursor = find_cursor(&items, session);
    draw_title(session, area_take_top(&area, 1), has_focus);
    list->shown = area;
    const size_t height = (size_t)area.height;
    const bool is_selected =
        cursor != SIZE_MAX && items.items[cursor].row == session->selection.row;
    if (cursor != SIZE_MAX &&
        (has_focus || !items.items[cursor].spot ||
         rows_get(&session->answer->analysis->rows, items.items[cursor].row)->origin == ORIGIN_OWN))
        list->top =
            MAX(MIN(list->top, cursor - (cursor > 0)), cursor + 2 - MIN(cursor + 2, height));
    list->top = MIN(list->top, items.count - MIN(items.count, height));
    const size_t end = MIN(items.count, list->top + height);
    const struct columns columns = fit_columns(session, &items, area.width);
    for (size_t i = list->top; i < end; i++) {
        const struct item *item = &items.items[i];
        const bool is_lead =
            item->spot && item->row == session_lead(session) && !session->answer->comparison;
        const struct pen pen = {session, i == cursor && (is_selected || is_lead),
                                search && !item->heading && search->is_match[item->row]};
        struct area row = area_row(area, (int)(i - list->top));
        if (pen.is_selected)
            area_fill(row, session_style(session, is_lead ? ROLE_HOT_LINE : ROLE_SELECTED));
        area_write(&row, pen_style(&pen, ROLE_ACCENT),
                   i != cursor   ? SPAN(" ")
                   : is_selected ? SPAN("▸")
                                 : SPAN("›"));
        if (item->heading)
            area_write(&row,
                       style_over((struct style){.attributes = ATTRIBUTE_ITALIC},
                                  session_style(session, ROLE_FAINT)),
                       span_of(item->heading));
        else if (session->answer->comparison)
            draw_compared(&pen, row, item, &columns);
        else if (item->spot)
            draw_spot(&pen, row, item->spot, &columns);
    }
    VECTOR_RELEASE(items);
}

bool hot_list_move(const struct hot_list *list, struct session *session, enum action action) {
    item_vector items = list_items(session->answer);
    const size_t cursor = find_cursor(&items, session);
    const size_t start = cursor == SIZE_MAX ? 0 : cursor;
    size_t line = start;
    const bool is_move = pane_step(action, items.count, list->shown.height, &line);
    /* A first step goes to the nearest line. */
    if (items.count && items.items[start].row != session->selection.row &&
        (action == ACTION_UP || action == ACTION_DOWN))
        line = start;
    if (is_move && line < items.count)
        select_item(session, &items.items[!items.items[line].heading ? line
                                          : line < start             ? line - 1
                                                                     : line + 1]);
    VECTOR_RELEASE(items);
    return is_move;
}

bool hot_list_click(const struct hot_list *list, struct session *session, int y) {
    item_vector items = list_items(session->answer);
    const size_t line = list->top + (size_t)(y - list->shown.y);
    const bool is_line = y >= list->shown.y && line < items.count;
    const bool was_selected = is_line && items.items[line].row == session->selection.row;
    if (is_line)
        select_item(session, &items.items[line]);
    VECTOR_RELEASE(items);
    return was_selected;
}

void hot_list_describe(const struct session *session, uint32_t row, struct buffer *out) {
    const struct answer *answer = session->answer;
    const struct hot_spot *spot = answer->hot_spots.all.items;
    size_t left = answer->comparison ? 0 : answer->hot_spots.own_count;
    for (; left && spot->row != row; left--)
        spot++;
    const char *joint = "   causes ";
    for (enum origin origin = ORIGIN_LIBRARY; left && origin < ORIGIN_COUNT; origin++)
        if (spot->by_origin[origin]) {
            buffer_printf(out, "%s%s %s", joint, origin_title(origin),
                          analysis_format(answer->analysis, (double)spot->by_origin[origin]).text);
            joint = ", ";
        }
}
