#include "ui/widgets/subject_row.h"

static uint32_t costliest_row(struct scene *scene) {
    if (!scene_groups(scene)->count)
        return ROW_ALL;
    struct table *table = scene_table(scene, 0);
    if (table->comparison)
        comparison_sort(table->comparison, COST_SELF, CHANGE_BY_AMOUNT);
    else
        totals_sort(&table->totals, ORDER_FLAT, 1);
    if (table->comparison)
        return table->comparison->rows.count ? table->comparison->rows.items[0].row : ROW_ALL;
    return table->totals.rows.count ? table->totals.rows.items[0].row : ROW_ALL;
}

void subject_row_push(struct subject_row *subject, const struct session *session, uint32_t row) {
    VECTOR_PUSH(subject->names, span_copy(rows_get(&session->scene->analysis->rows, row)->name));
}

bool subject_row_pop(struct subject_row *subject) {
    if (subject->names.count < 2)
        return false;
    free(subject->names.items[--subject->names.count]);
    return true;
}

uint32_t subject_row_resolve(struct subject_row *subject, struct session *session,
                             bool is_entering) {
    const struct rows *rows = &session->scene->analysis->rows;
    uint32_t row = is_entering || !subject->names.count
                       ? INTERN_NONE
                       : rows_find(rows, ROW_FRAME, span_of(VECTOR_LAST(subject->names)));
    if (row != INTERN_NONE)
        return row;
    row = rows_get(rows, session->selection.row)->role == ROW_FRAME ? session->selection.row
                                                                    : costliest_row(session->scene);
    string_vector_release(&subject->names);
    subject_row_push(subject, session, row);
    return row;
}
