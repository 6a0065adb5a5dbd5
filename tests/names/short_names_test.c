#include "tests/support/constructed.h"
#include "tests/support/screen.h"

#include "base/intern.h"
#include "base/text.h"
#include "names/short_names.h"

enum { MOST_NAMES = 64 };

/* The names between semicolons, each fitted and then cut as the screen cuts. */
static const char *fitted(const char *list, size_t columns, bool drops_qualifiers) {
    struct span names[MOST_NAMES] = {0};
    size_t count = 0;
    for (struct span rest = span_of(list); rest.length;)
        names[count++] = span_take_until(&rest, ';');
    const struct short_names *short_names = short_names_new(names, count, NULL);
    struct buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        struct buffer name = {0};
        short_names_add_fitted(short_names, i, (struct name_fit){columns, "~", drops_qualifiers},
                               &name);
        const bool is_cut = text_width(buffer_span(&name)) > columns;
        buffer_separate(&out, ";");
        buffer_add(&out, text_head_within(buffer_span(&name), columns - is_cut));
        buffer_add_text(&out, is_cut ? "~" : "");
        buffer_release(&name);
    }
    short_names_release(short_names);
    return keep(buffer_detach(&out));
}

TEST(names_that_would_meet_keep_what_differs) {
    static const char *const cases[][2] = {
        {"com.x.orders.Handler.run;com.x.emails.Handler.run;com.x.a.B.run",
         "orders.Handler.run;emails.Handler.run;B.run"},
        {"a.org/x/util.F;a.org/y/util.F", "x/util.F;y/util.F"},
        {"a::b::C::f(int);a::b::C::f(long);a::b::C::g(int)", "C::f(int);C::f(long);C::g"},
        {"a::b::C::f;a::d::C::f", "b::C::f;d::C::f"},
        {"V<int>::f;V<long>::f", "V<int>::f;V<long>::f"},
        {"f (a/x.py);f (b/x.py);g (a/y.py)", "f (a/x.py);f (b/x.py);g (y.py)"},
        {"B.f;a.b.B.f", "B.f;b.B.f"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(fitted(cases[i][0], 80, false), cases[i][1]);
}

TEST(narrow_places_lose_the_middle_where_the_ends_differ) {
    assert_string_equal(fitted("Basket.total;Invoice.total;Invoice.print", 9, true),
                        "Bas~total;Inv~total;print");
    assert_string_equal(fitted("process_every_order (a.py);process_every_order (b.py)", 16, false),
                        "process_ev~a.py);process_ev~b.py)");
    assert_string_equal(fitted("process_every_order;render_every_order", 10, false),
                        "process_e~;render_ev~");
}

TEST(whole_short_names_are_never_alike) {
    static const char *const parts[] = {
        "a.", "b.", "C.", "x/", "y::", "D::", "<T>", "(int)", "f", " (p/q.py)", "é"};
    uint64_t seed = 13;
    for (int round = 0; round < 300; round++) {
        struct intern_table names = {0};
        struct intern_table shorts = {0};
        struct buffer list = {0};
        while (intern_count(&names) < MOST_NAMES) {
            struct buffer name = {0};
            for (uint64_t length = 1 + random_next(&seed) % 6; length--;)
                buffer_add_text(&name, parts[random_next(&seed) % COUNT_OF(parts)]);
            const uint32_t known = intern_count(&names);
            if (intern(&names, name.data, name.length) == known)
                buffer_printf(&list, "%s;", name.data);
            buffer_release(&name);
        }
        fitted(buffer_text(&list), 1 + random_next(&seed) % 20, round % 2);
        for (struct span rest = span_of(fitted(buffer_text(&list), 200, false)); rest.length;) {
            const struct span name = span_take_until(&rest, ';');
            intern(&shorts, name.data, name.length);
        }
        assert_int_equal(intern_count(&shorts), MOST_NAMES);
        buffer_release(&list);
        intern_release(&shorts);
        intern_release(&names);
    }
}

#define PACKAGE "com.example.ledger.backoffice.reconciliation.pipeline.internal"
#define TWINS(a, b)                                                                                \
    "main;" PACKAGE ".orders.Handler.process " #a "\nmain;" PACKAGE ".emails.Handler.process " #b  \
    "\n"

TEST(every_place_that_shortens_keeps_twins_apart) {
    const char *base = text_file(TWINS(7000, 3000));
    const char *new = text_file(TWINS(4000, 6000));
    screen_open(80, 20, "%s --view top", base);
    assert_contains(screen_row("7,000"), " orders.Handler.process");
    assert_contains(screen_row("3,000"), " emails.Handler.process");
    screen_close();
    assert_string_equal(shell_ok("profview diff --unit samples %s %s | grep -E '^ *[0-9],000 ' | "
                                 "grep -o '[^ ]*$' | sort",
                                 base, new),
                        "emails.Handler.process\norders.Handler.process\n");
    assert_contains(shell_ok("profview convert --to svg %s", base),
                    "data-label=\"emails.Handler.process");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_that_would_meet_keep_what_differs),
        cmocka_unit_test(narrow_places_lose_the_middle_where_the_ends_differ),
        cmocka_unit_test(whole_short_names_are_never_alike),
        cmocka_unit_test(every_place_that_shortens_keeps_twins_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
