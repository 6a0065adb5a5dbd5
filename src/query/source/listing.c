#include "query/source/listing.h"

#include "base/text.h"

void listing_set_text(struct listing_line *line, const struct source_file *file, int32_t number) {
    const bool has_line = number > 0 && (size_t)number <= file->lines.count;
    line->text = has_line ? file->lines.items[number - 1] : (struct span){0};
    line->syntax =
        has_line && file->syntax ? file->syntax + (line->text.data - file->text.data) : NULL;
}

struct listing_line source_file_line(const struct source_file *file, int32_t number) {
    struct listing_line line = {.number = number};
    listing_set_text(&line, file, number);
    return line;
}

bool source_path_is_portable(struct span path) {
    return !span_starts_with(path, "/") && !span_starts_with(path, "~") &&
           !span_starts_with(path, "../") && !span_starts_with(path, "file:") &&
           !(path.length > 1 && path.data[1] == ':');
}

static int compare_identities(const void *left, const void *right) {
    const struct line_callee *a = left;
    const struct line_callee *b = right;
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->is_inlined, b->is_inlined);
}

static void merge_callees(struct listing_line *line) {
    VECTOR_SORT(line->callees, compare_identities);
    struct line_callee *callees = line->callees.items;
    size_t kept = 0;
    for (size_t i = 0; i < line->callees.count; i++) {
        if (!kept || compare_identities(&callees[kept - 1], &callees[i])) {
            callees[kept++] = callees[i];
            continue;
        }
        for (size_t side = 0; side < SIDE_COUNT; side++)
            callees[kept - 1].total[side] += callees[i].total[side];
    }
    line->callees.count = kept;
}

static void absorb_line(struct listing_line *into, struct listing_line *from) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        into->self[side] += from->self[side];
        into->total[side] += from->total[side];
    }
    for (size_t i = 0; i < from->callees.count; i++)
        VECTOR_PUSH(into->callees, from->callees.items[i]);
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

void listing_sort_lines(struct listing_part *part) {
    VECTOR_SORT(part->lines, compare_lines);
}

void listing_tidy_lines(struct listing_part *part) {
    listing_sort_lines(part);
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
    for (size_t i = 0; i < kept; i++) {
        merge_callees(&lines[i]);
        VECTOR_SORT(lines[i].callees, compare_callees);
    }
}

int64_t listing_call_total(const struct listing_line *line, uint32_t row, enum side side) {
    int64_t total = 0;
    for (size_t i = 0; i < line->callees.count; i++)
        if (line->callees.items[i].row == row &&
            __builtin_add_overflow(total, line->callees.items[i].total[side], &total))
            return line->total[side];
    return total;
}

int32_t listing_shown_number(const struct listing_line *line) {
    return line->number ? line->number : MAX(line->numbers[SIDE_BASE], line->numbers[SIDE_NEW]);
}

char listing_edit_mark(const struct listing_line *line) {
    static const char marks[] = {
        [EDIT_NONE] = ' ', [EDIT_ADDED] = '+', [EDIT_REWRITTEN] = '!', [EDIT_REMOVED] = '-'};
    return marks[line->edit];
}

void listing_part_release(struct listing_part *part) {
    for (size_t i = 0; i < part->lines.count; i++)
        VECTOR_RELEASE(part->lines.items[i].callees);
    VECTOR_RELEASE(part->lines);
    free(part->misfit);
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
            (listing_shown_number(&lines[hottest]) ? larger_side(lines[hottest].total) : 0))
            hottest = i;
    return hottest;
}

double listing_heat(const struct listing *listing, const struct listing_line *line,
                    enum side side) {
    const int64_t peak = listing->parts.items[0].peak;
    return peak ? (double)magnitude(line->total[side]) / (double)peak : 0;
}

static void add_piece(struct span piece, uint8_t class, struct buffer *out,
                      struct buffer *classes) {
    buffer_add(out, piece);
    for (size_t i = 0; classes && i < piece.length; i++)
        buffer_add_byte(classes, (char)class);
}

void listing_add_classified(const struct listing_line *line, struct buffer *out,
                            struct buffer *classes) {
    size_t cols = 0;
    for (struct span rest = line->text; rest.length;) {
        const char *start = rest.data;
        if (start - line->text.data >= LONGEST_SHOWN_BYTES) {
            add_piece(SPAN("..."), 0, out, classes);
            break;
        }
        const bool is_tab = text_take_character(&rest) == '\t';
        const struct span shown = is_tab ? span_head(SPAN("        "), TAB_COLS - cols % TAB_COLS)
                                         : (struct span){start, (size_t)(rest.data - start)};
        add_piece(shown, line->syntax ? line->syntax[start - line->text.data] : 0, out, classes);
        cols += text_width(shown);
    }
}

void listing_add_text(const struct listing_line *line, struct buffer *out) {
    listing_add_classified(line, out, NULL);
}
