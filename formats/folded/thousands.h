/* Notices weights such as 1.500 and 1 500, which read as something else if they mean 1500. */
#pragma once

#include "formats/common/folded_line.h"
#include "model/builder.h"

/* Start zeroed. */
struct thousands {
    bool is_settled; /* some weight shows that thousands are not marked */
    bool has_whole_number;
    bool has_numbered_name; /* a name ends in a number that cannot be part of the weight */
    struct short_text pointed, spaced; /* the first doubtful weight of each kind */
    uint64_t spaced_line;
};

/* For as long as it is not settled. Returns whether the line told anything new. */
bool thousands_weigh(struct thousands *thousands, const struct folded_line *line,
                     uint64_t line_number);
/* Leaves a warning if doubt remains. A space is in doubt only if `may_be_spaced`. */
void thousands_warn(const struct thousands *thousands, struct builder *builder, bool may_be_spaced);
