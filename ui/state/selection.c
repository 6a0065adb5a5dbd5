#include "ui/state/selection.h"

#include "base/regex.h"
#include "query/results/matching_calls.h"

void selection_set_label(struct selection *selection, struct span key, const char *filter,
                         bool is_absent) {
    free(selection->label_key);
    selection->label_key = key.data ? span_copy(key) : NULL;
    string_replace(&selection->label_filter, filter);
    selection->label_is_absent = is_absent;
}

void selection_set_group(struct selection *selection, const struct row *group) {
    struct buffer filter = {0};
    buffer_add(&filter, span_head(group->name, group->function.length + 1));
    if (group->is_absent)
        buffer_add_text(&filter, ".*");
    else
        regex_add_literal(&filter, span_from(group->name, group->function.length + 1));
    selection_set_label(selection, group->function, buffer_text(&filter), group->is_absent);
    buffer_release(&filter);
}

static void select_row(struct selection *selection, const struct answer *answer, uint32_t row) {
    const struct row *details = rows_get(&answer->analysis->rows, row);
    selection->row = row;
    if (details->role == ROW_GROUP)
        selection_set_group(selection, details);
    else
        selection_set_label(selection, (struct span){0}, NULL, false);
}

void selection_set_row(struct selection *selection, const struct answer *answer, uint32_t row) {
    if (row != selection->row) {
        selection->place = (struct place){NO_CALL, false};
        selection->nearest_call = CALL_ROOT;
        selection->has_moved = true;
    }
    select_row(selection, answer, row);
}

void selection_set_place(struct selection *selection, const struct answer *answer,
                         struct place place) {
    selection->place = place;
    selection->has_moved = true;
    select_row(selection, answer,
               place.is_rest ? ROW_ALL : calltree_get(answer->tree, place.call).row);
}

struct place selection_place(struct selection *selection, const struct answer *answer) {
    if (selection->place.call == NO_CALL) {
        const uint32_t largest = largest_call_of_row(answer->tree, selection->row);
        selection->place.call = largest == NO_CALL ? selection->nearest_call : largest;
    }
    select_row(selection, answer,
               selection->place.is_rest ? ROW_ALL
                                        : calltree_get(answer->tree, selection->place.call).row);
    return selection->place;
}

void selection_zoom_in(struct selection *selection, struct place place) {
    if (place.call == selection->zoom.call && place.is_rest == selection->zoom.is_rest)
        return;
    VECTOR_PUSH(selection->earlier_zooms, selection->zoom);
    selection->zoom = place;
    selection->has_moved = true;
}

bool selection_zoom_out(struct selection *selection) {
    if (selection->zoom.call == CALL_ROOT)
        selection->earlier_zooms.count = 0;
    if (selection->zoom.call == CALL_ROOT)
        return false;
    selection->zoom = selection->earlier_zooms.count
                          ? selection->earlier_zooms.items[--selection->earlier_zooms.count]
                          : (struct place){0};
    selection->has_moved = true;
    return true;
}

static void trail_release(struct trail *trail) {
    for (size_t i = 0; i < trail->steps.count; i++)
        free(trail->steps.items[i].name);
    VECTOR_RELEASE(trail->steps);
    trail->is_rest = false;
}

static struct trail_step step_of(const struct answer *answer, uint32_t row) {
    const struct row *details = rows_get(&answer->analysis->rows, row);
    return (struct trail_step){details->role, span_copy(details->name)};
}

static void take_trail(struct trail *trail, const struct answer *answer, struct place place) {
    trail_release(trail);
    trail->is_rest = place.is_rest;
    const size_t depth = calltree_get(answer->tree, place.call).depth;
    VECTOR_RESERVE(trail->steps, depth);
    for (size_t i = depth; i--; place.call = calltree_get(answer->tree, place.call).parent)
        trail->steps.items[i] = step_of(answer, calltree_get(answer->tree, place.call).row);
    trail->steps.count = depth;
}

static void add_escaped(struct span name, struct buffer *out) {
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] == ';' || name.data[i] == '\\')
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, name.data[i]);
    }
}

/* A rest has no name, so its caller stands for it. */
static void add_path(const struct answer *answer, struct place place, struct buffer *out) {
    struct trail trail = {0};
    take_trail(&trail, answer, place);
    for (size_t i = 0; i + trail.is_rest < trail.steps.count; i++) {
        buffer_add_text(out, i ? ";" : "");
        add_escaped(span_of(trail.steps.items[i].name), out);
    }
    trail_release(&trail);
}

