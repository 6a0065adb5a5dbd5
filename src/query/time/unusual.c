#include "query/time/unusual.h"

#include <math.h>

/* Of the first one's score, which a later stretch must reach. */
#define LEAST_SHARE 0.05

static double likelihood(double sum, size_t columns) {
    return sum > 0 ? sum * log(sum / (double)columns) : 0;
}

/* The columns that are in no stretch yet. */
struct rest {
    const struct column *columns;
    bool *is_taken;
    size_t count;
};

/* The score is how much likelier the columns are if each band has one rate in the stretch and
 * another outside it, were its samples a Poisson process. */
static double find_best(const struct rest *rest, struct column_range *best) {
    struct column all = {0};
    size_t left = 0;
    for (size_t i = 0; i < rest->count; i++) {
        left += !rest->is_taken[i];
        for (size_t band = 0; !rest->is_taken[i] && band < BAND_COUNT; band++)
            all.bands[band] += rest->columns[i].bands[band];
    }
    double if_even = 0;
    for (size_t band = 0; band < BAND_COUNT; band++)
        if_even += likelihood(all.bands[band], left);
    const double rounding = column_total(&all) * 1e-9;
    double best_score = rounding;
    for (size_t first = 0; first < rest->count; first++) {
        struct column inside = {0};
        for (size_t last = first;
             last < rest->count && !rest->is_taken[last] && last - first < left / 2; last++) {
            const size_t length = last - first + 1;
            double score = -if_even;
            for (size_t band = 0; band < BAND_COUNT; band++) {
                inside.bands[band] += rest->columns[last].bands[band];
                score += likelihood(inside.bands[band], length) +
                         likelihood(all.bands[band] - inside.bands[band], left - length);
            }
            if (score > best_score) {
                best_score = score;
                *best = (struct column_range){first, last};
            }
        }
    }
    return best_score > rounding ? best_score : 0;
}

struct unusual unusual_find(const struct column *columns, size_t count) {
    const struct rest rest = {columns, allocate_zeroed(count, sizeof(bool)), count};
    struct unusual found = {0};
    for (double least = 0; found.count < MOST_UNUSUAL; found.count++) {
        struct column_range *stretch = &found.stretches[found.count];
        const double score = find_best(&rest, stretch);
        if (score <= least)
            break;
        least = MAX(least, score * LEAST_SHARE);
        memset(rest.is_taken + stretch->first, true, stretch->last + 1 - stretch->first);
    }
    free(rest.is_taken);
    return found;
}
