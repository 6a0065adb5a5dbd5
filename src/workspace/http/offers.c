#include "workspace/http/offers.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "workspace/http/http_stream.h"
#include "workspace/http/url.h"
#include "workspace/service.h"

#include <sys/eventfd.h>

enum { TIMEOUT_S = 10, MOST_PAGE_BYTES = 1 << 20, MOST_NAMES = 32 };

struct offers {
    const char *index_url;
    const struct load_options *options;
    int wake_fd;
    struct task task;
    string_vector names;
    atomic_bool is_done;
};

/* Go links to each profile by its name, and to three pages that are none. */
static void take_link(string_vector *names, struct span link) {
    struct buffer name = {0};
    url_decode(&name, span_take_until(&link, '?'));
    const char *text = service_profile_name(buffer_text(&name));
    bool is_new = *text && *text != '/' && !strpbrk(text, ":#") && !strstr(text, "..") &&
                  strcmp(text, "cmdline") != 0 && strcmp(text, "symbol") != 0 &&
                  strcmp(text, "trace") != 0;
    for (size_t i = 0; is_new && i < names->count; i++)
        is_new = strcmp(names->items[i], text) != 0;
    if (is_new && names->count < MOST_NAMES)
        VECTOR_PUSH(*names, string_copy(text));
    buffer_release(&name);
}

static void take_links(string_vector *names, struct span page) {
    if (span_find_text(page, "/debug/pprof") == SPAN_NOT_FOUND)
        return;
    while ((page = span_from(page, span_find_text(page, "href="))).length) {
        page = span_from(page, strlen("href="));
        if (!span_starts_with(page, "'") && !span_starts_with(page, "\""))
            continue;
        const char quote = page.data[0];
        page = span_from(page, 1);
        take_link(names, span_take_until(&page, quote));
    }
}

static void fetch_index(void *context) {
    struct offers *offers = context;
    struct http_request request = {.url = offers->index_url,
                                   .timeout_ns = TIMEOUT_S * NANOSECONDS_PER_SECOND};
    struct load_monitor monitor = {0};
    struct error ignored; /* fetching a profile tells of whatever is wrong with the service */
    struct stream *stream = http_request_configure(&request, offers->options, &ignored)
                                ? http_stream_open(&request, &monitor, &ignored)
                                : NULL;
    if (stream) {
        struct input *page = input_new(stream);
        input_need(page, MOST_PAGE_BYTES);
        take_links(&offers->names, page->unread);
        input_free(page);
    }
    offers->is_done = true;
    eventfd_write(offers->wake_fd, 1);
}

struct offers *offers_start(const char *index_url, const struct load_options *options,
                            int wake_fd) {
    struct offers *offers = allocate(1, sizeof *offers);
    *offers =
        (struct offers){index_url, options, wake_fd,
                        .task = {.run = fetch_index, .context = offers, .kind = TASK_BACKGROUND}};
    task_start(&offers->task);
    return offers;
}

const string_vector *offers_names(const struct offers *offers) {
    return offers && offers->is_done && offers->names.count ? &offers->names : NULL;
}

bool offers_are_awaited(const struct offers *offers) {
    return offers && !offers->is_done;
}

void offers_free(struct offers *offers) {
    if (!offers)
        return;
    task_stop(&offers->task);
    string_vector_release(&offers->names);
    free(offers);
}
