#include "query/source/sides.h"

#include "query/source/extent.h"
#include "query/source/match_costs.h"
#include "query/source/match_text.h"

static bool has_true_text(const struct listing_part *part) {
    return listing_has_text(part) && !part->misfit;
}

static bool have_same_text(struct listing_part *const sides[SIDE_COUNT]) {
    const struct source_file *base = sides[SIDE_BASE]->file;
    const struct source_file *new = sides[SIDE_NEW]->file;
    return listing_has_text(sides[SIDE_BASE]) && listing_has_text(sides[SIDE_NEW]) &&
           (base == new || span_equals(buffer_span(&base->text), buffer_span(&new->text)));
}

/* As when they are two labels or two times of it. */
static bool are_of_one_profile(const struct analysis *analysis) {
    const struct run_set *set = &analysis->run_set;
    return set->runs.count == SIDE_COUNT &&
           set->runs.items[0].indexed == set->runs.items[1].indexed &&
           profile_input_count(set->runs.items[0].indexed->profile) == 1;
}

/* True if it went by each side's own text. One text for both may be the new side's alone, unless it
 * was given for the base. */
static bool match(const struct analysis *analysis, const double factors[SIDE_COUNT],
                  struct listing_part *const sides[SIDE_COUNT], line_map *map) {
    if (are_of_one_profile(analysis))
        return false;
    if (has_true_text(sides[SIDE_BASE]) && has_true_text(sides[SIDE_NEW]) &&
        (!have_same_text(sides) || sides[SIDE_BASE]->file->is_of_side) && match_by_text(sides, map))
        return true;
    match_by_costs(analysis, factors, sides, map);
    return false;
}

static char *describe_move(struct listing_part *const sides[SIDE_COUNT],
                           const struct listing_part *part) {
    const int32_t base = sides[SIDE_BASE]->start_line;
    const int32_t new = sides[SIDE_NEW]->start_line;
    const char *moved = part->shown == SIDE_BASE ? "new" : "base";
    if (base && new &&base != new && !part->is_guessed)
        return string_format(
            "it starts at line %d in the base and %d in the new; the %s lines are moved to match",
            base, new, moved);
    return string_format("the %s lines are moved to match by their costs; --base-source makes sure",
                         moved);
}

/* The line of the shown side that one which it lacks comes after. */
static int32_t place_of(const line_map *map, enum side other, int32_t number) {
    int32_t place = 0;
    for (size_t i = 0; i < map->count; i++)
        if (map->items[i].is_anchor && map->items[i].numbers[other] < number)
            place = map->items[i].numbers[other_side(other)];
    return place;
}

/* `loose` are the other side's lines that have no place in the text. */
static void insert_loose(struct listing_part *part, const line_map *map, listing_lines *loose) {
    const enum side other = other_side(part->shown);
    listing_lines all = {0};
    size_t next = 0;
    for (size_t i = 0; i < loose->count; i++) {
        const int32_t place = place_of(map, other, loose->items[i].numbers[other]);
        while (next < part->lines.count && part->lines.items[next].number <= place)
            VECTOR_PUSH(all, part->lines.items[next++]);
        VECTOR_PUSH(all, loose->items[i]);
    }
    while (next < part->lines.count)
        VECTOR_PUSH(all, part->lines.items[next++]);
    VECTOR_RELEASE(part->lines);
    VECTOR_RELEASE(*loose);
    part->lines = all;
}

static struct span text_at(const struct listing_part *part, int32_t number) {
    return number && (size_t)number <= part->file->lines.count ? part->file->lines.items[number - 1]
                                                               : (struct span){0};
}

static void take_lines(struct listing_part *part, struct listing_part *from, const line_map *map,
                       bool is_by_text) {
    const enum side other = from->shown;
    listing_lines loose = {0};
    for (size_t i = 0; i < from->lines.count; i++) {
        struct listing_line line = from->lines.items[i];
        const int32_t recorded = line.number;
        line.number = recorded ? line_map_find(map, other, recorded) : 0;
        if (line.number || !recorded) {
            VECTOR_PUSH(part->lines, line);
            continue;
        }
        line.numbers[other] = recorded;
        line.edit = other == SIDE_BASE ? EDIT_REMOVED : EDIT_ADDED;
        if (is_by_text)
            listing_set_text(&line, from->file, recorded);
        else
            line.text = (struct span){0};
        VECTOR_PUSH(loose, line);
    }
    from->lines.count = 0;
    listing_tidy_lines(part);
    source_add_text(part);
    for (size_t i = 0; i < part->lines.count; i++) {
        struct listing_line *line = &part->lines.items[i];
        if (!line->number)
            continue;
        line->numbers[other] = line_map_find(map, part->shown, line->number);
        if (is_by_text && !line->numbers[other])
            line->edit = EDIT_ADDED;
        else if (is_by_text && line->text.data && text_at(from, line->numbers[other]).data &&
                 !span_equals(span_trim(line->text),
                              span_trim(text_at(from, line->numbers[other]))))
            line->edit = EDIT_REWRITTEN;
    }
    insert_loose(part, map, &loose);
}

void sides_join(const struct analysis *analysis, const double factors[SIDE_COUNT],
                struct listing_part *const sides[SIDE_COUNT]) {
    line_map map = {0};
    const bool is_by_text = match(analysis, factors, sides, &map);
    const bool shows_base =
        (has_true_text(sides[SIDE_BASE]) && !has_true_text(sides[SIDE_NEW])) ||
        (listing_has_text(sides[SIDE_BASE]) && !listing_has_text(sides[SIDE_NEW]));
    struct listing_part *part = sides[shows_base ? SIDE_BASE : SIDE_NEW];
    struct listing_part *from = sides[shows_base ? SIDE_NEW : SIDE_BASE];
    const int64_t distance =
        map.count ? (int64_t)map.items[0].numbers[SIDE_NEW] - map.items[0].numbers[SIDE_BASE] : 0;
    part->is_guessed = !is_by_text && line_map_moves_lines(&map, distance);
    if (!is_by_text && line_map_moves_lines(&map, 0) && !part->caution)
        part->caution = describe_move(sides, part);
    /* One checkout is expected not to fit the base. Any other misfit is a mistake to point out. */
    if (!part->misfit && from->misfit && (shows_base || from->file->is_of_side)) {
        part->misfit = from->misfit;
        from->misfit = NULL;
    }
    take_lines(part, from, &map, is_by_text);
    part->has_side[from->shown] = true;
    if (shows_base) {
        const struct listing_part whole = *part;
        *part = *from;
        *from = whole;
    }
    VECTOR_RELEASE(map);
}
