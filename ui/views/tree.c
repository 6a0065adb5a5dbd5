/* The call tree as an outline. */
#include "base/hash.h"
#include "ui/widgets/calls.h"
#include "ui/widgets/cells.h"

/* Calls with at least this part of the weight start out expanded. */
enum { EXPANDED_PART = 8 };
enum choice { CHOICE_NONE, CHOICE_EXPANDED, CHOICE_COLLAPSED };

struct tree_line {
    uint32_t call;
    bool is_expanded;
    uint64_t path; /* a hash of the names that lead here, which outlasts the answer */
};

struct tree {
    struct list list;
    VECTOR(struct tree_line) lines;
    struct intern_table paths;
    id_vector choices; /* by id in `paths` */
    uint32_t shift;    /* levels of indentation that are scrolled off to the left */
};

static const struct list_ops tree_list;

static void choose(struct tree *tree, uint64_t path, enum choice choice) {
    *id_vector_slot(&tree->choices, intern(&tree->paths, &path, sizeof path)) = choice;
}

static bool is_expanded(const struct tree *tree, const struct calltree *calls, uint32_t id,
                        uint64_t path) {
    const uint32_t known = intern_find(&tree->paths, &path, sizeof path);
    if (known != INTERN_NONE)
        return tree->choices.items[known] == CHOICE_EXPANDED;
    return !calltree_is_too_deep(calls, id) &&
           call_size(&calls->calls.items[id]) >=
               call_size(&calls->calls.items[CALL_ROOT]) / EXPANDED_PART;
}

/* Lists the lines, expanding whatever lies above the selected call, and puts the cursor on it. */
static void list_lines(struct session *session, struct tree *tree) {
    struct calltree *calls = session->answer->tree;
    const uint32_t selected = selection_place(&session->selection, session->answer).call;
    id_vector ancestors = {0}; /* by depth */
    VECTOR(uint64_t) paths = {0};
    VECTOR_PUSH(paths, calls->is_inverted); /* the same names are another path in the other tree */
    for (uint32_t id = selected; id != CALL_ROOT;) {
        id = calltree_get(calls, id).parent;
        *id_vector_slot(&ancestors, calltree_get(calls, id).depth) = id;
    }
    tree->lines.count = 0;
    for (uint32_t id = CALL_ROOT; id != NO_CALL;) {
        const struct call call = calltree_get(calls, id);
        const struct span name = rows_get(&session->answer->analysis->rows, call.row)->name;
        paths.count = call.depth + 1;
        const uint64_t path = XXH3_64bits_withSeed(name.data, name.length, VECTOR_LAST(paths));
        VECTOR_PUSH(paths, path);
        if (call.depth < ancestors.count && ancestors.items[call.depth] == id)
            choose(tree, path, CHOICE_EXPANDED);
        if (id == selected)
            tree->list.cursor = tree->lines.count;
        const bool expanded = is_expanded(tree, calls, id, path);
        VECTOR_PUSH(tree->lines, (struct tree_line){id, expanded, path});
        id = expanded ? calltree_next(calls, id) : calltree_skip(calls, id);
    }
    list_set_count(&tree->list, tree->lines.count);
    VECTOR_RELEASE(ancestors);
    VECTOR_RELEASE(paths);
}

static bool show_tree(struct session *session, void *state, void *prepared, bool is_entering) {
    struct tree *tree = state;
    calls_show(session, state, prepared, is_entering);
    if (session->selection.place.is_rest)
        selection_set_place(&session->selection, session->answer,
                            (struct place){session->selection.place.call, false});
    list_lines(session, tree);
    tree->list.must_centre = is_entering;
    return true;
}

static uint32_t tree_row_at(const struct session *session, const void *state, size_t line) {
    return calltree_get(session->answer->tree, ((const struct tree *)state)->lines.items[line].call)
        .row;
}

static void tree_moved(struct session *session, void *state) {
    const struct tree *tree = state;
    selection_set_place(&session->selection, session->answer,
                        (struct place){tree->lines.items[tree->list.cursor].call, false});
}

static bool shows_self(const struct session *session, int width) {
    return !session->answer->tree->is_inverted && width >= 2 * cost_width(session) + 40;
}

