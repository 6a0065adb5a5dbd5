#include "ui/commands/handlers.h"

#include "query/filter/label_filter.h"
#include "query/time/timeline.h"

static struct question next_question(const struct session *session) {
    return question_copy(session_question(session));
}

static bool ask_with(struct session *session, const struct setting *setting, const char *value,
                     struct error *error) {
    struct question question = next_question(session);
    const bool ok = query_set(&question.query, setting, value, error);
    if (ok)
        session_ask(session, question);
    else
        question_release(&question);
    return ok;
}

bool pattern_of_row(const struct analysis *analysis, uint32_t id, struct buffer *pattern) {
    const struct row *row = rows_get(&analysis->rows, id);
    const enum granularity granularity = analysis->query.granularity;
    const bool by_function = granularity_has_functions(granularity) && row->function.length;
    const struct span text =
        granularity == BY_PACKAGE                                                    ? row->name
        : by_function                                                                ? row->identity
        : granularity != BY_BINARY && granularity != BY_FUNCTION && row->file.length ? row->file
                                                                                     : row->binary;
    if (row->role != ROW_FRAME || !text.length)
        return false;
    buffer_add_byte(pattern, '^');
    regex_add_literal(pattern, text);
    buffer_add_byte(pattern, '$');
    for (size_t i = 0; by_function && i < analysis->aliases.count; i++) {
        if (analysis->aliases.items[i].row != id || !analysis->aliases.items[i].original)
            continue;
        buffer_add_text(pattern, "|^");
        regex_add_literal(pattern,
                          rows_get(&analysis->rows, analysis->aliases.items[i].original)->identity);
        buffer_add_byte(pattern, '$');
    }
    return true;
}

/* With nothing fit selected, the user is asked for a pattern. */
static bool filter_selection(struct session *session, const struct setting *setting,
                             struct error *error) {
    const enum filter_kind kind = (enum filter_kind)setting->place;
    const bool keeps = kind == FILTER_FOCUS || kind == FILTER_WHERE;
    if ((keeps || kind == FILTER_IGNORE || kind == FILTER_WHERE_NOT) &&
        session_filter_label(session, keeps))
        return true;
    struct buffer pattern = {0};
    bool ok = true;
    if (kind < FILTER_WHERE && !session->selection.label_key &&
        pattern_of_row(session->answer->analysis, session->selection.row, &pattern))
        ok = ask_with(session, setting, buffer_text(&pattern), error);
    else if (session->selection.label_key)
        session->wishes.prompt =
            string_format("%s %s=", keeps ? "where" : "where-not", session->selection.label_key);
    else
        session->wishes.prompt = string_format("%s ", setting->name);
    buffer_release(&pattern);
    return ok;
}

static bool ask_next_type(struct session *session, const struct setting *setting,
                          struct error *error) {
    const type_totals *types = &session->answer->types;
    if (types->count < 2)
        return error_set(error, "there is no other sample type%s",
                         session->answer->comparison ? " on both sides" : "");
    session->choices = CHOICES_TYPE;
    return ask_with(
        session, setting,
        type_total_choice(&types->items[(session_asked_type(session) + 1) % types->count]), error);
}

bool ask_setting(struct session *session, const struct setting *setting, const char *argument,
                 struct error *error) {
    const struct query *query = &session_question(session)->query;
    if (*argument)
        return ask_with(session, setting, argument, error);
    if (setting->kind == SETTING_FILTER)
        return filter_selection(session, setting, error);
    if (setting->kind == SETTING_SWITCH)
        return ask_with(session, setting, query_get(query, setting) ? "off" : "on", error);
    if (setting->kind == SETTING_GRANULARITY) {
        session->choices = CHOICES_GRANULARITY;
        return ask_with(session, setting,
                        granularity_names[(query->granularity + 1) % GRANULARITY_COUNT], error);
    }
    return setting == QUERY_SETTING(type) ? ask_next_type(session, setting, error)
                                          : ask_with(session, setting, "", error);
}

bool ask_group(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    const char *current = session_question(session)->query.group_by;
    const char *key = session->selection.label_key;
    const struct setting *setting = QUERY_SETTING(group_by);
    if (key && session->display.view == &view_labels) {
        const bool ok = ask_with(session, setting, key, error);
        session_open_view(session, &view_flame);
        return ok;
    }
    struct intern_table keys = {0};
    for (size_t i = 0; i < session->loaded.runs.count; i++)
        label_keys_collect(session->loaded.runs.items[i].indexed->profile, &keys);
    const bool has_labels = intern_count(&keys) > 0;
    intern_release(&keys);
    if (has_labels)
        session->wishes.prompt = string_format("group-by %s", current ? current : "");
    return has_labels || error_set(error, "this profile has no labels to group by");
}

