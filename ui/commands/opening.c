#include "ui/commands/handlers.h"

#include "ui/state/switching.h"

char *typed_path(const char *argument) {
    const char *home = getenv("HOME");
    char *text = span_copy(span_trim(span_of(argument)));
    if (!home || strncmp(text, "~/", 2) != 0)
        return text;
    char *path = string_format("%s%s", home, text + 1);
    free(text);
    return path;
}

static bool open_with(struct session *session, const char *argument, const struct shelf_item *base,
                      struct error *error) {
    char *input = typed_path(argument);
    const bool ok = strcmp(input, "-") != 0 || error_set(error, "give a file, a folder or a URL");
    if (!*input)
        session->wishes.prompt = string_copy(base ? "compare " : "open ");
    else if (ok)
        switching_want(session, shelf_open(&session->shelf, input, base), base != NULL);
    free(input);
    return ok;
}

bool open_input(struct session *session, const char *argument, struct error *error) {
    return open_with(session, argument, NULL, error);
}

bool open_comparison(struct session *session, const char *argument, struct error *error) {
    return session->shown->loaded.runs.count ? open_with(session, argument, session->shown, error)
                                             : error_set(error, "this is still being fetched");
}

bool open_again(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    struct shelf_item *change = shelf_fetch_again(&session->shelf, session->wanted, error);
    if (change)
        switching_want(session, change, true);
    return change != NULL;
}

bool open_named(struct session *session, const char *argument, struct error *error) {
    const struct shelf *shelf = &session->shelf;
    struct span digits = span_of(argument);
    uint64_t number = 0;
    const bool is_number = span_take_unsigned(&digits, 10, &number) && !digits.length;
    for (size_t i = 0, listed = 0; i < shelf->items.count; i++) {
        struct shelf_item *item = shelf->items.items[i];
        if (!item->is_listed ||
            (is_number ? ++listed != number
                       : strcmp(item->name, service_profile_name(argument)) != 0))
            continue;
        switching_want(session, item, false);
        return true;
    }
    return error_set(error, "no input is called \"%s\"; :open takes a file or URL", argument);
}

static bool step(struct session *session, bool forwards, struct error *error) {
    const size_t count = session->shelf.items.count;
    struct shelf_item *const *items = session->shelf.items.items;
    size_t at = 0;
    while (items[at] != session->wanted)
        at++;
    for (size_t i = 1; i < count; i++) {
        struct shelf_item *item = items[(at + (forwards ? i : count - i)) % count];
        if (!item->is_listed)
            continue;
        switching_want(session, item, false);
        return true;
    }
    return error_set(error, "this is the only input; :open and :compare add others");
}

bool open_next(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    return step(session, true, error);
}

bool open_previous(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    return step(session, false, error);
}
