#include "ui/preparer.h"

#include "ui/state/job.h"

enum need { NEED_NOTHING, NEED_REFRESH, NEED_ENTRY };

/* One piece of work. While the job is out, only `is_void` is the key thread's. */
struct work {
    struct view_input input;
    const struct view *view; /* NULL if only the search is wanted */
    void *prepared;          /* NULL if the view has nothing to show */
    char *pattern;           /* NULL if no search is wanted */
    struct matches *matches;
    struct error search_failure;
    bool is_aside; /* then `view` is the aside of the one on screen */
    bool is_void;
};

struct preparer {
    struct session *session;
    void *states[VIEW_COUNT];
    enum need need;
    const struct view *drawn_view; /* NULL if none can be drawn */
    void *drawn;                   /* what that was prepared with */
    struct memo *memo, *next_memo; /* of the session's answer, and of its next */
    struct job job;
    struct work work;
};

static void run_work(void *context) {
    struct work *work = context;
    if (work->prepared && work->view->prepare)
        work->view->prepare(&work->input, work->prepared);
    if (work->pattern && !task_is_cancelled())
        work->matches = matches_new(work->input.answer, work->pattern, &work->search_failure);
}

struct preparer *preparer_new(struct session *session, int wake_fd) {
    struct preparer *preparer = allocate_zeroed(1, sizeof *preparer);
    preparer->session = session;
    preparer->job = (struct job){run_work, &preparer->work, .wake_fd = wake_fd};
    for (size_t i = 0; i < VIEW_COUNT; i++)
        preparer->states[i] = allocate_zeroed(1, all_views[i]->state_size);
    return preparer;
}

static void free_prepared(const struct view *view, void *prepared) {
    if (prepared && view->release_prepared)
        view->release_prepared(prepared);
    free(prepared);
}

static void set_drawn(struct preparer *preparer, const struct view *view, void *prepared) {
    if (preparer->drawn_view)
        free_prepared(preparer->drawn_view, preparer->drawn);
    preparer->drawn_view = view;
    preparer->drawn = prepared;
}

static void clear_work(struct preparer *preparer) {
    struct work *work = &preparer->work;
    if (work->view)
        free_prepared(work->view, work->prepared);
    matches_discard(work->matches, &preparer->session->discards);
    free(work->pattern);
    *work = (struct work){0};
}

void preparer_free(struct preparer *preparer) {
    job_stop(&preparer->job);
    clear_work(preparer);
    set_drawn(preparer, NULL, NULL);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        if (all_views[i]->release)
            all_views[i]->release(preparer->states[i]);
        free(preparer->states[i]);
    }
    memo_free(preparer->memo);
    memo_free(preparer->next_memo);
    free(preparer);
}

static void give_work_up(struct preparer *preparer) {
    preparer->work.is_void = preparer->job.is_out;
    if (preparer->job.is_out)
        job_cancel(&preparer->job);
}

static void raise_need(struct preparer *preparer, enum need need) {
    preparer->need = MAX(preparer->need, need);
    give_work_up(preparer);
}

static bool is_pattern(const struct session *session, const char *pattern) {
    return pattern && session->search_pattern && strcmp(pattern, session->search_pattern) == 0;
}

static bool lacks_matches(const struct session *session) {
    return session->search_pattern &&
           !(session->matches && is_pattern(session, session->matches->pattern));
}

static void take_wishes(struct preparer *preparer) {
    struct session *session = preparer->session;
    if (session->wishes.enter_view) {
        selection_set_label(&session->selection, (struct span){0}, NULL, false);
        set_drawn(preparer, NULL, NULL);
        raise_need(preparer, NEED_ENTRY);
    } else if (session->wishes.refresh_view) {
        raise_need(preparer, NEED_REFRESH);
    }
    session->wishes.enter_view = session->wishes.refresh_view = false;
    session->head_start =
        (struct head_start){session->display.view->open_calls, session->width, session->height};
    if (!session->search_pattern)
        session_set_matches(session, NULL);
    if (session->next_answer && solver_is_busy(session->solver))
        give_work_up(preparer);
    if (preparer->work.is_aside && (solver_is_busy(session->solver) || lacks_matches(session)))
        give_work_up(preparer);
}

static void show_next_answer(struct preparer *preparer) {
    set_drawn(preparer, NULL, NULL);
    memo_discard(preparer->memo, &preparer->session->discards);
    preparer->memo = preparer->next_memo;
    preparer->next_memo = NULL;
    preparer->need = MAX(preparer->need, preparer->session->answer ? NEED_REFRESH : NEED_ENTRY);
    session_show_next(preparer->session);
    preparer->session->wishes.enter_view = false; /* it is about to see the new selection */
}

