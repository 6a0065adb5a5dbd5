#include "ui/state/view.h"

#include "query/chart/chart.h"

#define LIST_VIEW(name) &view_##name,
const struct view *const all_views[VIEW_COUNT] = {EACH_VIEW(LIST_VIEW)};

const struct view *view_find(const char *name) {
    for (size_t i = 0; i < VIEW_COUNT; i++)
        if (strcmp(all_views[i]->name, name) == 0)
            return all_views[i];
    return NULL;
}

const char *view_name_at(size_t index) {
    for (size_t i = 0; i < VIEW_COUNT; i++)
        if (!all_views[i]->has_no_tab && index-- == 0)
            return all_views[i]->name;
    return NULL;
}

size_t view_index(const struct view *view) {
    size_t index = 0;
    while (index + 1 < VIEW_COUNT && all_views[index] != view)
        index++;
    return index;
}

const struct view *view_at_first(const struct viewer_options *options) {
    return options->expectations ? &view_checks : &view_flame;
}

bool view_is_available(const struct view *view, const struct viewer_options *options) {
    return !view->needs_expectations || options->expectations;
}

bool view_has_tab(const struct view *view, const struct session *session) {
    struct error ignored;
    return !view->has_no_tab && view_is_available(view, session->options) &&
           (!view->needs_order || view == session->display.view ||
            (session->answer && chart_check_order(session->answer->analysis, &ignored)));
}

bool view_has_content(const struct view *view, const struct answer *answer) {
    return answer && (view->works_when_empty || answer->analysis->kept[SIDE_BASE] ||
                      answer->analysis->kept[SIDE_NEW]);
}
