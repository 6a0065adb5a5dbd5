#include "tests/support/constructed.h"
#include "tests/support/text_profiles.h"

#define SHOP "calls/shop.v8-log.json.gz"

TEST(every_tick_counts_for_the_code_at_its_top) {
    const char *price =
        shell_ok("gzip -dc " SHOP " | jq '.code as $code | [.ticks[] | select(.vm != 1) | "
                 "[.s[range(0; .s | length; 2)] | select(. >= 0)][0] | select(. != null) | "
                 "select($code[.].name | startswith(\"price \"))] | length'");
    assert_string_not_equal(price, "0\n");
    assert_string_equal(
        shell_ok("profview top --format tsv " SHOP " | awk '$1 == \"price\" { print $2 }'"), price);
    assert_string_equal(shell_ok("profview top --format json " SHOP " | jq .total"),
                        shell_ok("gzip -dc " SHOP " | jq '.ticks | length'"));
}

TEST(names_lose_their_places) {
    const char *path =
        text_file("{\"code\": [{\"name\": \"/bin/node\", \"type\": \"SHARED_LIB\"}, "
                  "{\"name\": \"get total /a.js:4:9\", \"type\": \"JS\"}, {\"name\": \" "
                  "/a.js:1:1\", \"type\": \"JS\"}],"
                  "\"ticks\": [{\"tm\": 5, \"vm\": 1, \"s\": [0, 7, -1, 99, 1, 0, 2, 0]}]}");
    assert_string_equal(stacks_of(path, "--raw-names"),
                        "(anonymous);get total;[node];(garbage collector) 1\n");
    assert_contains(text_refusal("{\"code\": [{\"type\": \"CPP\"}], \"ticks\": [{\"s\": [1, 0]}]}"),
                    "the code \"1\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_counts_for_the_code_at_its_top),
        cmocka_unit_test(names_lose_their_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