static void show_work(struct preparer *preparer) {
    struct session *session = preparer->session;
    struct work *work = &preparer->work;
    const struct view *view = work->view;
    if (work->input.answer != session->answer)
        show_next_answer(preparer);
    if (is_pattern(session, work->pattern)) {
        if (!work->matches) {
            session_say(session, ROLE_ERROR, "%s", work->search_failure.text);
            string_replace(&session->search_pattern, NULL);
        }
        session_set_matches(session, work->matches);
        work->matches = NULL;
    }
    if (!view)
        return;
    if (work->prepared && view->show &&
        !view->show(session, preparer_view_state(preparer), work->prepared,
                    preparer->need == NEED_ENTRY))
        return;
    set_drawn(preparer, view, work->prepared);
    work->prepared = NULL;
    preparer->need = NEED_NOTHING;
}

static void end_work(struct preparer *preparer) {
    struct work *work = &preparer->work;
    if (!work->is_void && work->is_aside)
        work->view->show(preparer->session, preparer_view_state(preparer), work->prepared, false);
    else if (!work->is_void)
        show_work(preparer);
    clear_work(preparer);
}

static bool wants_aside(const struct preparer *preparer) {
    const struct session *session = preparer->session;
    const struct view *view = preparer->drawn_view;
    return view && view->aside && preparer->drawn && !solver_is_busy(session->solver) &&
           view->wants_aside(session, preparer_view_state(preparer));
}

/* False if there is none to do. */
static bool plan_work(struct preparer *preparer) {
    struct session *session = preparer->session;
    struct work *work = &preparer->work;
    const bool is_next = session->next_answer != NULL;
    const struct answer *answer = is_next ? session->next_answer : session->answer;
    if (!answer)
        return false;
    work->input = (struct view_input){session->options,
                                      answer,
                                      is_next ? preparer->next_memo : preparer->memo,
                                      is_next || !preparer->drawn_view ? answer->tree : NULL,
                                      session->width,
                                      session->height};
    if (is_next || lacks_matches(session))
        string_replace(&work->pattern, session->search_pattern);
    if (is_next || preparer->need)
        work->view = session->display.view;
    work->is_aside = !work->view && !work->pattern && wants_aside(preparer);
    if (work->is_aside)
        work->view = preparer->drawn_view->aside;
    if (work->view && (work->is_aside || view_has_content(work->view, answer))) {
        work->prepared = allocate_zeroed(1, work->view->prepared_size);
        if (work->view->plan)
            work->view->plan(session, preparer_view_state(preparer), work->prepared,
                             preparer->need == NEED_ENTRY);
    }
    return work->view || work->pattern;
}

static bool take_solution(struct preparer *preparer, struct error *error) {
    struct session *session = preparer->session;
    struct solution solution;
    if (session->next_answer && solver_is_busy(session->solver)) {
        memo_discard(preparer->next_memo, &session->discards);
        answer_discard(session->next_answer, &session->discards);
        preparer->next_memo = NULL;
        session->next_answer = NULL;
    }
    if (!solver_take(session->solver, &solution, &session->discards))
        return true;
    if (!solution.answer && !session->answer && !session->is_live) {
        *error = solution.failure;
        return false;
    }
    if (!solution.answer) {
        session_fail(session, &solution.failure);
        return true;
    }
    session->next_answer = solution.answer;
    preparer->next_memo = memo_new(solution.answer);
    /* Plans need the selection, which is first found in the first answer. */
    if (!session->answer)
        show_next_answer(preparer);
    return true;
}

bool preparer_update(struct preparer *preparer, struct error *error) {
    const struct work *work = &preparer->work;
    take_wishes(preparer);
    if (job_take(&preparer->job))
        end_work(preparer);
    while (!preparer->job.is_out) {
        if (!take_solution(preparer, error))
            return false;
        if (!plan_work(preparer))
            break;
        if (work->pattern || (work->prepared && work->view->prepare))
            job_start(&preparer->job);
        else
            end_work(preparer);
    }
    return true;
}

void preparer_resize(struct preparer *preparer, int width, int height) {
    if (width != preparer->session->width && preparer->session->display.view->prepares_for_width) {
        set_drawn(preparer, NULL, NULL);
        raise_need(preparer, NEED_REFRESH);
    }
    preparer->session->width = width;
    preparer->session->height = height;
}

void *preparer_view_state(const struct preparer *preparer) {
    return preparer->states[view_index(preparer->session->display.view)];
}

bool preparer_can_draw(const struct preparer *preparer) {
    return preparer->drawn_view != NULL;
}

bool preparer_has_aside(const struct preparer *preparer) {
    return preparer->job.is_out && preparer->work.is_aside;
}

bool preparer_is_ready(const struct preparer *preparer) {
    return !preparer->session->answer || (!preparer->need && !lacks_matches(preparer->session));
}
