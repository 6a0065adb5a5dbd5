#include "ui/widgets/function_history.h"

void function_history_push(struct function_history *history, const struct session *session,
                           uint32_t row) {
    VECTOR_PUSH(history->names, span_copy(rows_get(&session->answer->analysis->rows, row)->name));
}

bool function_history_pop(struct function_history *history) {
    if (history->names.count < 2)
        return false;
    free(history->names.items[--history->names.count]);
    return true;
}

char *function_history_plan(struct function_history *history, const struct session *session,
                            bool is_entering) {
    const uint32_t selected = session->selection.row;
    if (is_entering)
        string_vector_release(&history->names);
    if (!history->names.count &&
        rows_get(&session->answer->analysis->rows, selected)->role == ROW_FRAME)
        function_history_push(history, session, selected);
    return history->names.count ? string_copy(VECTOR_LAST(history->names)) : NULL;
}

uint32_t function_history_find(const struct view_input *input, const char *name) {
    return name ? rows_find(&input->answer->analysis->rows, ROW_FRAME, span_of(name))
                : answer_first_function(input->answer);
}

bool function_history_show(struct function_history *history, const struct session *session,
                           uint32_t row) {
    if (row == INTERN_NONE)
        string_vector_release(&history->names);
    else if (!history->names.count)
        function_history_push(history, session, row);
    return row != INTERN_NONE;
}
