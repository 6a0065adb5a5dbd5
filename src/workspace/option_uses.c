#include "workspace/option_uses.h"

#include <stddef.h>

void option_uses_add(struct option_uses *uses, enum selective_option option, const char *reason) {
    if (!uses)
        return;
    if (!reason)
        uses->options[option].is_taken = true;
    else if (!atomic_exchange(&uses->options[option].is_declined, true))
        error_format(&uses->options[option].reason, "%s", reason);
}

void option_uses_join(struct option_uses *uses, const struct option_uses *later) {
    for (enum selective_option i = USE_UNIT; i < SELECTIVE_OPTION_COUNT; i++) {
        if (later->options[i].is_taken)
            option_uses_add(uses, i, NULL);
        if (later->options[i].is_declined)
            option_uses_add(uses, i, later->options[i].reason.text);
    }
}

bool option_uses_check(const struct option_uses *uses, struct error *error) {
    for (size_t i = 0; i < SELECTIVE_OPTION_COUNT; i++)
        if (uses->options[i].is_declined && !uses->options[i].is_taken)
            return error_set(error, "%s", uses->options[i].reason.text);
    return true;
}
