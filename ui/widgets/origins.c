#include "ui/widgets/origins.h"

static const struct {
    enum role role;
    const char *title;
} looks[ORIGIN_COUNT] = {
    [ORIGIN_OWN] = {ROLE_BAR_OWN, "your code"},
    [ORIGIN_LIBRARY] = {ROLE_BAR_LIBRARY, "libraries"},
    [ORIGIN_RUNTIME] = {ROLE_BAR_RUNTIME, "runtime"},
    [ORIGIN_MEMORY] = {ROLE_BAR_MEMORY, "memory"},
    [ORIGIN_KERNEL] = {ROLE_BAR_KERNEL, "kernel"},
};

enum role origin_role(enum origin origin) {
    return looks[origin].role;
}

struct style origin_style(const struct session *session, enum origin origin) {
    const struct style bar = session_style(session, origin_role(origin));
    return (struct style){.foreground =
                              bar.attributes & ATTRIBUTE_REVERSE ? bar.foreground : bar.background};
}

const char *origin_title(enum origin origin) {
    return looks[origin].title;
}
