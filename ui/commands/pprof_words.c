/* What people type at pprof's own prompt. */
#include "ui/commands/handlers.h"

#include "query/results/matching.h"

char *pprof_word_rewrite(const char *line) {
    static const char *const settings[][2] = {{"sample_index", "type"},
                                              {"show_from", "show-from"},
                                              {"prune_from", "prune-from"},
                                              {"tagroot", "group-by"},
                                              {"unit", "display-unit"},
                                              {"noinlines", "no-inlines"},
                                              {"tags", "view labels"},
                                              {"tree", "view tree"},
                                              {"text", "top"},
                                              {"lines", "granularity line"},
                                              {"files", "granularity file"},
                                              {"functions", "granularity function"},
                                              {"addresses", "granularity address"},
                                              {"alloc_space", "type alloc_space"},
                                              {"alloc_objects", "type alloc_objects"},
                                              {"inuse_space", "type inuse_space"},
                                              {"inuse_objects", "type inuse_objects"},
                                              {"exit", "quit"}};
    line += strspn(line, " ");
    struct span name = {line, strcspn(line, "= ")};
    const char *rest = line + name.length + (line[name.length] == '=');
    if (span_starts_with(name, "top") &&
        strspn(line + strlen("top"), "0123456789") == name.length - strlen("top"))
        name = SPAN("top");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (span_is(name, settings[i][0]))
            name = span_of(settings[i][1]);
    /* There, "focus=" ends a filter; here, it would take the selection. */
    if (rest != line && rest[-1] == '=' && !*rest && query_find_setting(name) &&
        query_find_setting(name)->kind == SETTING_FILTER)
        return string_copy("remove");
    return string_format("%.*s%s%s", (int)name.length, name.data, *rest && *rest != ' ' ? " " : "",
                         rest);
}

/* "top 20 -cum json -test". The table scrolls, so a count has nothing to limit. */
bool pprof_top(struct session *session, const char *argument, struct error *error) {
    struct question question = question_copy(session_question(session));
    enum table_order order = TABLE_BY_SELF;
    bool ok = true;
    for (struct span rest = span_of(argument), word; ok && (word = span_take_word(&rest)).length;) {
        char *text = span_copy(word);
        const bool is_ignored = *text == '-';
        if (span_is(word, "-cum") || span_is(word, "--cum"))
            order = TABLE_BY_TOTAL;
        else if (text[strspn(text, "0123456789")])
            ok = query_set(&question.query,
                           &query_settings[is_ignored ? FILTER_IGNORE : FILTER_FOCUS],
                           text + is_ignored, error);
        free(text);
    }
    if (!ok) {
        question_release(&question);
        return false;
    }
    session_ask(session, question);
    session->display.order = order;
    session_open_view(session, &view_top);
    session_refresh_view(session);
    return true;
}

/* On the costliest function that matches, or without a pattern on the selection. */
static bool open_on(struct session *session, const struct view *view, const char *pattern,
                    struct error *error) {
    id_vector rows = {0};
    const bool ok =
        !*pattern || matching_functions(session->answer->analysis, pattern, &rows, error);
    if (ok && rows.count) {
        selection_set_row(&session->selection, session->answer, rows.items[0]);
        session->wishes.enter_view = true;
    }
    if (ok && rows.count > 1)
        session_say(session, ROLE_TEXT, "%zu functions match; this is the costliest.", rows.count);
    if (ok)
        session_open_view(session, view);
    VECTOR_RELEASE(rows);
    return ok;
}

bool pprof_list(struct session *session, const char *argument, struct error *error) {
    return open_on(session, &view_source, argument, error);
}

bool pprof_peek(struct session *session, const char *argument, struct error *error) {
    return open_on(session, &view_callers, argument, error);
}

bool pprof_disasm(struct session *session, const char *argument, struct error *error) {
    return open_on(session, &view_asm, argument, error);
}
