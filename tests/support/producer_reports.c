#include "tests/support/producer_reports.h"

#include "base/memory.h"

void assert_top_has_report(const char *input, const char *table) {
    table = table ? table : keep(string_format("%s.tsv", input));
    assert_true(span_find(read_whole_file(table), '\n') != SPAN_NOT_FOUND);
    assert_string_equal(shell_ok("profview top --strict --format tsv %s | cut -f1-3 | "
                                 "grep -Fxf %s | LC_ALL=C sort",
                                 input, table),
                        shell_ok("cat %s", table));
}
