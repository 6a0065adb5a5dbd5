/* A series that is kept file by file must equal the same folder read afresh. */
#include "check/check.h"
#include "model/history/overview.h"
#include "model/series.h"
#include "query/compare/verdict.h"
#include "query/results/facts.h"
#include "query/time/timeline.h"
#include "tests/support/constructed.h"
#include "workspace/check_files.h"
#include "workspace/collection.h"
#include "workspace/save.h"

#include <inttypes.h>
#include <unistd.h>

enum { FILES = 12, STACKS = 9, STEPS = 30 };

/* "events" counts samples, and "cpu" is their time. */
static const char *const types[] = {"alloc_space", "inuse_space", "events", "cpu"};

/* What the files of a series are like. */
struct manner {
    bool is_steady;     /* no count dips or is left out, but at a restart */
    bool has_wanderers; /* but for two small stacks, whose counts are random and often absent */
    bool has_deltas;    /* else only the first two types are there, as in a heap profile */
};
static struct manner manner;
static size_t checks_compared;

static size_t type_count(void) {
    return manner.has_deltas ? COUNT_OF(types) : 2;
}

/* Counts mostly grow with the minute. Some dip, some are left out, and the process restarts at
 * random. One file in eight is a window, and one in eight no profile. */
static struct span snapshot_bytes(int minute, uint64_t *seed) {
    struct buffer text = {0};
    const uint64_t kind = random_next(seed) % 8;
    const uint64_t age = manner.is_steady        ? (uint64_t)minute % 7 + 1
                         : random_next(seed) % 3 ? (uint64_t)minute + 10
                                                 : 1;
    if (!kind)
        return SPAN("\x1f\x8b\x08 cut");
    buffer_printf(&text,
                  "1{1:1 2:4} 1{1:2 2:4} %s 9:%d000000000 10:%d 6'' 6'%s' 6'%s' 6'%s' "
                  "6'bytes' 6'tag' 6'%s' 6'count' 6'nanoseconds' ",
                  manner.has_deltas ? "1{1:3 2:7} 1{1:6 2:8}" : "", 1700000000 + 60 * minute,
                  kind == 1, types[0], types[1], types[2], types[3]);
    for (int i = 1; i <= STACKS; i++) {
        buffer_printf(&text, "6'f%d' 5{1:%d 2:%d} 4{1:%d 4{1:%d}} ", i, i, 8 + i, i, i);
        /* In a steady process, stacks only join. */
        const bool wanders = manner.has_wanderers && i > STACKS - 2;
        const int sizes = wanders                                     ? (int)(random_next(seed) % 3)
                          : manner.is_steady && (uint64_t)i > age + 4 ? 0
                                                                      : 2;
        for (int size = 1; size <= sizes && (manner.is_steady || random_next(seed) % 30); size++) {
            buffer_printf(&text, "2{1[%d %d] 2[%" PRIu64, i, 1 + i / 3,
                          wanders ? random_next(seed) % 9
                                  : (i < 3 ? 1000 : 1) * age + random_next(seed) % 2);
            for (size_t type = 1; type < type_count(); type++)
                buffer_printf(&text, " %d", (int)(random_next(seed) % (type % 2 ? 99 : 9)));
            buffer_printf(&text, "] 3{1:4 3:%d} 3{1:5 2:%d}} ", size, 9 + i % 2);
        }
    }
    return proto_bytes(keep(buffer_detach(&text)));
}

static void assert_as_read_afresh(const struct run_set *run_set, const char *type,
                                  const char *since, const char *until) {
    struct query query = {.type = string_copy(type), .group_by = string_copy("tag")};
    struct error error;
    string_replace(&query.since, since);
    string_replace(&query.until, until);
    const struct analysis *analysis = analysis_new(run_set, &query, &error);
    const char *path = scratch_path("kept.folded");
    assert_non_null(analysis);
    assert_non_null(analysis->filtered_runs.items[0].profile->fuller);
    assert_true(save_analysis(analysis, &(struct save_request){path, .overwrite = true}, &error));
    assert_string_equal(
        read_whole_file(path).data,
        shell_ok("profview convert $SCRATCH/series --to folded --group-by tag "
                 "--type %s %s",
                 type,
                 until ? (char *)keep(string_format("--since %s --until %s", since, until)) : ""));
    analysis_free(analysis);
    query_release(&query);
}

