/* With one place in the pool, the feed goes on only while this thread waits. */
#include "base/pool.h"
#include "tests/support/harness.h"
#include "workspace/live/feed.h"
#include "workspace/save.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { LINES = 200000, SEEMS_LONG_MS = 210 };

static struct feed_news next_runs(struct feed *feed) {
    struct feed_news news = {0};
    while (!news.run_set.runs.count && !news.has_ended) {
        pool_wait_for(-1, 0);
        news = feed_take(feed);
    }
    assert_false(news.has_failed);
    return news;
}

static const struct profile *profile_in(const struct feed_news *news) {
    return news->run_set.runs.items[0].indexed->profile;
}

static void assert_cannot_be_saved(const struct run_set *run_set) {
    struct error error;
    const struct analysis *analysis = analysis_new(run_set, &(struct query){0}, &error);
    assert_false(
        save_analysis(analysis, &(struct save_request){.path = scratch_path("a.folded")}, &error));
    assert_contains(error.text, "only the start");
    analysis_free(analysis);
}

TEST(a_long_load_shows_its_start_and_says_so) {
    shell_ok("seq -f 'main;f%%g 1' %d >$SCRATCH/long", LINES);
    struct workspace_request request = {0};
    VECTOR_PUSH(request.inputs, string_copy(scratch_path("long")));
    const int wake_fd = eventfd(0, EFD_CLOEXEC);
    pool_set_threads(1);
    struct feed *feed = feed_start(&request, &(struct feed_options){0}, wake_fd);
    poll(NULL, 0, SEEMS_LONG_MS);

    struct feed_news first = next_runs(feed);
    const struct profile *start = profile_in(&first);
    assert_false(first.has_ended);
    assert_in_range(start->types.items[0].total, 1, LINES / 2);
    assert_int_equal(VECTOR_LAST(start->notes).kind, NOTE_WARNING);
    assert_contains(profile_text(start, VECTOR_LAST(start->notes).text), "only the start");
    assert_cannot_be_saved(&first.run_set);

    struct feed_news last = next_runs(feed);
    assert_true(last.has_ended);
    assert_int_equal(profile_in(&last)->types.items[0].total, LINES);
    assert_int_equal(profile_in(&last)->notes.count, 0);
    run_set_release(&first.run_set);
    run_set_release(&last.run_set);
    feed_free(feed);
    close(wake_fd);
    string_vector_release(&request.inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_load_shows_its_start_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
