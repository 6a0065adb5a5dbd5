#include "query/source/culprit_lines.h"

#include "query/source/extent.h"

#include <math.h>

/* Of the first line's change: what another needs, and what it needs if it is within noise. */
#define LEAST_PART 0.1
#define LEAST_NOISY_PART 0.33

struct candidate {
    const struct listing_part *part;
    const struct listing_line *line;
    struct change change;
    double amount; /* in the culprit's direction */
    uint32_t callee;
};

struct subject {
    const struct comparison *comparison;
    const culprit_vector *culprits;
    uint32_t row;
    double direction;
};

/* What another culprit is charged is told there, and a recursive call's cost is on other lines. */
static bool is_told_elsewhere(const struct subject *subject, uint32_t callee) {
    for (size_t i = 0; i < subject->culprits->count; i++)
        if (subject->culprits->items[i].row == callee)
            return true;
    return callee == subject->row;
}

static double amount_of(const struct subject *subject, const int64_t raw[SIDE_COUNT]) {
    const double *factors = subject->comparison->factors;
    return subject->direction * ((double)raw[SIDE_NEW] * factors[SIDE_NEW] -
                                 (double)raw[SIDE_BASE] * factors[SIDE_BASE]);
}

static struct candidate weigh(const struct subject *subject, const struct listing_part *part,
                              const struct listing_line *line) {
    struct candidate candidate = {part, .line = line};
    int64_t raw[SIDE_COUNT] = {line->self[SIDE_BASE], line->self[SIDE_NEW]};
    double most = 0;
    for (size_t i = 0; i < line->callees.count; i++) {
        const struct line_callee *callee = &line->callees.items[i];
        if (is_told_elsewhere(subject, callee->row))
            continue;
        /* Under recursion a stack may pass through several of a line's calls. */
        for (size_t side = 0; side < SIDE_COUNT; side++)
            if (__builtin_add_overflow(raw[side], callee->total[side], &raw[side]) ||
                magnitude(raw[side]) > magnitude(line->total[side]))
                raw[side] = line->total[side];
        if (amount_of(subject, callee->total) > most) {
            most = amount_of(subject, callee->total);
            candidate.callee = callee->row;
        }
    }
    candidate.change = comparison_change(subject->comparison, subject->row, raw);
    candidate.amount = amount_of(subject, raw);
    if (most <= amount_of(subject, line->self))
        candidate.callee = ROW_ALL;
    return candidate;
}

/* V8 records no line for a call. The one line of the function that names the callee stands in. */
static bool place_call(const struct subject *subject, struct candidate *candidate) {
    const struct listing_part *part = candidate->part;
    if (!candidate->callee || !part->is_text_true || !part->start_line)
        return false;
    const struct rows *rows = &subject->comparison->analysis->rows;
    const struct span word = source_word_of(rows_get(rows, candidate->callee)->function);
    const struct listing_line *found = NULL;
    for (size_t i = 0; i < part->lines.count; i++) {
        const struct listing_line *line = &part->lines.items[i];
        if (!line->number || !line->text.data || !source_has_call(line->text, word))
            continue;
        if (found)
            return false;
        found = line;
    }
    if (!found)
        return false;
    int64_t raw[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        raw[side] = listing_call_total(candidate->line, candidate->callee, side);
    *candidate =
        (struct candidate){part, found, comparison_change(subject->comparison, subject->row, raw),
                           amount_of(subject, raw), candidate->callee};
    return true;
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    const int order = COMPARE(b->amount, a->amount);
    return order ? order : COMPARE(a->line->number, b->line->number);
}

/* Against a side that has no lines, every line would look changed. */
static bool has_lines_on_both_sides(const struct listing *listing) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        bool has_line = !listing->total[side];
        for (size_t i = 0; i < listing->parts.count; i++) {
            const struct listing_part *part = &listing->parts.items[i];
            has_line |= part->file && part->has_side[side] && part->start_line;
            for (size_t at = 0; part->file && at < part->lines.count; at++)
                has_line |=
                    part->lines.items[at].numbers[side] && part->lines.items[at].total[side];
        }
        if (!has_line)
            return false;
    }
    return true;
}

