#include "query/source/listing.h"

#include "base/text.h"

enum { TAB_COLS = 4, LONGEST_SHOWN_BYTES = 400 };

void listing_part_release(struct listing_part *part) {
    for (size_t i = 0; i < part->lines.count; i++)
        VECTOR_RELEASE(part->lines.items[i].callees);
    VECTOR_RELEASE(part->lines);
    free(part->caution);
}

void listing_release(struct listing *listing) {
    for (size_t i = 0; i < listing->parts.count; i++)
        listing_part_release(&listing->parts.items[i]);
    VECTOR_RELEASE(listing->parts);
}

size_t listing_hottest_line(const struct listing_part *part) {
    const struct listing_line *lines = part->lines.items;
    size_t hottest = 0;
    for (size_t i = 1; i < part->lines.count; i++)
        if (larger_side(lines[i].total) >
            (lines[hottest].number ? larger_side(lines[hottest].total) : 0))
            hottest = i;
    return hottest;
}

double listing_heat(const struct listing *listing, const struct listing_line *line,
                    enum side side) {
    const int64_t peak = listing->parts.items[0].peak;
    return peak ? (double)magnitude(line->total[side]) / (double)peak : 0;
}

void listing_add_text(const struct listing_line *line, struct buffer *out) {
    size_t cols = 0;
    for (struct span rest = line->text; rest.length;) {
        const char *start = rest.data;
        if (start - line->text.data >= LONGEST_SHOWN_BYTES) {
            buffer_add_text(out, "...");
            break;
        }
        const bool is_tab = text_take_character(&rest) == '\t';
        const struct span shown = is_tab ? span_head(SPAN("        "), TAB_COLS - cols % TAB_COLS)
                                         : (struct span){start, (size_t)(rest.data - start)};
        buffer_add(out, shown);
        cols += text_width(shown);
    }
}
