#include "ui/state/switching.h"

void switching_want(struct session *session, struct shelf_item *item, bool keeps_question) {
    session->wanted = item;
    session->wanted_keeps_question = keeps_question;
    shelf_load(&session->shelf, item);
}

bool switching_is_waiting(const struct session *session) {
    return session->wanted != session->shown;
}

static struct kept_history *history_of(struct session *session, const struct shelf_item *item) {
    for (size_t i = 0; i < session->kept.count; i++)
        if (session->kept.items[i].item == item)
            return &session->kept.items[i];
    VECTOR_PUSH(session->kept, (struct kept_history){.item = item});
    return &VECTOR_LAST(session->kept);
}

/* If the carried question does not fit the input, the session falls back to the plain one. */
static void switch_history(struct session *session) {
    struct kept_history *left = history_of(session, session->shown);
    left->questions = session->history;
    left->current = session->current;
    struct question carried = {.query = query_copy(&session_question(session)->query),
                               .is_inverted = session_question(session)->is_inverted};
    struct kept_history *entered = history_of(session, session->wanted);
    session->history = entered->questions;
    session->current = session->last_answered = entered->current;
    entered->questions = (question_vector){0};
    if (!session->history.count) {
        VECTOR_PUSH(session->history, (struct question){0});
        if (session->wanted_keeps_question && !question_equals(&carried, session->history.items)) {
            VECTOR_PUSH(session->history, question_copy(&carried));
            session->current = 1;
        }
    }
    question_release(&carried);
}

static void show_wanted(struct session *session) {
    if (session->shown && session->shown != session->wanted) {
        session_preview(session, NULL);
        switch_history(session);
        query_release(&session->mark);
        session->has_mark = session->is_frozen = false;
        session->left = session->shown;
    }
    session->shown = session->wanted;
    session->shown->has_news = false;
    session_load(session, run_set_copy(&session->shown->loaded));
}

static bool leave_failed(struct session *session, struct error *error) {
    struct shelf_item *failed = session->wanted;
    if (session->shown) {
        session_say(session, ROLE_ERROR, "%s", failed->trouble);
        session->wanted = session->shown;
        return true;
    }
    struct shelf_item *other = shelf_fallback(&session->shelf, failed);
    if (other)
        switching_want(session, other, false);
    return other || error_set(error, "%s", failed->trouble);
}

/* Only a service's CPU profile loads unasked. */
static void tell_of_background(struct session *session) {
    for (size_t i = 0; i < session->shelf.items.count; i++) {
        struct shelf_item *item = session->shelf.items.items[i];
        if (item == session->wanted || !item->has_news || item->is_live)
            continue;
        item->has_news = false;
        if (!session->message && item != session->wanted->original)
            session_say(session, ROLE_TEXT, "%s is ready; %s and %s step through the inputs.",
                        item->name, session_key(session, "previous-input").text,
                        session_key(session, "next-input").text);
    }
}

bool switching_update(struct session *session, struct error *error) {
    /* What is being fetched again has nothing to hold still. */
    session->is_frozen = session->is_frozen && session->shown && session->shown->loaded.runs.count;
    shelf_update(&session->shelf, session->is_frozen ? session->shown : NULL);
    if (session->has_no_answer && session->left) { /* as when two sides have no type in common */
        session->shown->is_listed &= session->shown->is_of_service || session->shown->is_as_started;
        session->wanted = session->left;
    }
    session->has_no_answer = false;
    if (shelf_item_has_failed(session->wanted) && !leave_failed(session, error))
        return false;
    struct shelf_item *wanted = session->wanted;
    if (wanted->loaded.runs.count && (wanted != session->shown || wanted->has_news))
        show_wanted(session);
    session->is_live = !session->shown || session->shown->is_live;
    tell_of_background(session);
    return true;
}