static void keep_line(struct culprit_lines *lines, const struct candidate *candidate) {
    const struct listing_part *part = candidate->part;
    const struct listing_line *line = candidate->line;
    for (size_t i = 0; i < lines->count; i++)
        if (memcmp(lines->items[i].numbers, line->numbers, sizeof line->numbers) == 0 &&
            span_is(part->recorded_path, lines->items[i].file))
            return;
    struct buffer text = {0};
    /* The base's text says nothing of a line that the new side is known to have otherwise. */
    const bool has_text =
        line->text.data && part->is_text_true && (part->shown == SIDE_NEW || !part->misfit);
    if (has_text)
        listing_add_text(&(struct listing_line){.text = span_trim(line->text)}, &text);
    if (!lines->misfit && part->misfit)
        lines->misfit = string_copy(part->misfit);
    lines->is_guessed |= part->is_guessed;
    if (!lines->count)
        lines->is_newer = has_text && part->is_newer;
    lines->items[lines->count++] =
        (struct changed_line){span_copy(part->recorded_path),
                              string_copy(part->file->short_path),
                              has_text ? string_copy(buffer_text(&text)) : NULL,
                              {line->numbers[SIDE_BASE], line->numbers[SIDE_NEW]},
                              line->edit,
                              candidate->change,
                              candidate->callee};
    buffer_release(&text);
}

static void choose(const struct subject *subject, const struct listing *listing,
                   struct culprit_lines *lines) {
    VECTOR(struct candidate) candidates = {0};
    for (size_t i = 0; i < listing->parts.count; i++) {
        const struct listing_part *part = &listing->parts.items[i];
        for (size_t at = 0; part->file && at < part->lines.count; at++) {
            const struct listing_line *line = &part->lines.items[at];
            if (larger_side(line->total))
                VECTOR_PUSH(candidates, weigh(subject, part, line));
        }
    }
    VECTOR_SORT(candidates, compare_candidates);
    const double most = candidates.count ? candidates.items[0].amount : 0;
    for (size_t i = 0; i < candidates.count && lines->count < MOST_CULPRIT_LINES; i++) {
        struct candidate *candidate = &candidates.items[i];
        if (!listing_shown_number(candidate->line) && !place_call(subject, candidate))
            continue;
        const double least = change_stands_out(&candidate->change) ? LEAST_PART : LEAST_NOISY_PART;
        if (candidate->amount > 0 && candidate->amount >= least * most)
            keep_line(lines, candidate);
    }
    VECTOR_RELEASE(candidates);
}

static size_t index_of(const id_vector *rows, uint32_t row) {
    size_t index = 0;
    while (index < rows->count && rows->items[index] != row)
        index++;
    return index;
}

/* The collector shows the lines of whoever allocates, unless that is a culprit too. */
static uint32_t row_with_lines(const culprit_vector *culprits, const struct culprit *culprit) {
    for (size_t i = 0; culprit->is_collector && i < culprits->count; i++)
        if (culprits->items[i].row == culprit->allocator_row)
            return ROW_ALL;
    return culprit->is_collector ? culprit->allocator_row : culprit->row;
}

culprit_lines_vector culprit_lines_find(const struct comparison *comparison,
                                        const culprit_vector *culprits,
                                        struct source_finder finder) {
    const struct analysis *analysis = comparison->analysis;
    culprit_lines_vector all = {0};
    id_vector rows = {0};
    for (size_t i = 0; i < culprits->count; i++) {
        const uint32_t row = row_with_lines(culprits, &culprits->items[i]);
        VECTOR_PUSH(all, (struct culprit_lines){.row = row});
        if (row && rows_get(&analysis->rows, row)->file.length &&
            index_of(&rows, row) == rows.count)
            VECTOR_PUSH(rows, row);
    }
    if (!rows.count)
        return all;
    struct listing *listings = allocate(rows.count, sizeof *listings);
    listings_fill(analysis, comparison->group, rows.items, rows.count, finder, comparison->factors,
                  listings);
    for (size_t i = 0; i < all.count; i++) {
        const size_t index = index_of(&rows, all.items[i].row);
        const struct subject subject = {comparison, culprits, all.items[i].row,
                                        copysign(1, change_amount(&culprits->items[i].change))};
        if (index < rows.count && has_lines_on_both_sides(&listings[index]))
            choose(&subject, &listings[index], &all.items[i]);
    }
    for (size_t i = 0; i < rows.count; i++)
        listing_release(&listings[i]);
    free(listings);
    VECTOR_RELEASE(rows);
    return all;
}

void culprit_lines_release(culprit_lines_vector *all) {
    for (size_t i = 0; i < all->count; i++) {
        struct culprit_lines *lines = &all->items[i];
        for (size_t j = 0; j < lines->count; j++) {
            free(lines->items[j].file);
            free(lines->items[j].short_path);
            free(lines->items[j].text);
        }
        free(lines->misfit);
    }
    VECTOR_RELEASE(*all);
}