bool ask_invert(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    struct question question = next_question(session);
    question.is_inverted = !question.is_inverted;
    if (!session->display.view->selects_calls)
        session_open_view(session, &view_flame);
    session_ask(session, question);
    return true;
}

bool ask_remove(struct session *session, const char *argument, struct error *error) {
    const size_t count = session_question(session)->query.filters.count;
    struct span text = span_of(argument);
    uint64_t number = 1;
    if (!count)
        return error_set(error, "there is no filter to remove");
    if (!*argument && count > 1) {
        session->wishes.prompt = string_copy("remove ");
        return true;
    }
    if (*argument && (!span_take_unsigned(&text, 10, &number) || number < 1 || number > count))
        return error_set(error, "remove takes a filter's number, from 1 to %zu", count);
    struct question question = next_question(session);
    query_remove_filter(&question.query, number - 1);
    session_ask(session, question);
    return true;
}

bool ask_undo(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    return session_step_history(session, false) || error_set(error, "nothing to undo");
}

bool ask_redo(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    return session_step_history(session, true) || error_set(error, "nothing to redo");
}

bool ask_reset(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    struct question question = {0};
    string_replace(&question.query.type, session_question(session)->query.type);
    session_ask(session, question);
    selection_zoom_in(&session->selection, (struct place){CALL_ROOT, false});
    session->wishes.enter_view = true;
    return session_set_search(session, "", error);
}

static bool check_comparison(const struct session *session, struct error *error) {
    return session->answer->comparison || error_set(error,
                                                    "this is no comparison; open two profiles, or "
                                                    "press %s on two labels or ranges of time",
                                                    session_key(session, "mark").text);
}

bool ask_scale(struct session *session, const char *argument, struct error *error) {
    if (!check_comparison(session, error))
        return false;
    if (session_question(session)->scale == SCALE_OPERATION)
        return error_set(error, "with --ops, the scale is per operation");
    enum scale scale = SCALE_ABSOLUTE;
    if (*argument) {
        while (scale_names[scale] && strcmp(scale_names[scale], argument) != 0)
            scale++;
        if (!scale_names[scale])
            return error_set(error, "scale takes absolute, rate or share");
    } else {
        scale = (session_question(session)->scale + 1) % (SCALE_SHARE + 1);
        if (!scale_check(scale, session->answer->analysis, error)) {
            session_say(session, ROLE_TEXT, "%s", error->text);
            scale = SCALE_SHARE;
        }
    }
    struct question question = next_question(session);
    question.scale = scale;
    session_ask(session, question);
    return true;
}

bool ask_swap(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    if (!check_comparison(session, error))
        return false;
    struct question question = next_question(session);
    question.is_swapped = !question.is_swapped;
    session_ask(session, question);
    return true;
}

static bool step_snapshot(struct session *session, bool forwards, struct error *error) {
    const struct indexed_profile *indexed =
        session->answer->analysis->run_set.runs.items[0].indexed;
    const struct profile *profile = indexed->profile;
    const struct query *query = &session_question(session)->query;
    struct time_range range = ALL_TIME;
    if (!profile->snapshots.count)
        return error_set(error, "this is no series of snapshots; open a folder, or use --series");
    if (!time_range_narrow(&range, indexed, query->since, query->until, error))
        return false;
    const struct snapshot *shown = time_range_shown_snapshot(range, profile);
    /* From the sum of all snapshots, the first step goes to an end. */
    const bool shows_one = shown && (query->since || session->answer->analysis->type.is_gauge);
    const size_t count = profile->snapshots.count;
    const size_t index =
        shows_one  ? (size_t)(shown - profile->snapshots.items) + (forwards ? 1 : SIZE_MAX)
        : forwards ? 0
                   : count - 1;
    if (index >= count)
        return error_set(error, "this is the %s snapshot", forwards ? "latest" : "first");
    struct question question = next_question(session);
    string_replace(&question.query.since,
                   timeline_bound_text(indexed, profile->snapshots.items[index].time_ns).text);
    string_replace(&question.query.until,
                   timeline_bound_text(indexed, index + 1 < count
                                                    ? profile->snapshots.items[index + 1].time_ns
                                                    : indexed->end_ns)
                       .text);
    session_say(session, ROLE_TEXT, "Snapshot %zu of %zu: %s", index + 1, count,
                profile_text(profile, profile->snapshots.items[index].name));
    session_ask(session, question);
    return true;
}

bool ask_next_snapshot(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    return step_snapshot(session, true, error);
}

bool ask_previous_snapshot(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    return step_snapshot(session, false, error);
}
