#include "ui/commands/handlers.h"

bool control_prompt(struct session *session, const char *argument, struct error *error) {
    (void)error;
    session->wishes.prompt = string_copy(argument);
    return true;
}

bool control_redraw(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    session->wishes.repaint = true;
    return true;
}

bool control_suspend(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    session->wishes.suspend = true;
    return true;
}

bool control_quit(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    session->wishes.quit = true;
    return true;
}
