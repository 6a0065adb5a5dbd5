#include "ui/widgets/calls.h"

#include "base/pool.h"

void calls_plan(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)state, (void)is_entering;
    struct prepared_calls *calls = prepared;
    const struct row *row = rows_get(&session->answer->analysis->rows, session->selection.row);
    /* A call chosen now would be carried into the coming answer in place of the function. */
    if (session->selection.place.call == NO_CALL && !solver_is_busy(session->solver))
        calls->selected_name = span_copy(row->name);
    calls->selected_role = row->role;
}

void calls_find_selected(const struct view_input *input, struct prepared_calls *calls) {
    calls->row = input->tree && calls->selected_name
                     ? rows_find(&input->answer->analysis->rows, calls->selected_role,
                                 span_of(calls->selected_name))
                     : INTERN_NONE;
    calls->call =
        calls->row == INTERN_NONE ? NO_CALL : largest_call_of_row(input->tree, calls->row);
}

void calls_prepare(const struct view_input *input, void *prepared) {
    struct calltree *tree = input->tree;
    const int64_t least =
        tree ? call_size(&tree->calls.items[CALL_ROOT]) / MAX(input->width, 1) : 0;
    for (uint32_t id = CALL_ROOT; tree && id != NO_CALL && !task_is_cancelled();) {
        const struct call call = calltree_get(tree, id);
        id = call_size(&call) >= least && (int)call.depth < input->height ? calltree_next(tree, id)
                                                                          : calltree_skip(tree, id);
    }
    calls_find_selected(input, prepared);
}

bool calls_show(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)state, (void)is_entering;
    const struct prepared_calls *calls = prepared;
    if (session->selection.place.call == NO_CALL && session->selection.row == calls->row)
        session->selection.place.call = calls->call;
    return true;
}

void calls_release_prepared(void *prepared) {
    free(((struct prepared_calls *)prepared)->selected_name);
}

static bool is_own(const struct calltree *tree, uint32_t id) {
    const struct row *row = rows_get(&tree->analysis->rows, tree->calls.items[id].row);
    return row->role == ROW_FRAME && row->origin == ORIGIN_OWN;
}

/* Down the largest callees, while they hold more than their caller does itself. */
static uint32_t heaviest_end(struct calltree *tree, uint32_t id) {
    for (const uint32_t start = id;;) {
        const struct call call = calltree_open(tree, id);
        if (!call.child_count || (id != start && calltree_is_too_deep(tree, id)) ||
            call_size(&tree->calls.items[call.first_child]) <
                magnitude(call.self[SIDE_BASE]) + magnitude(call.self[SIDE_NEW]))
            return id;
        id = call.first_child;
    }
}

/* Along that path, the call of the user's that keeps most from the next of theirs. What lies beyond
 * it is not theirs to change, or costs less. */
static uint32_t hottest_below(struct calltree *tree, uint32_t start) {
    const uint32_t end = heaviest_end(tree, start);
    uint32_t best = end;
    int64_t most = -1;
    int64_t handed_on = 0;
    for (uint32_t id = end; !tree->is_inverted; id = calltree_get(tree, id).parent) {
        const struct call call = calltree_get(tree, id);
        int64_t kept = call_size(&call) - handed_on;
        for (uint32_t i = 1; id != end && i < call.child_count; i++)
            kept -= is_own(tree, call.first_child + i)
                        ? call_size(&tree->calls.items[call.first_child + i])
                        : 0;
        if (is_own(tree, id) && kept >= most) {
            best = id;
            most = kept;
        }
        handed_on = is_own(tree, id) ? call_size(&call) : handed_on;
        if (id == start)
            break;
    }
    return best;
}

/* The first hot spot need not lie along the largest callees. */
static uint32_t hottest_from(const struct answer *answer, uint32_t start) {
    struct calltree *tree = answer->tree;
    const uint32_t first = answer->hot_spots.own_count && !tree->is_inverted
                               ? hot_spot_call(answer->hot_spots.all.items, tree)
                               : NO_CALL;
    const bool is_below = first != NO_CALL &&
                          calltree_ancestor(tree, first, calltree_get(tree, start).depth) == start;
    return hottest_below(tree, is_below ? first : start);
}

/* A second callee with less than a twentieth of the weight is no branch. */
static uint32_t next_branch(struct calltree *tree, uint32_t id) {
    for (const uint32_t start = id;;) {
        const struct call call = calltree_open(tree, id);
        if (!call.child_count || (id != start && calltree_is_too_deep(tree, id)))
            return id;
        if (id != start && call.child_count > 1 &&
            call_size(&tree->calls.items[call.first_child + 1]) >= call_size(&call) / 20)
            return id;
        id = call.first_child;
    }
}

static size_t last_match(struct matching_calls *calls) {
    size_t index = 0;
    while (matching_calls_get(calls, index + 1) != NO_CALL)
        index++;
    return index;
}

static uint32_t step_match(struct session *session, bool forwards) {
    if (!session_search(session))
        return NO_CALL;
    struct matching_calls *calls = &session->matches->calls;
    const bool is_at_start = session->match_index == SIZE_MAX || session->match_index == 0;
    size_t index = forwards      ? session->match_index + 1
                   : is_at_start ? last_match(calls)
                                 : session->match_index - 1;
    if (matching_calls_get(calls, index) == NO_CALL)
        index = 0;
    const uint32_t call = matching_calls_get(calls, index);
    if (call == NO_CALL && calls->has_left_some_out)
        session_say(session, ROLE_WARNING,
                    "The matches lie too far from the leaves; %s turns back.",
                    session_key(session, "invert").text);
    else if (call == NO_CALL)
        session_say(session, ROLE_WARNING, "Nothing matches.");
    else if (session->match_index != SIZE_MAX)
        session_say(session, ROLE_TEXT,
                    index ? "Match %zu, in order of size" : "Match %zu, the largest", index + 1);
    session->match_index = index;
    return call;
}

bool calls_act(struct session *session, enum action action) {
    struct calltree *tree = session->answer->tree;
    uint32_t call = selection_place(&session->selection, session->answer).call;
    if (action == ACTION_HOTTEST)
        call = hottest_from(session->answer, call);
    else if (action == ACTION_NEXT_BRANCH)
        call = next_branch(tree, call);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        call = step_match(session, action == ACTION_NEXT_MATCH);
    else
        return false;
    if (call != NO_CALL)
        selection_set_place(&session->selection, session->answer, (struct place){call, false});
    return true;
}
