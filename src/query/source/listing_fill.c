#include "query/source/listing_fill.h"

#include "query/source/extent.h"
#include "query/source/line_costs.h"

static bool has_text(const struct listing_part *part) {
    return part->file && part->file->path;
}

static bool is_same_source(const struct listing_part *a, const struct listing_part *b) {
    if (has_text(a) && has_text(b))
        return a->file == b->file ||
               span_equals(buffer_span(&a->file->text), buffer_span(&b->file->text));
    return !has_text(a) && !has_text(b) &&
           span_equals(span_basename(a->recorded_path), span_basename(b->recorded_path));
}

/* One text has to serve both sides of a function that moved. It is taken to be the new side's,
 * unless the function's name is only where the base has it. */
static void line_up(struct listing_part *const sides[SIDE_COUNT], struct span function) {
    const int32_t starts[SIDE_COUNT] = {sides[SIDE_BASE]->start_line, sides[SIDE_NEW]->start_line};
    if (starts[SIDE_BASE] == starts[SIDE_NEW] || !starts[SIDE_BASE] || !starts[SIDE_NEW])
        return;
    struct listing_part *joined = sides[SIDE_NEW];
    const bool fits_base = has_text(joined) &&
                           source_mentions(joined->file, starts[SIDE_BASE], function) &&
                           !source_mentions(joined->file, starts[SIDE_NEW], function);
    const enum side moved = fits_base ? SIDE_NEW : SIDE_BASE;
    joined->start_line = starts[fits_base ? SIDE_BASE : SIDE_NEW];
    joined->shift[moved] = joined->start_line - starts[moved];
    for (size_t i = 0; i < sides[moved]->lines.count; i++) {
        int32_t *number = &sides[moved]->lines.items[i].number;
        const int64_t shifted = (int64_t)*number + joined->shift[moved];
        *number = *number && shifted > 0 && shifted <= INT32_MAX ? (int32_t)shifted : 0;
    }
    joined->caution = string_format(
        "it starts at line %d in the base and %d in the new; the %s lines are moved to match",
        starts[SIDE_BASE], starts[SIDE_NEW], fits_base ? "new" : "base");
}

static bool is_only_of(const struct listing_part *part, enum side side) {
    return part->has_side[side] && !part->has_side[side == SIDE_BASE ? SIDE_NEW : SIDE_BASE];
}

/* Moves the lines of base parts into the new side's part for the same source. */
static void join_sides(struct listing *listing, struct span function, bool may_have_moved) {
    for (size_t i = 0; i < listing->parts.count; i++) {
        struct listing_part *base = &listing->parts.items[i];
        for (size_t j = 0; is_only_of(base, SIDE_BASE) && j < listing->parts.count; j++) {
            struct listing_part *new = &listing->parts.items[j];
            if (!is_only_of(new, SIDE_NEW) ||
                (!may_have_moved && base->start_line != new->start_line) ||
                !is_same_source(base, new))
                continue;
            line_up((struct listing_part *[]){base, new}, function);
            for (size_t at = 0; at < base->lines.count; at++)
                VECTOR_PUSH(new->lines, base->lines.items[at]);
            base->lines.count = 0;
            base->has_side[SIDE_BASE] = false;
            new->has_side[SIDE_BASE] = true;
        }
    }
}

static void add_callee(struct listing_line *line, const struct line_callee *callee) {
    for (size_t i = 0; i < line->callees.count; i++) {
        struct line_callee *known = &line->callees.items[i];
        if (known->row == callee->row && known->is_inlined == callee->is_inlined) {
            known->total[SIDE_BASE] += callee->total[SIDE_BASE];
            known->total[SIDE_NEW] += callee->total[SIDE_NEW];
            return;
        }
    }
    VECTOR_PUSH(line->callees, *callee);
}

static void absorb_line(struct listing_line *into, struct listing_line *from) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        into->self[side] += from->self[side];
        into->total[side] += from->total[side];
    }
    for (size_t i = 0; i < from->callees.count; i++)
        add_callee(into, &from->callees.items[i]);
    VECTOR_RELEASE(from->callees);
}

static int compare_lines(const void *left, const void *right) {
    const struct listing_line *a = left;
    const struct listing_line *b = right;
    return COMPARE(a->number, b->number);
}

static int compare_callees(const void *left, const void *right) {
    const struct line_callee *a = left;
    const struct line_callee *b = right;
    const int order = COMPARE(larger_side(b->total), larger_side(a->total));
    return order ? order : COMPARE(a->row, b->row);
}

