#include "ui/widgets/function_history.h"

static uint32_t costliest_row(struct answer *answer) {
    if (!answer_groups(answer)->count)
        return ROW_ALL;
    struct table *table = answer_table(answer, 0);
    if (table->comparison)
        comparison_sort(table->comparison, COST_SELF, CHANGE_BY_AMOUNT);
    else
        totals_sort(&table->totals, ORDER_SELF, 1);
    if (table->comparison)
        return table->comparison->rows.count ? table->comparison->rows.items[0].row : ROW_ALL;
    return table->totals.rows.count ? table->totals.rows.items[0].row : ROW_ALL;
}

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

uint32_t function_history_resolve(struct function_history *history, struct session *session,
                                  bool is_entering) {
    const struct rows *rows = &session->answer->analysis->rows;
    uint32_t row = is_entering || !history->names.count
                       ? INTERN_NONE
                       : rows_find(rows, ROW_FRAME, span_of(VECTOR_LAST(history->names)));
    if (row != INTERN_NONE)
        return row;
    row = rows_get(rows, session->selection.row)->role == ROW_FRAME
              ? session->selection.row
              : costliest_row(session->answer);
    string_vector_release(&history->names);
    function_history_push(history, session, row);
    return row;
}
