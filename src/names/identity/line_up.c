#include "names/identity/line_up.h"

#include "base/vector.h"

#include <stdbool.h>

/* Choosing among pairs takes quadratic time. */
enum { MOST_PAIRS = 4096, MOST_PAIRS_TRIED = 1 << 22 };
/* A pair that breaks a run of equal moves loses more than it gains. */
enum { SCORE_OF_PAIR = 1, SCORE_OF_SAME_MOVE = 3 };

struct pair {
    size_t before, after;
    int64_t move;
    bool keeps_mark;
    size_t score, previous; /* of the best chain of pairs that ends here */
};
typedef VECTOR(struct pair) pair_vector;

static void pair_unmoved(const struct spot *before, size_t before_count, const struct spot *after,
                         size_t after_count, size_t *partners) {
    for (size_t i = 0, j = 0; i < before_count && j < after_count;) {
        const int order = before[i].at != after[j].at ? COMPARE(before[i].at, after[j].at)
                                                      : COMPARE(before[i].mark, after[j].mark);
        if (!order)
            partners[j] = i;
        i += order <= 0;
        j += order >= 0;
    }
}

static bool list_pairs(const struct spot *before, size_t before_count, const struct spot *after,
                       size_t after_count, pair_vector *pairs) {
    if (before_count * after_count > MOST_PAIRS_TRIED)
        return false;
    for (size_t i = 0; i < before_count && pairs->count <= MOST_PAIRS; i++)
        for (size_t j = 0; j < after_count; j++)
            if (before[i].at == after[j].at || before[i].mark == after[j].mark)
                VECTOR_PUSH(*pairs, (struct pair){i, j, (int64_t)after[j].at - before[i].at,
                                                  before[i].mark == after[j].mark, 0, NO_PARTNER});
    return pairs->count <= MOST_PAIRS;
}

static size_t score_after(const struct pair *pair, int64_t earlier_move) {
    return pair->keeps_mark && pair->move == earlier_move ? SCORE_OF_SAME_MOVE : SCORE_OF_PAIR;
}

/* Returns the pair that ends the best chain. */
static size_t chain_pairs(struct pair *pairs, size_t count) {
    size_t best = NO_PARTNER;
    for (size_t i = 0; i < count; i++) {
        struct pair *pair = &pairs[i];
        pair->score = score_after(pair, 0);
        for (size_t j = 0; pairs[j].before < pair->before; j++) {
            const size_t score = pairs[j].score + score_after(pair, pairs[j].move);
            if (pairs[j].after < pair->after && score > pair->score) {
                pair->score = score;
                pair->previous = j;
            }
        }
        if (best == NO_PARTNER || pair->score > pairs[best].score ||
            (pair->score == pairs[best].score && llabs(pair->move) < llabs(pairs[best].move)))
            best = i;
    }
    return best;
}

static bool all_are_paired(const size_t *partners, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (partners[i] == NO_PARTNER)
            return false;
    return true;
}

void spots_line_up(const struct spot *before, size_t before_count, const struct spot *after,
                   size_t after_count, size_t *partners) {
    for (size_t i = 0; i < after_count; i++)
        partners[i] = NO_PARTNER;
    pair_unmoved(before, before_count, after, after_count, partners);
    pair_vector pairs = {0};
    if (!all_are_paired(partners, after_count) &&
        list_pairs(before, before_count, after, after_count, &pairs)) {
        for (size_t i = 0; i < after_count; i++)
            partners[i] = NO_PARTNER;
        for (size_t i = chain_pairs(pairs.items, pairs.count); i != NO_PARTNER;
             i = pairs.items[i].previous)
            partners[pairs.items[i].after] = pairs.items[i].before;
    }
    VECTOR_RELEASE(pairs);
}