static void draw_tree_heading(struct session *session, void *state, struct area *area) {
    struct tree *tree = state;
    struct area row = area_take_top(area, 1);
    draw_cost_heading(session, &row, "total", !session->answer->comparison);
    if (shows_self(session, area->width))
        draw_cost_heading(session, &row, "self", false);
    /* Keep the cursor's name within the left half of the room for names. */
    const uint32_t depth =
        calltree_get(session->answer->tree, tree->lines.items[tree->list.cursor].call).depth;
    const uint32_t room = (uint32_t)MAX(row.width / 2, 4);
    if (depth < tree->shift + 2 || depth >= tree->shift + room)
        tree->shift = depth < room ? 0 : depth - room / 2;
    area_printf(&row, session_style(session, ROLE_FAINT), "  %s",
                session->answer->tree->is_inverted ? "leaves, then their callers" : "calls");
    if (tree->shift)
        area_printf(&row, session_style(session, ROLE_FAINT), ", from depth %u", tree->shift);
}

static void draw_tree_line(const struct pen *pen, void *state, size_t index, struct area row) {
    const struct tree *tree = state;
    const struct tree_line *line = &tree->lines.items[index];
    const struct call call = calltree_open(pen->session->answer->tree, line->call);
    const bool has_self = shows_self(pen->session, row.width);
    draw_cost(pen, &row, call.row, call.total);
    if (has_self)
        draw_cost(pen, &row, call.row, call.self);
    area_write(&row, pen_style(pen, ROLE_FAINT),
               call.depth < tree->shift ? SPAN(" <") : SPAN("  "));
    area_take_left(&row, MIN((int)(call.depth - MIN(call.depth, tree->shift)), row.width - 4));
    area_write(&row, pen_style(pen, pen->session->answer->comparison ? ROLE_FAINT : ROLE_ACCENT),
               !call.child_count   ? SPAN("  ")
               : line->is_expanded ? SPAN("▾ ")
                                   : SPAN("▸ "));
    struct buffer marks = {0};
    if (call.repeats > 1)
        buffer_printf(&marks, " ×%u", call.repeats);
    if (call.is_inlined)
        buffer_add_text(&marks, " (inline)");
    draw_row_name(pen, &row, call.row, buffer_text(&marks));
    buffer_release(&marks);
}

static bool act_tree(struct session *session, void *state, enum action action) {
    struct tree *tree = state;
    const struct tree_line line = tree->lines.items[tree->list.cursor];
    const struct call call = calltree_open(session->answer->tree, line.call);
    const bool is_open = line.is_expanded && call.child_count;
    if (action == ACTION_ENTER || action == ACTION_TOGGLE ||
        action == (is_open ? ACTION_LEFT : ACTION_RIGHT))
        choose(tree, line.path, is_open ? CHOICE_COLLAPSED : CHOICE_EXPANDED);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        selection_set_place(
            &session->selection, session->answer,
            (struct place){action == ACTION_LEFT ? call.parent : call.first_child, false});
    else if (!calls_act(session, action))
        return false;
    list_lines(session, tree);
    return true;
}

static void describe_tree(struct session *session, void *state, struct detail *detail) {
    const struct tree *tree = state;
    describe_call(session, tree->lines.items[tree->list.cursor].call, detail);
}

static void release_tree(void *state) {
    struct tree *tree = state;
    VECTOR_RELEASE(tree->lines);
    VECTOR_RELEASE(tree->choices);
    intern_release(&tree->paths);
}

static const struct list_ops tree_list = {.draw_heading = draw_tree_heading,
                                          .draw_line = draw_tree_line,
                                          .row_at = tree_row_at,
                                          .moved = tree_moved};

const struct view view_tree = {
    .name = "tree",
    .title = "Tree",
    .key = '3',
    .hints = {{"enter", "expand"},
              {"hottest", "hottest"},
              {"invert", "invert"},
              {"search", "search"},
              {"focus", "focus"},
              {"undo", "undo"},
              {"next-branch", "branch"},
              {"fold-recursion", "fold recursion"}},
    .searches_functions = true,
    .selects_calls = true,
    .basis = BASIS_STACKS,
    .state_size = sizeof(struct tree),
    .prepared_size = sizeof(struct prepared_calls),
    .plan = calls_plan,
    .prepare = calls_prepare,
    .show = show_tree,
    .release_prepared = calls_release_prepared,
    .release = release_tree,
    .act = act_tree,
    .describe = describe_tree,
    .list = &tree_list,
};
