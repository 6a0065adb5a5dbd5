/* Which frames a pattern matches. It is tried once for each distinct text, never for a sample. */
#pragma once

#include "names/identity/functions.h"

/* The frames of one run. */
struct named_frames {
    const struct functions *functions;
    size_t run;
    bool is_by_package; /* a frame is shown as its package, which is then one of its names */
};

static inline const struct profile *named_frames_profile(struct named_frames frames) {
    return frames.functions->runs.items[frames.run].indexed->profile;
}

enum match_scope {
    MATCH_WHOLE_FRAME, /* its names, its file and its binary */
    MATCH_NAME,        /* its names, with and without arguments */
    MATCH_BARE_NAME,   /* all of its recorded name but the arguments, as pprof's drop_frames */
};

/* By frame, for the caller to free; NULL on failure. */
bool *frames_match(struct named_frames frames, const char *pattern, enum match_scope scope,
                   struct error *error);
/* The same by function: whether any of its frames matches as a whole. */
bool *functions_match(const struct functions *functions, const char *pattern, struct error *error);
