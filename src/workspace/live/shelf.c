#include "workspace/live/shelf.h"

#include "base/text.h"
#include "workspace/http/offers.h"

/* Until a service has said which it has. */
static const char *const usual_profiles[] = {CPU_PROFILE, "heap",  "allocs",
                                             "goroutine", "mutex", "block"};
/* The first that can be fetched is shown while the CPU's is recorded. */
static const char *const first_profiles[] = {"heap", "goroutine", CPU_PROFILE};

/* Takes both texts over. */
static struct shelf_item *add_item(struct shelf *shelf, char *name, char *input,
                                   struct load_options options) {
    struct shelf_item *item = allocate(1, sizeof *item);
    *item = (struct shelf_item){.is_listed = true,
                                .request = {.is_interactive = true, .load = options}};
    item->name = name;
    if (input)
        VECTOR_PUSH(item->request.inputs, input);
    VECTOR_PUSH(shelf->items, item);
    return item;
}

static struct shelf_item *find_profile(const struct shelf *shelf, const char *profile) {
    for (size_t i = 0; i < shelf->items.count; i++)
        if (shelf->items.items[i]->is_of_service &&
            strcmp(shelf->items.items[i]->name, profile) == 0)
            return shelf->items.items[i];
    return NULL;
}

/* A length of recording is for the profile that was asked for, and for the CPU's. */
static struct shelf_item *add_profile(struct shelf *shelf, const char *profile) {
    const struct workspace_request *request = shelf->request;
    const struct service_choice *choice = &request->service;
    struct shelf_item *item = find_profile(shelf, profile);
    if (item)
        return item;
    const bool is_recorded =
        strcmp(profile, CPU_PROFILE) == 0 ||
        (choice->profile && strcmp(profile, service_profile_name(choice->profile)) == 0);
    item = add_item(
        shelf, string_copy(profile),
        service_profile_url(request->service_url, profile, is_recorded ? choice->seconds : NULL),
        request->load);
    item->is_of_service = true;
    return item;
}

void shelf_load(const struct shelf *shelf, struct shelf_item *item) {
    if (item->feed || item->loaded.runs.count)
        return;
    string_replace(&item->trouble, NULL);
    item->is_live = true;
    item->feed = feed_start(&item->request, &item->feed_options, shelf->wake_fd);
}

static struct shelf_item *start_service(struct shelf *shelf) {
    const struct workspace_request *request = shelf->request;
    for (size_t i = 0; i < COUNT_OF(usual_profiles); i++)
        add_profile(shelf, usual_profiles[i]);
    shelf->offers = offers_start(request->service_url, &request->load, shelf->wake_fd);
    if (request->service.profile)
        return add_profile(shelf, service_profile_name(request->service.profile));
    shelf_load(shelf, find_profile(shelf, CPU_PROFILE));
    return find_profile(shelf, first_profiles[0]);
}

static char *short_name(const char *input) {
    char *whole = load_input_name(input);
    struct span path = span_of(whole);
    path.length -= path.length > 1 && span_ends_with(path, "/");
    char *name = span_copy(span_basename(path));
    free(whole);
    return name;
}

struct shelf_item *shelf_start(struct shelf *shelf, const struct workspace_request *request,
                               const struct feed_options *feed_options, int wake_fd) {
    *shelf = (struct shelf){request, .wake_fd = wake_fd};
    struct shelf_item *first = NULL;
    const char *input = workspace_sole_input(request);
    if (request->service_url && !feed_options->every_ns) {
        first = start_service(shelf);
    } else {
        first = add_item(shelf, input ? short_name(input) : string_copy("as started"), NULL,
                         request->load);
        first->request = *request;
        first->feed_options = *feed_options;
        first->is_as_started = true;
    }
    shelf_load(shelf, first);
    return first;
}

void shelf_release(struct shelf *shelf) {
    offers_free(shelf->offers);
    for (size_t i = 0; i < shelf->items.count; i++) {
        struct shelf_item *item = shelf->items.items[i];
        feed_free(item->feed);
        if (!item->is_as_started)
            string_vector_release(&item->request.inputs);
        run_set_release(&item->base);
        run_set_release(&item->loaded);
        free(item->name);
        free(item->trouble);
        free(item);
    }
    VECTOR_RELEASE(shelf->items);
}

static void set_loaded(struct shelf_item *item, struct run_set run_set) {
    run_set_release(&item->loaded);
    item->loaded = run_set;
    item->has_news = true;
}

/* Takes the run set over. */
static void take_runs(struct shelf_item *item, struct run_set fresh) {
    if (!item->base.runs.count) {
        set_loaded(item, fresh);
        return;
    }
    struct run_set both = run_set_copy(&item->base);
    for (size_t i = 0; i < fresh.runs.count; i++)
        run_set_add_copy(&both, &fresh.runs.items[i], SIDE_NEW);
    set_loaded(item, both);
    if (item->original)
        set_loaded(item->original, fresh);
    else
        run_set_release(&fresh);
}

static void take_news(struct shelf_item *item) {
    const struct feed_news news = feed_take(item->feed);
    if (news.run_set.runs.count)
        take_runs(item, news.run_set);
    item->is_live = !news.has_ended;
    const char *what = !news.has_ended           ? "will try again: "
                       : item->loaded.runs.count ? "reading stopped: "
                                                 : "";
    free(item->trouble);
    item->trouble = news.has_failed ? string_format("%s%s", what, news.failure.text) : NULL;
    if (!shelf_item_has_failed(item))
        return;
    feed_free(item->feed);
    item->feed = NULL;
    item->is_listed &= item->is_of_service;
}

