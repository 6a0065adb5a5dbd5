/* What the source pane shows of a function: its code by line, then its callees and its callers.
 * It borrows only from source files, so it can stay on screen until the next answer's is ready. */
#pragma once

#include "query/results/callers.h"
#include "query/source/listing.h"
#include "ui/state/view.h"

struct excerpt_line {
    enum { EXCERPT_CODE, EXCERPT_HEADING, EXCERPT_FUNCTION } kind;
    struct listing_line code; /* without its callees */
    struct short_text cost;   /* in a comparison, the change */
    enum role role;           /* of the cost */
    double heat;              /* from 0 to 1 */
    char *text;               /* a heading, a function, or the main callee of code; may be NULL */
    char *target;             /* the name of the row that it leads to; may be NULL */
};

struct excerpt {
    char *title, *place;
    char *remark;                   /* why there is no code, or how it does not fit; may be NULL */
    const struct source_file *file; /* NULL if none was found */
    VECTOR(struct excerpt_line) lines;
    size_t code_count, hottest;
    int indent;
};

/* `callers` may be NULL. */
struct excerpt excerpt_new(const struct session *session, const struct listing *listing,
                           const struct callers *callers);
void excerpt_release(struct excerpt *excerpt);
