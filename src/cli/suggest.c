#include "cli/suggest.h"

#include "base/memory.h"

enum { LONGEST_WORD = 32, LEAST_ABBREVIATION = 3, LETTERS_PER_SLIP = 3 };

static bool is_alike(char a, char b) {
    return a == b || ((a == '-' || a == '_') && (b == '-' || b == '_'));
}

/* Letters added, dropped, changed, or swapped with a neighbour. */
static size_t count_slips(struct span a, struct span b) {
    size_t slips[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.length; i++)
        for (size_t j = 0; j <= b.length; j++) {
            slips[i][j] = MAX(i, j);
            if (!i || !j)
                continue;
            const size_t changed = slips[i - 1][j - 1] + !is_alike(a.data[i - 1], b.data[j - 1]);
            slips[i][j] = MIN(changed, MIN(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                slips[i][j] = MIN(slips[i][j], slips[i - 2][j - 2] + 1);
        }
    return slips[a.length][b.length];
}

void suggestion_consider(struct suggestion *suggestion, const char *prefix, const char *word) {
    const struct span typed = span_head(suggestion->typed, LONGEST_WORD);
    const struct span known = span_head(span_of(word), LONGEST_WORD);
    const size_t most = MAX(typed.length / LETTERS_PER_SLIP, 1);
    const bool is_abbreviated =
        typed.length >= LEAST_ABBREVIATION && span_equals(typed, span_head(known, typed.length));
    const size_t distance = MIN(count_slips(typed, known), is_abbreviated ? most : SIZE_MAX);
    if (distance <= most && (!suggestion->word || distance < suggestion->distance))
        *suggestion = (struct suggestion){suggestion->typed, prefix, word, distance};
}
