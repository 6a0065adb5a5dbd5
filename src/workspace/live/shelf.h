/* The inputs that the viewer has at hand: what it was started on, the other profiles of a service,
 * and whatever was opened since. Each loads in the background, and stays loaded. */
#pragma once

#include "workspace/live/feed.h"

struct shelf_item {
    char *name;
    bool is_listed;
    bool is_of_service;
    bool is_as_started; /* it is the command line's own request */

    struct workspace_request request; /* owns only its inputs, unless it is as started */
    struct feed_options feed_options;
    struct feed *feed; /* NULL until it is first wanted, and after a failure that left nothing */
    bool is_live;      /* more may come */
    char *trouble;     /* why what it has may be stale, or why it has nothing */

    struct run_set base;         /* if it has runs, what is loaded is compared with them */
    struct shelf_item *original; /* which this fetches again, and so brings up to date */
    struct run_set loaded;
    bool has_news; /* for the taker to clear */
};

struct shelf {
    const struct workspace_request *request;
    int wake_fd;
    VECTOR(struct shelf_item *) items;
    struct offers *offers;
    bool has_offers;
};

/* Borrows the request, and starts on it. Returns the item to show first. */
struct shelf_item *shelf_start(struct shelf *shelf, const struct workspace_request *request,
                               const struct feed_options *feed_options, int wake_fd);
void shelf_release(struct shelf *shelf);

/* Takes in what has been loaded, for all but `held`, which may be NULL. */
void shelf_update(struct shelf *shelf, const struct shelf_item *held);
/* Starts loading it, unless that has been done. */
void shelf_load(const struct shelf *shelf, struct shelf_item *item);
/* What to show first in place of one that has failed; NULL if there is nothing. */
struct shelf_item *shelf_fallback(const struct shelf *shelf, const struct shelf_item *failed);

/* These add an item and start loading it. `base` may be NULL. */
struct shelf_item *shelf_open(struct shelf *shelf, const char *input,
                              const struct shelf_item *base);
/* Loads an item's input again, to compare it with the time before. NULL if that cannot be. */
struct shelf_item *shelf_fetch_again(struct shelf *shelf, struct shelf_item *item,
                                     struct error *error);

static inline bool shelf_item_has_failed(const struct shelf_item *item) {
    return !item->is_live && !item->loaded.runs.count && item->trouble;
}

/* Appends the inputs of a command line that opens the same, each after a space. */
void shelf_item_add_inputs(const struct shelf_item *item, struct buffer *out);
