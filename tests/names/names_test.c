#include "tests/support/constructed.h"

#include "names/demangle.h"
#include "names/shorten.h"

static const char *demangled(const char *symbol) {
    struct buffer out = {0};
    return name_demangle(span_of(symbol), &out) ? keep(buffer_detach(&out)) : NULL;
}

TEST(symbols_lose_parameters_templates_and_hashes) {
    static const char *const cases[][2] = {
        {"_ZN3foo3barIiEEvT_", "foo::bar"},
        {"__ZN3foo3barEv", "foo::bar"},
        {"_ZN3foo3barEv.cold.1", "foo::bar"},
        {"_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back"},
        {"_ZN12_GLOBAL__N_13fooEi", "(anonymous namespace)::foo"},
        {"_ZN1AclEi", "A::operator()"},
        {"_ZN1AltERKS_", "A::operator<"},
        {"_ZN1AlsIiEEvT_", "A::operator<<"},
        {"_ZN1AIiEptEv", "A::operator->"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_ZN4core3fmt5write17h0123456789abcdefE.llvm.123", "core::fmt::write"},
        {"_Znwm@plt", "operator new@plt"},
        {"_RNvNtCs1234_4shop4cart5total", "shop::cart::total"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_non_null(demangled(cases[i][0]));
        assert_string_equal(demangled(cases[i][0]), cases[i][1]);
    }
}

TEST(names_that_are_not_mangled_are_never_changed) {
    const char *text = "<module>;<Vec<T> as Drop>::drop;A::operator()(int);_start;_Run;_Zero;i 1\n";
    assert_string_equal(stacks_of(text_file(text), ""), text);
}

TEST(filters_see_the_names_that_are_shown) {
    const char *path = text_file("main;_Z1fi 1\nmain;_Z1fd 2\n");
    assert_string_equal(stacks_of(path, "--focus '^f$'"), "main;f(double) 2\nmain;f(int) 1\n");
    assert_string_equal(stacks_of(path, "--focus _Z1fi --raw-names"), "main;_Z1fi 1\n");
}

TEST(a_symbol_that_doubles_again_and_again_is_left_alone) {
    /* Each template argument is a pair of the one before it. */
    struct buffer symbol = {0};
    buffer_add_text(&symbol, "_Z1fI1AIiiE");
    for (const char *earlier = "123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *earlier; earlier++)
        buffer_printf(&symbol, "S0_IS%c_S%c_E", *earlier, *earlier);
    assert_string_equal(demangled(keep(string_format("%.33sEvv", buffer_text(&symbol)))), "f");
    buffer_add_text(&symbol, "Evv");
    assert_null(demangled(keep(buffer_detach(&symbol))));
}

static void assert_shortens(const char *name, const char *expected) {
    struct buffer out = {0};
    name_shorten(span_of(name), (struct shortening){0}, &out);
    assert_string_equal(keep(buffer_detach(&out)), expected);
}

TEST(short_names_keep_what_tells_functions_apart) {
    static const char *const cases[][2] = {
        {"example.org/shop/cart.(*Cart).Total.func1", "cart.(*Cart).Total.func1"},
        {"math/rand/v2.Int", "rand/v2.Int"},
        {"slices.Sort[go.shape.[]example.org/a.T,go.shape.int]", "slices.Sort[...]"},
        {"shop::db::Table<int, std::less<int> >::find(int) const", "Table::find"},
        {"shop::run(int)::{lambda()#1}::operator()() const", "shop::run::{lambda#1}::operator()"},
        {"start(Thread*)", "start"},
        {"shop::Cart::total(int) src/cart.cc:12", "Cart::total cart.cc:12"},
        {"<alloc::vec::Vec<T> as core::ops::Drop>::drop", "Vec::drop"},
        {"core::iter::<impl core::Iterator for core::ops::Range<A>>::next", "Range::next"},
        {"shop::cart::total::{{closure}}", "cart::total::{{closure}}"},
        {"org.example.shop.Cart.total", "Cart.total"},
        {"java/util/HashMap.get_[j]", "HashMap.get_[j]"},
        {"render (shop/views/cart.py:12)", "render (cart.py:12)"},
        {"Shop\\Cart\\Basket::total", "Basket::total"},
        {"plot!(::Scene, ::Vector{Float64})", "plot!"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_shortens(cases[i][0], cases[i][1]);
}

TEST(short_names_leave_other_text_whole) {
    static const char *const names[] = {"<module>",
                                        "kworker/0:1",
                                        "GET /api/users",
                                        "operator/",
                                        "A::operator<<",
                                        "(garbage collector)",
                                        "[libc.so.6]",
                                        "Cart.<init>",
                                        "a<b",
                                        "-[View draw:]",
                                        "/",
                                        "::"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_shortens(names[i], names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_lose_parameters_templates_and_hashes),
        cmocka_unit_test(names_that_are_not_mangled_are_never_changed),
        cmocka_unit_test(filters_see_the_names_that_are_shown),
        cmocka_unit_test(a_symbol_that_doubles_again_and_again_is_left_alone),
        cmocka_unit_test(short_names_keep_what_tells_functions_apart),
        cmocka_unit_test(short_names_leave_other_text_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
