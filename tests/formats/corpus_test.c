/* Real profiles from many producers, in the folder that PROFVIEW_CORPUS names. */
#include "tests/support/harness.h"

#include <glob.h>
#include <stdio.h>

static void for_each_file(const char *folder, void (*check)(const char *path, const char *name)) {
    glob_t found;
    assert_int_equal(glob(keep(string_format("%s/%s/*", corpus_folder(), folder)), 0, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check(found.gl_pathv[i], span_basename(span_of(found.gl_pathv[i])).data);
    globfree(&found);
}

/* The tables have the columns type, total, flat, cum and name. */
static void check_table(const char *path, const char *name) {
    shell_ok("file='%s' table='%s/pprof-expected/%s.tsv'; profview info \"$file\" >/dev/null && "
             "tail -n +2 \"$table\" | cut -f1 | uniq | while IFS= read -r type; do "
             "profview top --no-symbolize --raw-names --format json --type \"$type\" \"$file\" | "
             "jq -r '[.type, .total] + (.rows[] | [.flat, .cum, .name]) | @tsv' || exit; done | "
             "diff <(tail -n +2 \"$table\") - >&2",
             path, corpus_folder(), name);
}

TEST(every_pprof_table_matches) {
    for_each_file("pprof", check_table);
}

static void check_saving(const char *path, const char *name) {
    (void)name;
    shell_ok("file='%s'; profview convert --no-symbolize --force \"$file\" -o $SCRATCH/saved.pb && "
             "for report in 'top --granularity address' labels; do "
             "diff <(profview $report --no-symbolize --format tsv \"$file\") "
             "<(profview $report --no-symbolize --format tsv $SCRATCH/saved.pb) >&2 || exit; done",
             path);
}

TEST(saving_any_pprof_file_changes_nothing) {
    for_each_file("pprof", check_saving);
}

static void check_total(const char *path, const char *name) {
    if (strstr(name, "two-column"))
        return;
    const char *sum = shell_ok(
        "%s '%s' | tr -d '\\r' | awk '!/^#/ && NF { sum += $NF } END { printf \"%%.4f\", sum }'",
        strstr(name, "utf16") ? "iconv -f UTF-16 -t UTF-8" : "cat", path);
    assert_string_equal(
        shell_ok(
            "profview top --strict --format json '%s' | jq .total | awk '{ printf \"%%.4f\", $1 }'",
            path),
        sum);
}

TEST(every_folded_total_is_the_sum_of_its_lines) {
    for_each_file("folded", check_total);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pprof_table_matches),
        cmocka_unit_test(saving_any_pprof_file_changes_nothing),
        cmocka_unit_test(every_folded_total_is_the_sum_of_its_lines),
    };
    const int status = suite_lacks_corpus();
    return status ? status : cmocka_run_group_tests(tests, NULL, NULL);
}