/* What each innermost function has in each column. */
static const char *timeline_text(const struct indexed_profile *indexed, const char *type,
                                 size_t most_columns) {
    struct run_set run_set = {0};
    struct error error;
    struct buffer text = {0};
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    const struct analysis *analysis =
        analysis_new(&run_set, &(struct query){.type = (char *)type}, &error);
    const struct analysis *over_time = timeline_analyse(analysis, most_columns, &error);
    const struct timeline *timeline = timeline_new(over_time, 0, most_columns, ALL_TIME);
    const struct filtered_run *filtered = timeline->filtered;
    int64_t sums[FILES][STACKS] = {{0}};
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        const struct row *leaf =
            rows_get(&over_time->rows, filtered_run_row(filtered, filtered->entries[entry].key));
        if (timeline->entry_columns[entry] != NO_COLUMN)
            sums[timeline->entry_columns[entry]][leaf->name.data[1] - '1'] +=
                filtered_run_value(filtered, entry);
    }
    buffer_printf(&text, "%" PRId64, timeline->counted_before);
    for (size_t i = 0; i < timeline->count * STACKS; i++)
        buffer_printf(&text, " %" PRId64, sums[i / STACKS][i % STACKS]);
    timeline_free(timeline);
    analysis_free(over_time);
    analysis_free(analysis);
    run_set_release(&run_set);
    return keep(buffer_detach(&text));
}

static void assert_timelines_as_in_full(const struct indexed_profile *overview) {
    for (size_t i = 0; i < type_count(); i++)
        for (size_t columns = 1; columns <= FILES; columns *= 2)
            assert_string_equal(
                timeline_text(overview, types[i], columns),
                timeline_text(indexed_profile_in_full(overview), types[i], columns));
}

/* The verdict, and each function's values and significance. */
static const char *comparison_text(const struct indexed_profile *indexed, const char *type,
                                   const struct query sides[SIDE_COUNT]) {
    struct run_set run_set = {0};
    struct error error;
    struct buffer text = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        run_set_add(&run_set, indexed, side, &sides[side]);
    const struct analysis *analysis =
        analysis_new(&run_set, &(struct query){.type = (char *)type}, &error);
    const struct verdict *verdict = verdict_new(analysis, SCALE_ABSOLUTE);
    const struct comparison *comparison = verdict->comparison;
    assert_ptr_equal(analysis->filtered_runs.items[SIDE_BASE].profile,
                     analysis->filtered_runs.items[SIDE_NEW].profile);
    assert_ptr_equal(analysis->filtered_runs.items[0].profile->fuller, indexed->profile->fuller);
    buffer_printf(&text, "%s %.8g %.8g", verdict_names[verdict->kind], verdict->estimate.high,
                  comparison->noise.sample_worth[SIDE_NEW]);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct changed_row *row = &comparison->rows.items[i];
        buffer_printf(&text, " %s %" PRId64 " %" PRId64 " %d",
                      rows_get(&analysis->rows, row->row)->name.data,
                      row->costs[COST_SELF].raw[SIDE_BASE], row->costs[COST_SELF].raw[SIDE_NEW],
                      (int)changed_row_significance(row));
    }
    verdict_free(verdict);
    analysis_free(analysis);
    run_set_release(&run_set);
    return keep(buffer_detach(&text));
}

static void assert_comparisons_as_in_full(const struct indexed_profile *overview) {
    char middle[] = "+4m";
    char late[] = "+8m";
    char tag[] = "tag=f1";
    struct filter where[] = {{FILTER_WHERE, tag}, {FILTER_WHERE_NOT, tag}};
    const struct query pairs[][SIDE_COUNT] = {
        {{.until = middle}, {.since = middle}},
        {{.since = middle, .until = late, .excludes_times = true},
         {.since = middle, .until = late}},
        {{.filters = {where, 1, 1}}, {.filters = {where + 1, 1, 1}}},
    };
    for (size_t i = 0; i < type_count(); i++)
        for (size_t pair = 0; pair < COUNT_OF(pairs); pair++)
            assert_string_equal(
                comparison_text(overview, types[i], pairs[pair]),
                comparison_text(indexed_profile_in_full(overview), types[i], pairs[pair]));
}

/* An assertion for each type and innermost function. */
static const char *write_expectations(void) {
    struct buffer text = {0};
    for (size_t type = 0; type < type_count(); type++)
        for (int i = 1; i <= STACKS; i++)
            buffer_printf(&text,
                          "%s{\"profile-type\": \"%s\", \"stack-content\": "
                          "[{\"regular_expression\": \"f%d$\", \"value\": 1}]}",
                          text.length ? "," : "{\"stacks\": [", types[type], i);
    buffer_add_text(&text, "]}");
    return scratch_file("expected.json", span_of(keep(buffer_detach(&text))));
}

