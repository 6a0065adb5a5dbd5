#include "query/compare/change.h"

#include <math.h>

struct run_divisors run_divisors_of(enum scale scale, const struct filtered_run *filtered) {
    return (struct run_divisors){filtered->run->side, scale_divisor(scale, filtered),
                                 (double)filtered->whole};
}

/* Until the change is finished, its fields hold sums and sums of squares. */
void change_add_run(struct change *change, struct run_divisors divisors, int64_t raw) {
    const double value = divisors.scale > 0 ? (double)raw / divisors.scale : 0;
    const double share = divisors.whole > 0 ? (double)raw / divisors.whole : 0;
    change->raw[divisors.side] += raw;
    change->value[divisors.side] += value;
    change->share[divisors.side] += share;
    change->variance += value * value;
    change->share_variance += share * share;
}

void change_finish(struct change *change, enum scale scale, const double factors[SIDE_COUNT],
                   const size_t runs[SIDE_COUNT]) {
    const size_t freedom = runs[SIDE_BASE] + runs[SIDE_NEW] - SIDE_COUNT;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const double count = (double)runs[side];
        change->variance -= change->value[side] * change->value[side] / count;
        change->share_variance -= change->share[side] * change->share[side] / count;
        change->value[side] = scale_round(scale, (double)change->raw[side] * factors[side]);
        change->share[side] /= count;
    }
    change->variance = freedom ? fmax(change->variance, 0) / (double)freedom : 0;
    change->share_variance = freedom ? fmax(change->share_variance, 0) / (double)freedom : 0;
}
