/* Escape sequences as ECMA-48 and xterm's ctlseqs define them, and pasted text. */
#include "base/text.h"
#include "base/timestamp.h"
#include "tests/support/screen.h"
#include "ui/commands/stray_text.h"
#include "ui/screen/sequences.h"

#include <stdio.h>

/* The input pauses for `gap_ms` at each '|'. Pasted characters come back in braces. */
static const char *filtered(const char *input, int gap_ms) {
    struct sequence_filter filter = {0};
    int64_t now_ns = NANOSECONDS_PER_SECOND;
    for (struct span rest = span_of(input); rest.length;) {
        for (struct span piece = span_take_until(&rest, '|'); piece.length;) {
            const uint32_t key = text_take_character(&piece);
            sequence_filter_add(&filter, key, !piece.length, now_ns);
        }
        sequence_filter_pause(&filter);
        now_ns += gap_ms * NANOSECONDS_PER_MILLISECOND;
    }
    struct buffer out = {0};
    bool is_pasting = false;
    for (size_t i = 0; i < filter.events.count; i++) {
        const struct event event = filter.events.items[i];
        if (event.kind == EVENT_PASTE && !is_pasting)
            buffer_add_byte(&out, '{');
        is_pasting = event.kind == EVENT_PASTE && event.key != PASTE_ENDS;
        text_add_character(&out, event.key == PASTE_ENDS ? '}' : event.key);
    }
    VECTOR_RELEASE(filter.events);
    return keep(buffer_detach(&out));
}

TEST(unknown_sequences_vanish_wherever_they_are_split) {
    static const char *const sequences[] = {"[12;40R",
                                            "[1;5A",
                                            "[I",
                                            "[O",
                                            "[?2004;1$y",
                                            "[<35;9;9M",
                                            "[M qq",
                                            "[[A",
                                            "[113;5u",
                                            "OR",
                                            "O1;2P",
                                            "]11;rgb:1q/2/3\a",
                                            "q",
                                            "]52;c;q\033\\",
                                            "P1$r0q\033\\",
                                            "_Gi=1;OK\033\\",
                                            "^q\033\\",
                                            "(B",
                                            "é",
                                            "\177"};
    for (size_t i = 0; i < COUNT_OF(sequences); i++)
        for (int at = 1; at <= (int)strlen(sequences[i]); at++) {
            if ((sequences[i][at] & 0xc0) == 0x80)
                continue;
            char input[64];
            snprintf(input, sizeof input, "j\033%.*s|%sk", at, sequences[i], sequences[i] + at);
            assert_string_equal(filtered(input, 200), "jk");
        }
}

TEST(escape_is_still_a_key) {
    assert_string_equal(filtered("\033|q", 50), "\033q");
    assert_string_equal(filtered("\033\033", 50), "\033\033");
    assert_string_equal(filtered("\033:q", 50), "\033:q");
    assert_string_equal(filtered("\033|[|]]", 50), "\033[]]");
    assert_string_equal(filtered("\033|[12;40Rj", 100), "\033j");
}

TEST(a_sequence_that_never_ends_does_not_hold_the_keys) {
    assert_string_equal(filtered("\033]|q", 500), "q");
    assert_string_equal(filtered("\033]11;rg|q", 1500), "q");
    assert_string_equal(filtered("\033P12\003", 0), "\003");
    assert_string_equal(filtered("\033[200~ab|q", 5000), "{ab}q");
}

TEST(a_paste_holds_no_control) {
    assert_string_equal(filtered("\033[200~\ra\r\r\tb\003\033[31mé\r\033[201~q", 0), "{a b é}q");
    assert_string_equal(filtered("\033[2|00~a|b\033|[201|~q", 900), "{ab}q");
    assert_string_equal(filtered("\033[200~a\033]0;\033[201~q", 0), "{a}q");
    assert_string_equal(filtered("\033[200~\033[201~", 0), "");
}

static const char *paste(const char *text) {
    for (struct span rest = span_of(text); rest.length;)
        screen_rush((struct event){.kind = EVENT_PASTE, .key = text_take_character(&rest)});
    return screen_event((struct event){.kind = EVENT_PASTE, .key = PASTE_ENDS});
}

TEST(a_pasted_name_is_searched_for_as_it_is) {
    screen_open(80, 24, "%s", scratch_file("a.folded", SPAN("main;a.(*T).q 3\nmain;other 9\n")));
    assert_contains(paste("  a.(*T).q"), "/a.\\(\\*T\\).q");
    screen_keys("<Enter>2n");
    assert_string_equal(screen_selected(), "a.(*T).q");
    paste("other");
    screen_keys("<Esc>");
    assert_string_equal(screen_app()->session.search_pattern, "a.\\(\\*T\\).q");
    screen_keys(":focus ()<Left>");
    assert_contains(paste("a|b"), ":focus (a|b)");
}

static bool is_text(const char *burst) {
    event_vector events = {0};
    for (; *burst; burst++)
        VECTOR_PUSH(events, (struct event){.kind = EVENT_KEY, .key = (uint32_t)*burst});
    return stray_text_is_likely(screen_app()->session.config, keep(events.items), events.count);
}

TEST(without_brackets_words_are_text_and_commands_are_keys) {
    static const char *const words[] = {"main",          "query", "main.query", "encodeOrders",
                                        "do_sys_openat", "sql.(", "fib(n)"};
    static const char *const keys[] = {"q",   "jjjjjjjj",    "jjlkhjjl", "2jjf1i",      "sss",
                                       "7*e", ":focus main", "2/query",  "jj:hide abc", "iR"};
    screen_open(80, 24, "viewer/before.folded");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!is_text(words[i]))
            fail_msg("%s ran as keys", words[i]);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_text(keys[i]))
            fail_msg("%s was taken for text", keys[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_sequences_vanish_wherever_they_are_split),
        cmocka_unit_test(escape_is_still_a_key),
        cmocka_unit_test(a_sequence_that_never_ends_does_not_hold_the_keys),
        cmocka_unit_test(a_paste_holds_no_control),
        cmocka_unit_test(a_pasted_name_is_searched_for_as_it_is),
        cmocka_unit_test(without_brackets_words_are_text_and_commands_are_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
