#include "ui/commands/stray_text.h"

#include "base/text.h"

enum { LETTERS_OF_A_WORD = 4, LETTERS_WITH_A_STRANGER = 2 };

static bool runs_any(const struct config *config, uint32_t key, const char *commands) {
    const char *command = config_command(config, key);
    struct span line = span_of(command ? command : "");
    const struct span name = span_take_word(&line);
    for (struct span rest = span_of(commands); rest.length;)
        if (span_equals(span_take_word(&rest), name))
            return true;
    return false;
}

bool stray_text_may_include(const struct config *config, const struct event *event) {
    return event->kind == EVENT_KEY && event->key < KEY_CODE_UP && text_is_safe(event->key) &&
           !runs_any(config, event->key, "prompt search");
}

bool stray_text_is_likely(const struct config *config, const struct event *events, size_t count) {
    uint64_t letters = 0; /* of the word so far, a bit each */
    bool has_stranger = false;
    for (size_t i = 0; i < count && stray_text_may_include(config, &events[i]); i++) {
        const uint32_t key = events[i].key;
        /* The keys for calls in time are what punctuates names. */
        const bool is_bound =
            config_command(config, key) &&
            !runs_any(config, key, "next-call previous-call zoom-out pan-left pan-right");
        has_stranger |= !is_bound;
        if (key >= 0x80 || !is_letter((char)key))
            letters = is_bound ? 0 : letters;
        else if (!runs_any(config, key, "up down left right"))
            letters |= UINT64_C(1) << (key - 'A');
        if (__builtin_popcountll(letters) >= (has_stranger && i >= LETTERS_WITH_A_STRANGER
                                                  ? LETTERS_WITH_A_STRANGER
                                                  : LETTERS_OF_A_WORD))
            return true;
    }
    return false;
}
