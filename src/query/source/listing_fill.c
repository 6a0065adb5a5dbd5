#include "query/source/listing_fill.h"

#include "query/source/extent.h"
#include "query/source/fit.h"
#include "query/source/line_costs.h"
#include "query/source/sides.h"

static void find_text(const struct analysis *analysis, struct listing_part *part,
                      struct source_finder finder) {
    if (part->recorded_path.length)
        part->file =
            finder.find(finder.context,
                        (struct source_request){part->recorded_path, part->shown, part->is_own});
    if (!listing_has_text(part))
        return;
    char *fault = fit_find_fault(analysis, part);
    part->is_text_true = !fault;
    part->is_newer = fit_is_newer(analysis, part);
    if (fault)
        part->misfit = string_format("%s has changed since the %sprofile was taken: %s",
                                     part->file->short_path,
                                     !analysis->is_comparison   ? ""
                                     : part->shown == SIDE_BASE ? "base "
                                                                : "new ",
                                     fault);
    else if (!part->caution && fit_has_inlined_script(part))
        part->caution = string_copy("lines past the function's end are of code inlined from "
                                    "this or another file, unless the file has changed");
    free(fault);
}

static bool is_only_of(const struct listing_part *part, enum side side) {
    return part->lines.count && part->has_side[side] && !part->has_side[other_side(side)];
}

/* How sure it is that two parts are one piece of code, from the surest. */
enum kinship { SAME_START, SAME_FUNCTION, SAME_FILE_NAME, MOVED_TO_ANOTHER_FILE, KINSHIP_COUNT };

static bool are_kin(const struct listing_part *a, const struct listing_part *b,
                    enum kinship kinship) {
    if (kinship == MOVED_TO_ANOTHER_FILE)
        return a->file && b->file &&
               ((a->start_line && b->start_line) || (a->is_text_true && b->is_text_true));
    return span_equals(span_basename(a->recorded_path), span_basename(b->recorded_path)) &&
           (kinship == SAME_FILE_NAME ||
            (a->function == b->function &&
             (kinship == SAME_FUNCTION || a->start_line == b->start_line)));
}

/* NULL unless there is exactly one. */
static struct listing_part *find_kin(const struct listing *listing, const struct listing_part *part,
                                     enum kinship kinship) {
    struct listing_part *found = NULL;
    for (size_t i = 0; i < listing->parts.count; i++) {
        struct listing_part *other = &listing->parts.items[i];
        if (!is_only_of(other, other_side(part->shown)) || !are_kin(part, other, kinship))
            continue;
        if (found && kinship != SAME_START)
            return NULL;
        if (!found || span_equals(part->recorded_path, other->recorded_path))
            found = other;
    }
    return found;
}

static void join_sides(const struct analysis *analysis, const double factors[SIDE_COUNT],
                       struct listing *listing) {
    /* Among overloads, another start line or file is more likely another function. */
    const enum kinship end = listing->parts.count == SIDE_COUNT ? KINSHIP_COUNT : SAME_FILE_NAME;
    for (enum kinship kinship = SAME_START; kinship < end; kinship++)
        for (size_t i = 0; i < listing->parts.count; i++) {
            struct listing_part *base = &listing->parts.items[i];
            struct listing_part *new =
                is_only_of(base, SIDE_BASE) ? find_kin(listing, base, kinship) : NULL;
            if (new && (kinship == SAME_START || find_kin(listing, new, kinship) == base))
                sides_join(analysis, factors, (struct listing_part *[]){base, new});
        }
}

static int compare_parts(const void *left, const void *right) {
    const struct listing_part *a = left;
    const struct listing_part *b = right;
    int order = COMPARE(b->peak, a->peak);
    order = order ? order : span_compare(a->recorded_path, b->recorded_path);
    return order ? order : COMPARE(a->start_line, b->start_line);
}

static void complete(const struct analysis *analysis, struct source_finder finder,
                     const double factors[SIDE_COUNT], struct listing *listing) {
    struct listing_part *parts = listing->parts.items;
    for (size_t i = 0; i < listing->parts.count; i++) {
        listing_tidy_lines(&parts[i]);
        if (parts[i].lines.count)
            find_text(analysis, &parts[i], finder);
    }
    join_sides(analysis, factors, listing);
    size_t kept = 0;
    for (size_t i = 0; i < listing->parts.count; i++) {
        struct listing_part part = parts[i];
        if (!part.lines.count) {
            listing_part_release(&part);
            continue;
        }
        if (is_only_of(&part, part.shown))
            source_add_text(&part);
        for (size_t at = 0; at < part.lines.count; at++)
            part.peak = MAX(part.peak, larger_side(part.lines.items[at].total));
        parts[kept++] = part;
    }
    listing->parts.count = kept;
    VECTOR_SORT(listing->parts, compare_parts);
}

void listings_fill(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                   size_t count, struct source_finder finder, const double *factors,
                   struct listing *listings) {
    double of_mean_run[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        of_mean_run[side] = 1 / (double)MAX(run_set_count(&analysis->run_set, side), 1);
    line_costs_find(analysis, group, rows, count, listings);
    for (size_t i = 0; i < count; i++)
        complete(analysis, finder, factors ? factors : of_mean_run, &listings[i]);
}
