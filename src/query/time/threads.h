/* The threads of a profile and their processes, as its labels tell them.
 *
 * A thread is known by its id within its process, or by its name if it has no id. Samples with
 * neither are one thread. Threads of inputs that were added together stay apart. */
#pragma once

#include "model/profile.h"

#define NO_THREAD UINT32_MAX

struct thread {
    /* Unique in the profile: "worker", or "worker 4711" where several are called so. */
    const char *name;
    const char *id;   /* empty if it has none */
    uint32_t process; /* an index of `processes` */
    /* The label that tells it from the others of its process; both are empty if there is none. */
    const char *label_key, *label_value;
};

struct process {
    const char *name; /* "nginx 4700"; empty if the profile says nothing of it */
};

/* Both lists are in order of first appearance. Some threads may have no samples. */
struct threads {
    VECTOR(struct thread) all;
    VECTOR(struct process) processes;
    uint32_t *of_labels; /* the thread, by label set */
    struct intern_table texts;
};

/* Takes a pass over the label sets, and none over the samples. */
struct threads threads_find(const struct profile *profile);
void threads_release(struct threads *threads);

/* NO_THREAD if none has the name, which may be NULL. */
uint32_t threads_named(const struct threads *threads, const char *name);

static inline uint32_t threads_of_sample(const struct threads *threads,
                                         const struct profile *profile, size_t sample) {
    return threads->of_labels[profile->samples.labels[sample]];
}
