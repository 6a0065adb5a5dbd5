#include "ui/widgets/calls.h"

/* Down the largest callees, while they hold more than their caller does itself. */
static uint32_t hottest_below(struct calltree *tree, uint32_t id) {
    for (const uint32_t start = id;;) {
        const struct call call = calltree_open(tree, id);
        if (!call.child_count)
            return id;
        const struct call child = calltree_get(tree, call.first_child);
        if (id != start &&
            call_size(&child) < magnitude(call.self[SIDE_BASE]) + magnitude(call.self[SIDE_NEW]))
            return id;
        id = call.first_child;
    }
}

/* A second callee with less than a twentieth of the weight is no branch. */
static uint32_t next_branch(struct calltree *tree, uint32_t id) {
    for (const uint32_t start = id;;) {
        const struct call call = calltree_open(tree, id);
        if (!call.child_count)
            return id;
        if (id != start && call.child_count > 1 &&
            call_size(&tree->calls.items[call.first_child + 1]) >= call_size(&call) / 20)
            return id;
        id = call.first_child;
    }
}

static size_t last_match(struct row_search *search, struct calltree *tree) {
    size_t index = 0;
    while (row_search_call(search, tree, index + 1) != NO_CALL)
        index++;
    return index;
}

static uint32_t step_match(struct session *session, bool forwards) {
    struct row_search *search = session_search(session);
    struct calltree *tree = session->answer->tree;
    if (!search)
        return NO_CALL;
    const bool is_at_start = session->match_index == SIZE_MAX || session->match_index == 0;
    size_t index = forwards      ? session->match_index + 1
                   : is_at_start ? last_match(search, tree)
                                 : session->match_index - 1;
    if (row_search_call(search, tree, index) == NO_CALL)
        index = 0;
    const uint32_t call = row_search_call(search, tree, index);
    if (call == NO_CALL)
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
        call = hottest_below(tree, call);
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
