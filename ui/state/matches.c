#include "ui/state/matches.h"

struct matches *matches_new(const struct answer *answer, const char *pattern, struct error *error) {
    struct regex *regex = row_search_compile(pattern, error);
    const struct row_search *rows = regex ? row_search_new(answer->analysis, regex, error) : NULL;
    if (!rows) {
        regex_free(regex);
        return NULL;
    }
    struct matches *matches = allocate(1, sizeof *matches);
    *matches = (struct matches){string_copy(pattern), regex, rows, {rows, .tree = answer->tree}};
    return matches;
}

void matches_free(struct matches *matches) {
    if (!matches)
        return;
    matching_calls_release(&matches->calls);
    row_search_free(matches->rows);
    regex_free(matches->regex);
    free(matches->pattern);
    free(matches);
}

static void free_discarded(void *matches) {
    matches_free(matches);
}

void matches_discard(struct matches *matches, struct discards *discards) {
    discards_add(discards, free_discarded, matches);
}