static void assert_checks_as_in_full(const struct indexed_profile *overview) {
    struct expectations expectations = {0};
    struct error error;
    const struct indexed_profile *in_full = indexed_profile_in_full(overview);
    if (check_is_whole(in_full->profile, &error)) {
        assert_true(expectations_load(write_expectations(), &expectations, &error));
        const struct check *expected = check_new(&expectations, in_full, NULL, &error);
        const struct check *actual = check_new(&expectations, overview, NULL, &error);
        assert_int_equal(actual->assertions.count, expected->assertions.count);
        for (size_t i = 0; i < actual->assertions.count; i++)
            assert_int_equal(actual->assertions.items[i].matched.digits,
                             expected->assertions.items[i].matched.digits);
        checks_compared++;
        check_free(actual);
        check_free(expected);
    }
    expectations_release(&expectations);
}

static const char *level_fact(const struct run_set *run_set, const char *until) {
    struct error error;
    const struct analysis *analysis =
        analysis_new(run_set, &(struct query){.until = (char *)until}, &error);
    fact_vector facts = facts_new(analysis);
    size_t index = 0;
    while (!strstr(facts.items[index].text, "a level"))
        index++;
    const char *text = keep(string_copy(facts.items[index].text));
    facts_release(&facts);
    analysis_free(analysis);
    return text;
}

static void change_file(struct collection *collection, int minute, uint64_t *seed) {
    const char *name = keep(string_format("series/%d", minute));
    const struct history_page *page = history_find(collection->history, scratch_path(name));
    if (page)
        history_remove(collection->history, collection->sum, page);
    if (page && random_next(seed) % 3 == 0)
        assert_int_equal(unlink(scratch_path(name)), 0);
    else
        assert_true(
            collection_offer_file(collection, scratch_file(name, snapshot_bytes(minute, seed))));
    assert_false(collection->history->is_spoilt);
}

static size_t count_leaving(const struct history *history) {
    size_t count = 0;
    for (size_t i = 0; i < history->entries.count; i++)
        count += history->entries.items[i].leaving.count;
    return count;
}

static void change_files_at_random(struct manner chosen) {
    struct history history = {0};
    struct collection collection = {.sum = builder_new(),
                                    .is_series = true,
                                    .options = &(struct load_options){0},
                                    .monitor = &(struct load_monitor){0},
                                    .error = &(struct error){""},
                                    .history = &history};
    uint64_t seed = 5;
    size_t restarts = 0;
    size_t leaving = 0;
    manner = chosen;
    checks_compared = 0;
    shell_ok("rm -rf $SCRATCH/series && mkdir $SCRATCH/series");
    for (int minute = 0; minute < FILES; minute++)
        change_file(&collection, minute, &seed);
    for (int step = 0; step < STEPS; step++) {
        change_file(&collection, (int)(random_next(&seed) % FILES), &seed);
        const struct indexed_profile *indexed =
            indexed_profile_new(overview_new(&history, builder_profile(collection.sum)));
        struct run_set run_set = {0};
        run_set_add(&run_set, indexed, SIDE_BASE, NULL);
        for (size_t i = 0; i < type_count(); i++)
            assert_as_read_afresh(&run_set, types[i], NULL, NULL);
        assert_as_read_afresh(&run_set, types[(size_t)step % type_count()],
                              step % 3 ? "+2m" : "+0s", "+7m");
        assert_timelines_as_in_full(indexed);
        assert_comparisons_as_in_full(indexed);
        assert_checks_as_in_full(indexed);
        leaving += count_leaving(&history);
        assert_string_equal(level_fact(&run_set, "+5m"), level_fact(&run_set, NULL));
        assert_true(indexed->profile->samples.count <= 2 * (size_t)STACKS);
        restarts += series_count_restarts(indexed->profile);
        run_set_release(&run_set);
        indexed_profile_release(indexed);
    }
    assert_in_range(restarts, STEPS / 2, STEPS * FILES / 2);
    assert_true((manner.is_steady && !manner.has_wanderers) == (leaving == 0));
    assert_true(checks_compared > 0);
    history_release(&history);
    builder_free(collection.sum);
}

TEST(files_come_change_and_go_in_any_order) {
    change_files_at_random((struct manner){.has_deltas = true});
    change_files_at_random((struct manner){.has_deltas = false});
}

TEST(counts_that_only_rise_are_taken_from_the_last_file) {
    change_files_at_random((struct manner){.is_steady = true, .has_deltas = true});
    change_files_at_random((struct manner){.is_steady = true, .has_deltas = false});
}

TEST(counts_that_dip_leave_and_return_are_found_between_the_ends_of_parts) {
    change_files_at_random((struct manner){.is_steady = true, .has_wanderers = true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_come_change_and_go_in_any_order),
        cmocka_unit_test(counts_that_only_rise_are_taken_from_the_last_file),
        cmocka_unit_test(counts_that_dip_leave_and_return_are_found_between_the_ends_of_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