/* Leaves one line per number, in order, and none that costs nothing. */
static void tidy_lines(struct listing_part *part) {
    VECTOR_SORT(part->lines, compare_lines);
    struct listing_line *lines = part->lines.items;
    size_t kept = 0;
    for (size_t i = 0; i < part->lines.count; i++) {
        if (kept && lines[kept - 1].number == lines[i].number)
            absorb_line(&lines[kept - 1], &lines[i]);
        else if (larger_side(lines[i].total) || larger_side(lines[i].self) ||
                 lines[i].callees.count)
            lines[kept++] = lines[i];
    }
    part->lines.count = kept;
    for (size_t i = 0; i < kept; i++)
        VECTOR_SORT(lines[i].callees, compare_callees);
}

/* Gives the lines their text, and adds those of the function that have no cost. */
static void add_text(struct listing_part *part) {
    const struct source_file *file = part->file;
    const size_t first = part->lines.items[0].number == 0;
    size_t end = part->lines.count;
    while (end > first && (size_t)part->lines.items[end - 1].number > file->lines.count)
        end--;
    if (end < part->lines.count)
        string_replace(&part->caution, "the file ends before the last sampled line, so it has "
                                       "changed since the profile was taken");
    if (end == first && (!part->start_line || (size_t)part->start_line > file->lines.count))
        return;
    const struct line_range extent =
        source_extent(file, part->start_line,
                      end == first ? (struct line_range){part->start_line, part->start_line}
                                   : (struct line_range){part->lines.items[first].number,
                                                         part->lines.items[end - 1].number});
    size_t next = first;
    for (int32_t number = extent.first; number <= extent.last; number++) {
        while (next < end && part->lines.items[next].number < number)
            next++;
        if (next == end || part->lines.items[next].number != number)
            VECTOR_PUSH(part->lines, (struct listing_line){.number = number,
                                                           .text = file->lines.items[number - 1]});
    }
    for (size_t i = first; i < end; i++)
        part->lines.items[i].text = file->lines.items[part->lines.items[i].number - 1];
    VECTOR_SORT(part->lines, compare_lines);
}

/* V8 charges a function with the line numbers of code inlined from any file. A module's own code,
 * which has no end, goes by a name in brackets. */
static bool has_inlined_script(const struct listing_part *part, struct span function) {
    const struct span path = part->recorded_path;
    const bool is_script =
        span_ends_with(path, ".js") || span_ends_with(path, ".mjs") || span_ends_with(path, ".cjs");
    const bool is_module = part->start_line == 1 && span_starts_with(function, "(");
    return is_script && !is_module && part->start_line &&
           source_is_past_end(part->file, part->start_line, VECTOR_LAST(part->lines).number);
}

static int compare_parts(const void *left, const void *right) {
    const struct listing_part *a = left;
    const struct listing_part *b = right;
    int order = COMPARE(b->peak, a->peak);
    order = order ? order : span_compare(a->recorded_path, b->recorded_path);
    return order ? order : COMPARE(a->start_line, b->start_line);
}

static void complete(struct listing *listing, struct span function, struct source_finder finder) {
    struct listing_part *parts = listing->parts.items;
    for (size_t i = 0; i < listing->parts.count; i++)
        if (parts[i].recorded_path.length)
            parts[i].file = finder.find(finder.context, parts[i].recorded_path);
    join_sides(listing, function, false);
    /* Among overloads, another start line is more likely another function. */
    if (listing->parts.count == SIDE_COUNT)
        join_sides(listing, function, true);
    size_t kept = 0;
    for (size_t i = 0; i < listing->parts.count; i++) {
        struct listing_part part = parts[i];
        tidy_lines(&part);
        if (!part.lines.count) {
            listing_part_release(&part);
            continue;
        }
        const bool has_strays = has_text(&part) && has_inlined_script(&part, function);
        if (has_text(&part))
            add_text(&part);
        if (has_strays)
            string_replace(&part.caution, "lines past the function's end are of code inlined from "
                                          "this or another file, unless the file has changed");
        for (size_t at = 0; at < part.lines.count; at++)
            part.peak = MAX(part.peak, larger_side(part.lines.items[at].total));
        parts[kept++] = part;
    }
    listing->parts.count = kept;
    VECTOR_SORT(listing->parts, compare_parts);
}

void listings_fill(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                   size_t count, struct source_finder finder, struct listing *listings) {
    line_costs_find(analysis, group, rows, count, listings);
    for (size_t i = 0; i < count; i++)
        complete(&listings[i], rows_get(&analysis->rows, rows[i])->function, finder);
}
