/* Seeded keys, mouse events and sizes against every view of every kind of run set. Set
 * PROFVIEW_RANDOM_ROUNDS for a longer run. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"
#include "tests/support/timed_profiles.h"

enum { EVENTS_PER_VIEW = 150 };

static const char *const typed_lines[] = {":focus a<Enter>",     ":ignore .<Enter>",
                                          ":hide .<Enter>",      ":where t<Tab><Tab><Enter>",
                                          "b<Tab><Enter>",       "/e<Enter>",
                                          ":since +21s<Enter>",  ":until -1h<Enter>",
                                          ":remove 1<Enter>",    ":show (<Enter>",
                                          ":scale rate<Enter>",  ":<Up><Left>界<Ctrl-w><Enter>",
                                          ":theme <Tab><Enter>", "mjlm",
                                          ":prune-from .<Enter>"};

static struct event random_event(uint64_t *seed, int width, int height) {
    const struct config *config = screen_app()->session.config;
    if (random_next(seed) % 4 == 0)
        return (struct event){EVENT_PRESS + random_next(seed) % EVENT_DRAG, 0,
                              (int)(random_next(seed) % (uint64_t)(width + 2)),
                              (int)(random_next(seed) % (uint64_t)(height + 2))};
    /* Half are movements, which the bindings start with. */
    const size_t count = random_next(seed) % 2 ? config->bindings.count : 24;
    const uint32_t key = config->bindings.items[random_next(seed) % count].key;
    return (struct event){.kind = EVENT_KEY, .key = key == 'w' ? 'r' : key}; /* nothing is saved */
}

static void play(uint64_t *seed, bool is_rushed) {
    int width = 80;
    int height = 24;
    screen_resize(width, height);
    for (int i = 0; i < EVENTS_PER_VIEW; i++) {
        const uint64_t choice = random_next(seed) % 40;
        if (choice < 3) {
            width = 1 + (int)(random_next(seed) % (choice ? 130 : 25));
            height = 1 + (int)(random_next(seed) % (choice ? 40 : 8));
            screen_resize(width, height);
        } else if (screen_app()->prompt.is_open) {
            screen_keys("<Tab><Esc>");
        } else if (choice == 3) {
            screen_keys(typed_lines[random_next(seed) % COUNT_OF(typed_lines)]);
        } else if (is_rushed) {
            screen_rush(random_event(seed, width, height));
        } else {
            screen_event(random_event(seed, width, height));
        }
    }
}

/* Whatever happened, undoing it all must bring back the first table. */
static void survive(const char *inputs) {
    const char *rounds = getenv("PROFVIEW_RANDOM_ROUNDS");
    for (uint64_t round = 0; round < (rounds ? strtoull(rounds, NULL, 10) : 2); round++) {
        uint64_t seed = round * 1000 + strlen(span_basename(span_of(inputs)).data);
        screen_open(80, 24, "%s", inputs);
        const struct session *session = &screen_app()->session;
        const int64_t total = session->answer->analysis->kept[SIDE_BASE];
        for (const char *view = "1234567890?"; *view; view++) {
            screen_keys((char[]){*view, 0});
            play(&seed, round % 2);
            screen_keys("<Esc>");
            while (session->current)
                screen_keys("u");
            assert_int_equal(session->answer->analysis->kept[SIDE_BASE], total);
        }
    }
}

TEST(one_profile) {
    survive("shop.cpu.pprof --source ../producers/shop --expect check/example.json");
}

TEST(groups) {
    survive("shop.heap.pprof --group-by bytes");
    survive("deepflow/hex.tsv --group-by app_service,region");
}

TEST(time_and_series) {
    survive(timed_spike());
    survive(timed_leak(1));
}

TEST(threads_and_traces) {
    survive("stall/perf.txt.gz --source ../producers/stall");
    survive("trace/clang.json");
    survive("stall/stall.jfr.gz stall/stall.jfr.gz");
}

TEST(comparisons) {
    survive("diff/before.pprof diff/renamed.pprof --source ../producers/regress");
    survive(text_file("a;b 1 0\na;c 0 20\na 300 300\n"));
}

TEST(empty_and_negative_profiles) {
    const char *empty = proto_file("1{1:1 2:2} 6'' 6'samples' 6'count'");
    const char *negative = text_file("a;b -5\na;c 5\na;b;a;b 0\nd -0.25\n 3\n");
    survive(empty);
    survive(negative);
    survive(keep(string_format("%s viewer/before.folded", empty)));
    survive(keep(string_format("viewer/before.folded %s", negative)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_profile),     cmocka_unit_test(groups),
        cmocka_unit_test(time_and_series), cmocka_unit_test(threads_and_traces),
        cmocka_unit_test(comparisons),     cmocka_unit_test(empty_and_negative_profiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
