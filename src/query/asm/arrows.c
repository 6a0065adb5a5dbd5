#include "query/asm/arrows.h"

/* All the jumps to one target. */
struct arrow {
    size_t target, first, last;
};

static int compare_arrows(const void *left, const void *right) {
    const struct arrow *a = left;
    const struct arrow *b = right;
    const int order = COMPARE(a->last - a->first, b->last - b->first);
    return order ? order : COMPARE(a->target, b->target);
}

static bool has_arrow(const struct outline *outline, size_t line) {
    const struct outline_line *lines = outline->lines.items;
    return line < outline->lines.count && lines[line].target != NO_LINE &&
           lines[lines[line].target].part == lines[line].part;
}

/* `most_lanes` if none is free. */
static unsigned find_lane(const struct outline *outline, struct arrow arrow, unsigned most_lanes) {
    const unsigned all = (1U << most_lanes) - 1;
    unsigned taken = 0;
    for (size_t i = arrow.first; i <= arrow.last && taken != all; i++) {
        const struct lanes lanes = outline->lines.items[i].lanes;
        taken |= (unsigned)(lanes.up | lanes.down | lanes.turns);
    }
    return (unsigned)__builtin_ctz(~taken);
}

static void lay(struct outline *outline, struct arrow arrow, unsigned lane) {
    const uint8_t bit = (uint8_t)(1U << lane);
    for (size_t i = arrow.first; i <= arrow.last; i++) {
        struct outline_line *line = &outline->lines.items[i];
        line->lanes.up |= i > arrow.first ? bit : 0;
        line->lanes.down |= i < arrow.last ? bit : 0;
        line->lanes.turns |= i == arrow.target || line->target == arrow.target ? bit : 0;
        if (line->target == arrow.target)
            line->lane_plus_one = (uint8_t)(lane + 1);
    }
    outline->lane_count = MAX(outline->lane_count, lane + 1);
}

void arrows_lay(struct outline *outline, unsigned most_lanes) {
    VECTOR(struct arrow) arrows = {0};
    size_t *arrow_plus_one = allocate_zeroed(outline->lines.count, sizeof *arrow_plus_one);
    for (size_t i = 0; i < outline->lines.count; i++) {
        if (!has_arrow(outline, i))
            continue;
        const size_t target = outline->lines.items[i].target;
        if (!arrow_plus_one[target]) {
            VECTOR_PUSH(arrows, (struct arrow){target, MIN(i, target), target});
            arrow_plus_one[target] = arrows.count;
        }
        struct arrow *arrow = &arrows.items[arrow_plus_one[target] - 1];
        arrow->last = MAX(i, target);
    }
    VECTOR_SORT(arrows, compare_arrows);
    for (size_t i = 0; i < arrows.count; i++) {
        const unsigned lane = find_lane(outline, arrows.items[i], most_lanes);
        if (lane < most_lanes)
            lay(outline, arrows.items[i], lane);
    }
    free(arrow_plus_one);
    VECTOR_RELEASE(arrows);
}

unsigned arrows_width(const struct outline *outline) {
    return outline->lane_count + 1;
}

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };

static const char *glyph_of(unsigned sides, bool is_ascii) {
    static const char *const glyphs[][2] = {
        [UP | DOWN] = {"│", "|"},
        [LEFT | RIGHT] = {"─", "-"},
        [RIGHT] = {"─", "-"},
        [DOWN | RIGHT] = {"╭", ","},
        [UP | RIGHT] = {"╰", "`"},
        [UP | DOWN | RIGHT] = {"├", "+"},
        [DOWN | LEFT | RIGHT] = {"┬", "+"},
        [UP | LEFT | RIGHT] = {"┴", "+"},
        [UP | DOWN | LEFT | RIGHT] = {"┼", "+"},
    };
    return glyphs[sides][is_ascii] ? glyphs[sides][is_ascii] : " ";
}

/* An arrow that only crosses a lane passes in front of it, so that the two do not seem to join. */
static unsigned sides_of(struct lanes lanes, unsigned lane) {
    const unsigned vertical = (lanes.up >> lane & 1 ? UP : 0) | (lanes.down >> lane & 1 ? DOWN : 0);
    const bool is_crossed = lanes.turns >> (lane + 1) != 0;
    if (lanes.turns >> lane & 1)
        return vertical | RIGHT | (is_crossed ? LEFT : 0);
    return is_crossed ? LEFT | RIGHT : vertical;
}

static struct lanes lit_lanes(const struct outline *outline, size_t line, size_t lit) {
    if (!has_arrow(outline, lit))
        return (struct lanes){0};
    const struct outline_line *jump = &outline->lines.items[lit];
    const uint8_t bit =
        (uint8_t)(1U << ((jump->lane_plus_one ? jump->lane_plus_one : outline->lane_count) - 1));
    const size_t first = MIN(lit, jump->target);
    const size_t last = MAX(lit, jump->target);
    return (struct lanes){line > first && line <= last ? bit : 0,
                          line >= first && line < last ? bit : 0,
                          line == first || line == last ? bit : 0};
}

static const char *tip_of(const struct outline *outline, size_t index, bool is_target,
                          bool has_lane, bool is_ascii) {
    const struct outline_line *line = &outline->lines.items[index];
    if (is_target)
        return is_ascii ? ">" : "▸";
    if (has_lane)
        return glyph_of(LEFT | RIGHT, is_ascii);
    if (line->target == NO_LINE)
        return " ";
    return line->target < index ? (is_ascii ? "^" : "↑") : (is_ascii ? "v" : "↓");
}

struct arrow_cell arrows_cell(const struct outline *outline, size_t line, unsigned column,
                              size_t lit, bool is_ascii) {
    const struct outline_line *at = &outline->lines.items[line];
    const struct lanes over = lit_lanes(outline, line, lit);
    if (column == outline->lane_count)
        return (struct arrow_cell){
            over.turns ? tip_of(outline, line, line != lit, true, is_ascii)
                       : tip_of(outline, line, at->is_target, at->lane_plus_one, is_ascii),
            over.turns != 0};
    const unsigned lane = outline->lane_count - 1 - column;
    const unsigned sides = sides_of(over, lane);
    return (struct arrow_cell){glyph_of(sides ? sides : sides_of(at->lanes, lane), is_ascii),
                               sides != 0};
}
