/* Every flag of `go tool pprof`, and what stands for it here. */
#pragma once

#include "base/span.h"

enum word_role {
    WORD_REPORT,  /* chooses the subcommand */
    WORD_OPTION,  /* is one of our options */
    WORD_SPECIAL, /* needs more than another name */
    WORD_HELD,    /* asks for what profview does anyway */
    WORD_REFUSED,
};

struct pprof_word {
    const char *name;
    bool takes_value;
    enum word_role role;
    /* The subcommand, or the option, with any further words after spaces; or the advice. */
    const char *meaning;
};

/* In the order in which pprof applies them. Ends with a NULL name. */
extern const struct pprof_word pprof_words[];
enum { MOST_PPROF_WORDS = 96 };

/* NULL if there is none. */
const struct pprof_word *pprof_word_find(struct span name);
