/* Which band of a stacked column each sample is in. The runs of an analysis share their bands. */
#pragma once

#include "query/time/activity.h"

enum stack_by {
    STACK_BY_GROUP,    /* the query's */
    STACK_BY_FUNCTION, /* charged as in holders.h */
    STACK_BY_ORIGIN,   /* of the function that was running; band 1 is the first origin */
    STACK_BY_LABEL,
};

struct stack_choice {
    enum stack_by by;
    char *key; /* of the label; else NULL */
};

struct stacking {
    /* By band. A function has a row, and a group or a label's value a name; else they are NULL. */
    const struct row *rows[BAND_COUNT];
    char *names[BAND_COUNT];
    uint8_t *bands[SIDE_COUNT]; /* by run, then entry */
};

/* The largest get a band, and so do some that are small but stand tall for a moment. The stacks
 * that hold `marked_row` are in BAND_MARKED, unless it is INTERN_NONE. Both arrays are by run. */
struct stacking stacking_new(const struct activity *const *activities,
                             const struct timeline *const *timelines, struct stack_choice choice,
                             uint32_t marked_row);
void stacking_release(struct stacking *stacking);

/* Of a timeline that is divided into columns, what each holds. The caller frees them. */
struct column *stacking_sum_columns(const struct stacking *stacking,
                                    const struct timeline *timeline);