void selection_add_zoom_path(const struct selection *selection, const struct answer *answer,
                             struct buffer *out) {
    add_path(answer, selection->zoom, out);
}

void selection_add_path(struct selection *selection, const struct answer *answer, bool by_call,
                        struct buffer *out) {
    const struct place place = by_call ? selection_place(selection, answer) : selection->place;
    const bool needs_path =
        by_call && place.call != CALL_ROOT &&
        (place.is_rest || calltree_child(answer->tree, CALL_ROOT, selection->row) != NO_CALL ||
         largest_call_of_row(answer->tree, selection->row) != place.call);
    if (needs_path)
        add_path(answer, place, out);
    else
        add_escaped(rows_get(&answer->analysis->rows, selection->row)->name, out);
}

static void parse_trail(struct trail *trail, const char *path) {
    struct buffer name = {0};
    for (const char *at = path; at && *at; at++) {
        const bool is_escape = *at == '\\' && (at[1] == ';' || at[1] == '\\');
        const bool is_separator = *at == ';';
        if (!is_separator)
            buffer_add_byte(&name, *(at += is_escape));
        if (name.length && (is_separator || !at[1]))
            VECTOR_PUSH(trail->steps, (struct trail_step){ROW_FRAME, buffer_detach(&name)});
    }
}

void selection_want(struct selection *selection, const char *zoom_path, const char *path) {
    parse_trail(&selection->zoom_trail, zoom_path);
    parse_trail(&selection->trail, path ? path : zoom_path);
}

/* The row of a step's name, and after it those whose frames were recorded under that name. */
static id_vector find_rows(const struct answer *answer, const struct trail_step *step) {
    const struct rows *rows = &answer->analysis->rows;
    uint32_t row = rows_find(rows, step->role, span_of(step->name));
    for (enum row_role role = ROW_GROUP; row == INTERN_NONE && role <= ROW_MARK; role++)
        row = rows_find(rows, role, span_of(step->name));
    id_vector found = {0};
    if (row != INTERN_NONE)
        VECTOR_PUSH(found, row);
    else
        rows_find_recorded(rows, span_of(step->name), &found);
    return found;
}

bool selection_is_as_wanted(const struct selection *selection, const struct answer *answer) {
    if (!selection->trail.steps.count ||
        span_is(rows_get(&answer->analysis->rows, selection->row)->name,
                VECTOR_LAST(selection->trail.steps).name))
        return true;
    id_vector rows = find_rows(answer, &VECTOR_LAST(selection->trail.steps));
    bool is_wanted = false;
    for (size_t i = 0; i < rows.count; i++)
        is_wanted |= rows.items[i] == selection->row;
    VECTOR_RELEASE(rows);
    return is_wanted;
}

/* Of namesakes, the one with the largest call. */
static uint32_t find_row(const struct answer *answer, const struct trail_step *step) {
    enum { MOST_WEIGHED = 32 };
    id_vector rows = find_rows(answer, step);
    uint32_t best = rows.count ? rows.items[0] : INTERN_NONE;
    int64_t largest = 0;
    for (size_t i = 0; rows.count > 1 && i < MIN(rows.count, MOST_WEIGHED); i++) {
        const uint32_t id = largest_call_of_row(answer->tree, rows.items[i]);
        const struct call call = id == NO_CALL ? (struct call){0} : calltree_get(answer->tree, id);
        if (call_size(&call) > largest) {
            largest = call_size(&call);
            best = rows.items[i];
        }
    }
    VECTOR_RELEASE(rows);
    return best;
}

uint32_t selection_find_row(const struct answer *answer, const char *name) {
    return find_row(answer, &(struct trail_step){ROW_FRAME, (char *)name});
}

static uint32_t child_among(const struct answer *answer, uint32_t parent, const id_vector *rows,
                            const id_vector *next_rows) {
    uint32_t best = NO_CALL;
    bool best_leads_on = false;
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t child = calltree_child(answer->tree, parent, rows->items[i]);
        bool leads_on = false;
        for (size_t j = 0; child != NO_CALL && rows->count > 1 && j < next_rows->count; j++)
            leads_on |= calltree_child(answer->tree, child, next_rows->items[j]) != NO_CALL;
        /* Callees are numbered from the largest. */
        if (leads_on != best_leads_on ? leads_on : child < best) {
            best = child;
            best_leads_on = leads_on;
        }
    }
    return best;
}

