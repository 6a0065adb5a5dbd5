/* What a recording lacks, or what the reader could not use. */
#pragma once

#include "formats/jfr/values.h"
#include "model/builder.h"

/* Start with {0}. */
struct jfr_losses {
    uint64_t lost_samples, lost_bytes; /* by the recorder's own account */
    uint64_t missing_stacks, undeclared_events, repeated_errors;
    struct intern_table unread; /* names of events with stacks that no measure takes */
};

/* Whether events of the type tell of losses. */
bool jfr_tells_of_loss(const struct jfr_type *type);
void jfr_losses_add(struct jfr_losses *losses, const struct jfr_values *values,
                    struct jfr_value event);
/* Notes them in the profile, and releases them. */
void jfr_losses_finish(struct jfr_losses *losses, int64_t cpu_time_samples,
                       struct builder *builder);
