/* Loads in the background, and goes on loading inputs that keep coming: a pipe that stays
 * open, a growing file or folder, a polled URL. It hands over finished run sets, which never
 * change. */
#pragma once

#include "workspace/workspace.h"

struct feed_options {
    bool follow;
    int64_t every_ns; /* 0 not to poll */
    size_t history;   /* how many polls to keep */
};

/* What has happened since the last look. */
struct feed_news {
    struct run_set run_set; /* no runs if there is nothing new; the taker releases it */
    bool has_ended;
    bool has_failed; /* for good if it has ended; else it will try again */
    struct error failure;
};

bool feed_check(const struct workspace_request *request, const struct feed_options *options,
                struct error *error);

/* Borrows the request. Writes to `wake_fd`, an eventfd, whenever there is news. */
struct feed *feed_start(const struct workspace_request *request, const struct feed_options *options,
                        int wake_fd);
struct feed_news feed_take(struct feed *feed);
const struct load_monitor *feed_monitor(const struct feed *feed);
/* Whether its progress changes without waking anyone. It wakes when that becomes so. */
bool feed_is_working(const struct feed *feed);
/* Cancels it and waits for it. */
void feed_free(struct feed *feed);