/* Steps that are gone, as hidden frames are, are passed over. True if the last one is there. */
static bool follow_trail(const struct trail *trail, const struct answer *answer,
                         struct place *place) {
    bool is_found = true;
    *place = (struct place){CALL_ROOT, false};
    id_vector next = trail->steps.count ? find_rows(answer, trail->steps.items) : (id_vector){0};
    for (size_t i = 1; i <= trail->steps.count; i++) {
        id_vector rows = next;
        next = i < trail->steps.count ? find_rows(answer, &trail->steps.items[i]) : (id_vector){0};
        const uint32_t child = child_among(answer, place->call, &rows, &next);
        is_found = child != NO_CALL;
        if (is_found)
            place->call = child;
        VECTOR_RELEASE(rows);
    }
    place->is_rest = is_found && trail->is_rest;
    return is_found;
}

static uint32_t find_function(const struct rows *rows, const char *function) {
    for (uint32_t row = 0; function && *function && row < rows_count(rows); row++)
        if (rows_get(rows, row)->role == ROW_FRAME &&
            span_is(rows_get(rows, row)->identity, function))
            return row;
    return INTERN_NONE;
}

static void forget_earlier_zoom_trails(struct selection *selection) {
    for (size_t i = 0; i < selection->earlier_zoom_trails.count; i++)
        trail_release(&selection->earlier_zoom_trails.items[i]);
    VECTOR_RELEASE(selection->earlier_zoom_trails);
}

static void take_trails(struct selection *selection, const struct answer *answer) {
    forget_earlier_zoom_trails(selection);
    for (size_t i = 0; i < selection->earlier_zooms.count; i++) {
        struct trail trail = {0};
        take_trail(&trail, answer, selection->earlier_zooms.items[i]);
        VECTOR_PUSH(selection->earlier_zoom_trails, trail);
    }
    take_trail(&selection->zoom_trail, answer, selection->zoom);
    take_trail(&selection->trail, answer,
               selection->place.call == NO_CALL ? (struct place){0} : selection->place);
    if (selection->place.call == NO_CALL && selection->row != ROW_ALL)
        VECTOR_PUSH(selection->trail.steps, step_of(answer, selection->row));
    string_replace(&selection->function,
                   rows_get(&answer->analysis->rows, selection->row)->identity.data);
    selection->has_inverted_trails = answer->question.is_inverted;
    selection->has_moved = false;
}

void selection_carry(struct selection *selection, const struct answer *from,
                     const struct answer *to) {
    if (from && selection->has_moved)
        take_trails(selection, from);
    selection->earlier_zooms.count = 0;
    const bool has_turned = from && from->question.is_inverted != to->question.is_inverted;
    if (!from)
        selection->has_inverted_trails = to->question.is_inverted;
    /* A trail means nothing in the opposite tree, where following a long one opens very much. */
    const bool trails_apply = selection->has_inverted_trails == to->question.is_inverted;
    if (has_turned || !trails_apply || !follow_trail(&selection->zoom_trail, to, &selection->zoom))
        selection->zoom = (struct place){0};
    for (size_t i = 0;
         selection->zoom.call != CALL_ROOT && i < selection->earlier_zoom_trails.count; i++) {
        struct place earlier;
        if (follow_trail(&selection->earlier_zoom_trails.items[i], to, &earlier))
            VECTOR_PUSH(selection->earlier_zooms, earlier);
    }
    selection->place = (struct place){CALL_ROOT, false};
    const bool is_found = trails_apply ? follow_trail(&selection->trail, to, &selection->place)
                                       : !selection->trail.steps.count;
    selection->nearest_call = selection->place.call;
    uint32_t row =
        selection->place.is_rest ? ROW_ALL : calltree_get(to->tree, selection->place.call).row;
    if (!is_found) {
        uint32_t named = find_row(to, &VECTOR_LAST(selection->trail.steps));
        if (named == INTERN_NONE)
            named = find_function(&to->analysis->rows, selection->function);
        if (named != INTERN_NONE)
            selection->place.call = NO_CALL;
        if (named != INTERN_NONE)
            row = named;
    }
    selection->row = row;
}

void selection_release(struct selection *selection) {
    trail_release(&selection->trail);
    trail_release(&selection->zoom_trail);
    forget_earlier_zoom_trails(selection);
    VECTOR_RELEASE(selection->earlier_zooms);
    free(selection->label_key);
    free(selection->label_filter);
    free(selection->function);
    *selection = (struct selection){0};
}
