#include "ui/widgets/flame/label.h"

#include "base/text.h"
#include "ui/widgets/cells.h"

#include <limits.h>

/* A name cut to fewer columns is a riddle. */
enum { LEAST_CUT_NAME_WIDTH = 6, LINK_WIDTH = 3, MARK_WIDTH = 3 };

char *bar_fitted_name(const struct session *session, const struct call *call, int room) {
    const struct row *row = rows_get(&session->answer->analysis->rows, call->row);
    struct buffer name = {0};
    const struct short_text repeats = decimal_format((struct decimal){call->repeats, 0});
    const int repeats_width = call->repeats > 1 && room >= 12 ? 2 + (int)strlen(repeats.text) : 0;
    room -= repeats_width;
    add_fitted_name(session, row, room, row->function.length > 0, &name);
    struct span text = buffer_span(&name);
    if (row->role == ROW_GROUP && columns_of(text) > room)
        text = span_from(text, row->function.length + 1);
    const bool is_too_long = columns_of(text) > room;
    const bool is_cut = is_too_long || span_find_text(text, "…") != SPAN_NOT_FOUND;
    struct buffer shown = {0};
    if (!is_cut || room >= LEAST_CUT_NAME_WIDTH) {
        struct buffer safe = {0};
        text_add_safe(&safe, span_head(text, 4096));
        const bool overflows = columns_of(buffer_span(&safe)) > room;
        buffer_add(&shown, text_head_within(buffer_span(&safe), (size_t)MAX(room - overflows, 0)));
        buffer_add_text(&shown, overflows ? "…" : "");
        if (repeats_width)
            buffer_printf(&shown, " ×%s", repeats.text);
        buffer_release(&safe);
    }
    buffer_release(&name);
    return shown.length ? buffer_detach(&shown) : (buffer_release(&shown), NULL);
}

static int marks_width(const struct bar_label *label) {
    return (label->hides_before + label->hides_after) * MARK_WIDTH;
}

/* Adds a neighbour's whole name at one end, if it fits. */
static bool extend(struct bar_label *label, const struct session *session,
                   const struct calltree *tree, struct chain calls, bool is_before, int room) {
    if (label->count == MOST_LABEL_NAMES || !(is_before ? label->hides_before : label->hides_after))
        return false;
    const struct call edge =
        calltree_get(tree, label->names[is_before ? 0 : label->count - 1].call);
    const uint32_t id =
        is_before ? edge.parent : calltree_ancestor(tree, calls.end, edge.depth + 1);
    const bool is_last = id == (is_before ? calls.head : calls.end);
    char *text = bar_fitted_name(session, &tree->calls.items[id], INT16_MAX);
    const int width =
        text ? label->width + LINK_WIDTH + columns_of(span_of(text)) - is_last * MARK_WIDTH
             : INT_MAX;
    if (width > room) {
        free(text);
        return false;
    }
    if (is_before)
        memmove(label->names + 1, label->names, label->count * sizeof *label->names);
    label->names[is_before ? 0 : label->count] = (struct label_name){id, text};
    label->count++;
    label->width = width;
    *(is_before ? &label->hides_before : &label->hides_after) = !is_last;
    return true;
}

struct bar_label bar_label_new(const struct session *session, const struct calltree *tree,
                               struct chain calls, uint32_t focus, int room, int spared) {
    struct bar_label label = {.hides_before = focus != calls.head,
                              .hides_after = focus != calls.end};
    const struct call *call = &tree->calls.items[focus];
    char *text = room > marks_width(&label)
                     ? bar_fitted_name(session, call, room - marks_width(&label))
                     : NULL;
    /* A whole name says more than the marks. */
    if (marks_width(&label) && (!text || strstr(text, "…"))) {
        free(text);
        label.hides_before = label.hides_after = false;
        text = room > 0 ? bar_fitted_name(session, call, room) : NULL;
    }
    if (!text)
        return (struct bar_label){0};
    label.names[label.count++] = (struct label_name){focus, text};
    label.width = columns_of(span_of(text)) + marks_width(&label);
    while (extend(&label, session, tree, calls, true, room - spared))
        continue;
    while (extend(&label, session, tree, calls, false, room - spared))
        continue;
    return label;
}

void bar_label_release(struct bar_label *label) {
    while (label->count)
        free(label->names[--label->count].text);
}

void bar_label_draw(const struct bar_label *label, const struct calltree *tree, uint32_t focus,
                    const struct style styles[2], struct area *area) {
    if (label->hides_before)
        area_write(area, styles[1], tree->is_inverted ? SPAN("‹‹ ") : SPAN("›› "));
    for (size_t i = 0; i < label->count; i++) {
        struct style style = styles[label->names[i].call != focus];
        style.attributes |=
            tree->calls.items[label->names[i].call].is_inlined ? ATTRIBUTE_ITALIC : 0;
        if (i)
            area_write(area, styles[1], tree->is_inverted ? SPAN(" ‹ ") : SPAN(" › "));
        area_write(area, style, span_of(label->names[i].text));
    }
    if (label->hides_after)
        area_write(area, styles[1], tree->is_inverted ? SPAN(" ‹‹") : SPAN(" ››"));
}

uint32_t bar_label_call_at(const struct bar_label *label, int x) {
    int start = label->hides_before * MARK_WIDTH;
    for (size_t i = 0; i < label->count && x >= start; i++) {
        start += columns_of(span_of(label->names[i].text));
        if (x < start)
            return label->names[i].call;
        start += LINK_WIDTH;
    }
    return NO_CALL;
}
