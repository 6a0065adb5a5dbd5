#include "tests/fuzz/viewer.h"

#include "base/text.h"
#include "cli/viewing.h"
#include "formats/io/output.h"
#include "tests/support/exercise.h"
#include "ui/app.h"

#include <locale.h>
#include <poll.h>

#define FIXTURE(name) SOURCE_DIR "/tests/fixtures/" name

enum { MOST_KEYS = 64, MOST_TYPED = 256, SPECIAL_KEYS = 11, WIDEST = 170, TALLEST = 50 };

bool no_output(struct output *output, const char *path, bool overwrite,
               struct error *error) __asm__("__wrap_output_open");
struct shelf_item *open_fixture(struct shelf *shelf, const char *input,
                                const struct shelf_item *base) __asm__("__wrap_shelf_open");
struct shelf_item *really_open(struct shelf *shelf, const char *input,
                               const struct shelf_item *base) __asm__("__real_shelf_open");

bool no_output(struct output *output, const char *path, bool overwrite, struct error *error) {
    (void)output, (void)path, (void)overwrite;
    return error_set(error, "cannot write");
}

struct shelf_item *open_fixture(struct shelf *shelf, const char *input,
                                const struct shelf_item *base) {
    return really_open(shelf, strlen(input) % 2 ? FIXTURE("viewer/after.folded") : FIXTURE("none"),
                       base);
}

struct viewer {
    string_vector words;
    struct arguments arguments;
    struct viewing viewing;
    struct app *app;
    struct canvas canvas;
    int width, height;
};

static void settle(struct viewer *viewer) {
    struct app *app = viewer->app;
    for (app_update(app); !app_is_settled(app) || app->session.is_live; app_update(app))
        poll(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1, -1);
    REQUIRE(!app->has_failed);
}

static void draw(struct viewer *viewer) {
    app_draw(viewer->app, &viewer->canvas, viewer->width, viewer->height);
}

static void open_viewer(struct viewer *viewer, struct span *bytes) {
    static const char *const inputs[][4] = {
        {FIXTURE("viewer/before.folded")},
        {FIXTURE("viewer/before.folded"), FIXTURE("viewer/after.folded")},
        {FIXTURE("shop.heap.pprof"), "--expect", FIXTURE("check/example.json")},
        {FIXTURE("deepflow/hex.tsv")},
        {FIXTURE("trace/uftrace.json")},
        {FIXTURE("calls/books.massif")},
        {FIXTURE("calls/books.pstats")},
        {FIXTURE("shop.cpu.pprof"), FIXTURE("shop.cpu.pprof"), "--series"},
    };
    const char *const *words = inputs[(unsigned char)bytes->data[0] % COUNT_OF(inputs)];
    struct error error;
    *bytes = span_from(*bytes, 1);
    *viewer = (struct viewer){.width = 120, .height = 24};
    setlocale(LC_CTYPE, "C.UTF-8");
    VECTOR_PUSH(viewer->words, string_copy("profview"));
    VECTOR_PUSH(viewer->words, string_copy("--no-symbolize"));
    for (; *words; words++)
        VECTOR_PUSH(viewer->words, string_copy(*words));
    struct viewing *viewing = &viewer->viewing;
    REQUIRE(arguments_parse(&viewer->arguments, (int)viewer->words.count, viewer->words.items,
                            &error) &&
            viewing_prepare(viewing, &viewer->arguments, &error));
    viewer->app = app_new(&viewing->options, &viewing->config, viewing->request, &viewing->feed);
    draw(viewer);
    settle(viewer);
}

static void close_viewer(struct viewer *viewer) {
    app_free(viewer->app);
    viewing_release(&viewer->viewing);
    arguments_release(&viewer->arguments);
    string_vector_release(&viewer->words);
    canvas_release(&viewer->canvas);
}

static void send_event(struct viewer *viewer, struct event event) {
    app_handle(viewer->app, &event);
    viewer->app->session.wishes.quit = false;
    settle(viewer);
    draw(viewer);
}

static int take_byte(struct span *bytes) {
    const int byte = bytes->length ? (unsigned char)bytes->data[0] : 0;
    *bytes = span_from(*bytes, 1);
    return byte;
}

void fuzz_keys(struct span bytes) {
    struct viewer viewer;
    if (!bytes.length)
        return;
    open_viewer(&viewer, &bytes);
    for (int i = 0; i < MOST_KEYS && bytes.length; i++) {
        const int byte = take_byte(&bytes);
        struct event event = {EVENT_KEY, (uint32_t)byte, 0, 0};
        if (byte >= 0xc0) {
            event.x = take_byte(&bytes) % WIDEST;
            event.y = take_byte(&bytes) % TALLEST;
            event.kind = EVENT_PRESS + (unsigned)byte % EVENT_PASTE;
            event.key = event.kind == EVENT_PASTE ? (uint32_t)event.x : 0;
        } else if (byte >= 0x80) {
            event.key = KEY_CODE_UP + (uint32_t)byte % SPECIAL_KEYS;
        }
        if (byte >= 0xf0) {
            viewer.width = 1 + event.x;
            viewer.height = 1 + event.y;
            draw(&viewer);
        } else {
            send_event(&viewer, event);
        }
    }
    close_viewer(&viewer);
}

void fuzz_prompt(struct span bytes) {
    struct viewer viewer;
    if (!bytes.length)
        return;
    open_viewer(&viewer, &bytes);
    for (bytes = span_head(bytes, MOST_TYPED); bytes.length;) {
        send_event(&viewer, (struct event){.key = ':'});
        /* Previews are overtaken, as they are by a fast typist. */
        for (struct span line = span_take_until(&bytes, '\n'); line.length;) {
            const uint32_t key = text_take_character(&line);
            if (key < KEY_CODE_UP)
                app_handle(viewer.app, &(struct event){.key = key});
        }
        draw(&viewer);
        send_event(&viewer, (struct event){.key = KEY_CODE_ENTER});
    }
    close_viewer(&viewer);
}