static void take_offers(struct shelf *shelf, const string_vector *names) {
    shelf->has_offers = true;
    for (size_t i = 0; i < shelf->items.count; i++) {
        struct shelf_item *item = shelf->items.items[i];
        item->is_listed &= !item->is_of_service || item->feed;
    }
    for (size_t i = 0; i < names->count; i++)
        add_profile(shelf, names->items[i])->is_listed = true;
}

void shelf_update(struct shelf *shelf, const struct shelf_item *held) {
    if (!shelf->has_offers && offers_names(shelf->offers))
        take_offers(shelf, offers_names(shelf->offers));
    for (size_t i = 0; i < shelf->items.count; i++)
        if (shelf->items.items[i]->is_live && shelf->items.items[i] != held)
            take_news(shelf->items.items[i]);
}

struct shelf_item *shelf_fallback(const struct shelf *shelf, const struct shelf_item *failed) {
    for (size_t i = 0; !shelf->request->service.profile && i + 1 < COUNT_OF(first_profiles); i++)
        if (find_profile(shelf, first_profiles[i]) == failed)
            return find_profile(shelf, first_profiles[i + 1]);
    return NULL;
}

/* "https://host:443/" of a URL that has a path; else empty. */
static struct span origin_of(const char *input) {
    const char *scheme_end = strstr(input, "://");
    const char *path = scheme_end ? strchr(scheme_end + strlen("://"), '/') : NULL;
    return (struct span){input, path ? (size_t)(path + 1 - input) : 0};
}

/* Headers may hold secrets, so they go only to the servers that the command line named. What says
 * how to read its inputs says nothing of others. */
static struct load_options options_for(const struct shelf *shelf, const char *input) {
    const struct load_options *given = &shelf->request->load;
    const string_vector *named = &shelf->request->inputs;
    struct load_options options = {
        .read = {.strict = given->read.strict, .symbol_folders = given->read.symbol_folders},
        .no_symbolize = given->no_symbolize,
        .shows_code = true,
        .ca_file = given->ca_file,
        .timeout = given->timeout};
    for (size_t i = 0; i < named->count; i++)
        if (origin_of(input).length && span_equals(origin_of(input), origin_of(named->items[i])))
            options.headers = given->headers;
    return options;
}

/* Of a comparison, the new side. */
static struct run_set as_base(const struct run_set *loaded) {
    struct run_set base = {0};
    for (size_t i = 0; i < loaded->runs.count; i++)
        if (loaded->runs.items[i].side == VECTOR_LAST(loaded->runs).side)
            run_set_add_copy(&base, &loaded->runs.items[i], SIDE_BASE);
    return base;
}

struct shelf_item *shelf_open(struct shelf *shelf, const char *input,
                              const struct shelf_item *base) {
    char *resolved =
        service_resolve(input, &(struct service_choice){0}, &(struct service_choice){0});
    char *name = short_name(resolved);
    struct shelf_item *item = add_item(shelf, string_format("%s%s", base ? "→ " : "", name),
                                       resolved, options_for(shelf, resolved));
    free(name);
    if (base)
        item->base = as_base(&base->loaded);
    item->request.prefers_comparison = !base;
    shelf_load(shelf, item);
    return item;
}

static struct shelf_item *find_change(const struct shelf *shelf,
                                      const struct shelf_item *original) {
    for (size_t i = 0; i < shelf->items.count; i++)
        if (shelf->items.items[i]->original == original)
            return shelf->items.items[i];
    return NULL;
}

struct shelf_item *shelf_fetch_again(struct shelf *shelf, struct shelf_item *item,
                                     struct error *error) {
    item = item->original ? item->original : item;
    const char *input = workspace_sole_input(&item->request);
    if (!input || strcmp(input, "-") == 0 || item->is_live ||
        run_set_is_comparison(&item->loaded)) {
        error_format(error, item->is_live ? "this is still being read"
                                          : "only a single file or URL can be fetched again");
        return NULL;
    }
    struct shelf_item *change = find_change(shelf, item);
    if (!change)
        change = add_item(shelf, string_format("%s change", item->name), string_copy(input),
                          item->request.load);
    if (change->is_live)
        return change;
    feed_free(change->feed);
    run_set_release(&change->base);
    run_set_release(&change->loaded);
    change->feed = NULL;
    change->is_listed = true;
    change->original = item;
    change->request.combination = item->request.combination;
    change->base = as_base(&item->loaded);
    shelf_load(shelf, change);
    return change;
}

void shelf_item_add_inputs(const struct shelf_item *item, struct buffer *out) {
    for (size_t i = 0; !item->original && i < item->base.runs.count; i++) {
        const struct profile *profile = item->base.runs.items[i].indexed->profile;
        buffer_add_text(out, " --base=");
        text_add_shell_word(out, profile_string(profile, profile->meta.name));
    }
    char *name = load_input_name(item->request.inputs.items[0]);
    buffer_add_text(out, item->base.runs.count && !item->original              ? " --new="
                         : strstr(name, "://") || *name == '/' || *name == '.' ? " "
                                                                               : " ./");
    text_add_shell_word(out, span_of(name));
    free(name);
}
