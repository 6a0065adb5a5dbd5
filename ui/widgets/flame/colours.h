/* What the colours of a flame graph mean, and the legend that says so. */
#pragma once

#include "ui/state/view.h"

struct package_share {
    uint64_t family;
    char *name;
    int64_t size; /* of its functions' self cost */
};
/* The largest first, and no more than a palette can tell apart. */
typedef VECTOR(struct package_share) package_shares;

/* Takes a pass over the rows. */
package_shares package_shares_find(const struct answer *answer);
void package_shares_release(package_shares *packages);

/* The packages are needed only to colour by them. */
struct style flame_row_style(const struct session *session, const package_shares *packages,
                             uint32_t id);
/* The same, or in a comparison by its change. */
struct style flame_call_style(const struct session *session, const package_shares *packages,
                              const struct call *call);
/* The colour of a bar as a foreground, for glyphs that fill part of a cell. */
struct style flame_ink(struct style bar);
void flame_draw_legend(const struct session *session, const package_shares *packages,
                       struct area row);
