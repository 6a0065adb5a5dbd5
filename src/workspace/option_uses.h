/* Options that suit only some inputs. Among several inputs one that takes an option is enough, so
 * the verdict waits until all are loaded. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>

enum selective_option {
    USE_UNIT,
    USE_STRIP_OFFSETS,
    USE_ARK_LAYOUT,
    USE_SYMBOLS,
    SELECTIVE_OPTION_COUNT
};

/* Starts zeroed. Threads that load at once may share it. */
struct option_uses {
    struct {
        atomic_bool is_taken, is_declined;
        struct error reason; /* of the first input that declined */
    } options[SELECTIVE_OPTION_COUNT];
};

/* `reason` is NULL if an input took the option. `uses` may be NULL. */
void option_uses_add(struct option_uses *uses, enum selective_option option, const char *reason);
/* Adds what later inputs said. `uses` may be NULL. */
void option_uses_join(struct option_uses *uses, const struct option_uses *later);
/* False if inputs declined an option and none took it. */
bool option_uses_check(const struct option_uses *uses, struct error *error);
