#include "ui/widgets/asm_lines.h"

#include "base/units.h"
#include "names/shorten.h"
#include "query/asm/arrows.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/code.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

enum {
    VALUE_WIDTH = 8,
    SHARE_WIDTH = 7,
    NARROW_HEAT_WIDTH = 2,
    WIDE_HEAT_WIDTH = 6,
    WIDE = 110,
    WIDTH_FOR_TWO_COLUMNS = 140,
    NARROW_LANES = 4,
    INSTRUCTION_INDENT = 2,
    MOST_DEPTH_SHOWN = 3,
};

struct outline asm_outline_for(const struct asm_listing *listing, int width, bool hides_source) {
    struct outline outline =
        outline_new(listing, hides_source                     ? SOURCE_HIDDEN
                             : width >= WIDTH_FOR_TWO_COLUMNS ? SOURCE_BESIDE
                                                              : SOURCE_BETWEEN);
    arrows_lay(&outline, width >= WIDE ? MOST_LANES : NARROW_LANES);
    return outline;
}

void add_symbol_name(const struct session *session, const char *name, struct buffer *out) {
    if (session->display.has_full_names || !session->answer->short_names)
        buffer_add_text(out, name);
    else
        name_shorten(span_of(name), (struct shortening){0}, out);
}

static bool is_wide(struct area row) {
    return row.canvas->width >= WIDE;
}

static int heat_width(struct area row) {
    return is_wide(row) ? WIDE_HEAT_WIDTH : NARROW_HEAT_WIDTH;
}

static int costs_width(const struct session *session, struct area row) {
    const int third = session->answer->comparison ? VALUE_WIDTH + 1
                      : is_wide(row)              ? SHARE_WIDTH
                                                  : 0;
    return 2 * VALUE_WIDTH + third;
}

static void draw_sides(const struct pen *pen, struct area row, enum role role,
                       const int64_t total[SIDE_COUNT]) {
    const struct comparison *comparison = pen->session->answer->comparison;
    const struct change change = comparison_change(comparison, ROW_ALL, total);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        area_write_column(
            &row, VALUE_WIDTH, pen_style(pen, role),
            total[side]
                ? cell_of(comparison, comparison_format(comparison, change.value[side])).text
                : "");
    if (change_amount(&change) != 0)
        area_write_column(
            &row, VALUE_WIDTH + 1, pen_style(pen, change_role(&change)),
            cell_of(comparison, comparison_format_change(comparison, change_amount(&change))).text);
}

/* Alone, the columns are self and total; in a comparison, the totals of the sides. */
static void draw_costs(const struct pen *pen, const struct asm_page *page, struct area *row,
                       enum role role, const struct asm_cost *cost) {
    const struct answer *answer = pen->session->answer;
    struct area columns = area_take_left(row, costs_width(pen->session, *row));
    if (!cost || !larger_side(cost->total))
        return;
    if (answer->comparison) {
        draw_sides(pen, columns, role, cost->total);
        return;
    }
    const double values[] = {(double)cost->self[SIDE_BASE], (double)cost->total[SIDE_BASE]};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        area_write_column(&columns, VALUE_WIDTH, pen_style(pen, role),
                          values[i] != 0 ? analysis_format(answer->analysis, values[i]).text : "");
    area_write_column(&columns, SHARE_WIDTH, pen_style(pen, ROLE_FAINT),
                      percent_format(values[1], (double)page->listing->cost.total[SIDE_BASE]).text);
}

static void draw_unplaced(struct session *session, const struct asm_page *page,
                          const struct asm_unplaced *unplaced, struct area *area) {
    struct buffer text = {0};
    if (page->listing->parts.count)
        describe_cost(session, "Not shown:", ROW_ALL, unplaced->cost.total, &text);
    else
        buffer_add_text(&text, "There is no code to show");
    buffer_printf(&text, ": %s.", unplaced->reason);
    const struct area box = area_part(*area, 1, 0, area->width - 2, area->height / 2);
    const int rows =
        area_write_wrapped(box, session_style(session, ROLE_WARNING), buffer_span(&text));
    area_take_top(area, MIN(rows, box.height));
    buffer_release(&text);
}

void draw_asm_heading(struct session *session, const struct asm_page *page, struct area *area) {
    const struct asm_listing *listing = page->listing;
    const bool compares = session->answer->comparison != NULL;
    const struct style faint = session_style(session, ROLE_FAINT);
    area_take_top(area, !listing->parts.count);
    for (size_t i = 0; i < listing->unplaced.count; i++)
        draw_unplaced(session, page, &listing->unplaced.items[i], area);
    struct area row = area_take_top(area, 1);
    if (!listing->parts.count) {
        area_printf(&row, faint, "%s",
                    listing->unplaced.count ? "" : " This function has no samples here.");
        return;
    }
    struct area columns = area_take_left(&row, costs_width(session, row));
    area_write_column(&columns, VALUE_WIDTH, faint, compares ? "before" : "self");
    area_write_column(&columns, VALUE_WIDTH, faint, compares ? "after" : "total");
    area_write_column(&columns, columns.width, faint, compares ? "change" : "share");
    area_write_column(&row, heat_width(row) + 2 + page->outline->address_digits, faint, "address");
}

static void draw_gutter(const struct pen *pen, const struct asm_page *page, size_t index,
                        struct area *row) {
    for (unsigned column = 0; column < arrows_width(page->outline); column++) {
        const struct arrow_cell cell =
            arrows_cell(page->outline, index, column, page->lit, row->canvas->is_ascii);
        area_write(row, pen_style(pen, cell.is_lit ? ROLE_KEY : ROLE_FAINT), span_of(cell.glyph));
    }
    area_take_left(row, 1);
}

static void draw_margin(const struct pen *pen, const struct asm_page *page, size_t index,
                        double heat, struct area *row) {
    const struct outline_line *line = &page->outline->lines.items[index];
    const bool is_instruction = line->kind == OUTLINE_INSTRUCTION;
    const bool is_aimed_at =
        page->lit != NO_LINE && page->outline->lines.items[page->lit].target == index;
    draw_costs(pen, page, row, is_instruction ? ROLE_TEXT : ROLE_FAINT, outline_cost(line));
    area_take_left(row, 1);
    area_draw_bar(area_take_left(row, heat_width(*row)), heat,
                  session_style(pen->session, ROLE_HEAT));
    char address[sizeof "0123456789abcdef"] = "";
    if (is_instruction)
        snprintf(address, sizeof address, "%" PRIx64, line->instruction->address);
    area_write_column(row, page->outline->address_digits + 1,
                      pen_style(pen, is_aimed_at ? ROLE_KEY : ROLE_FAINT), address);
    area_take_left(row, 1);
    draw_gutter(pen, page, index, row);
}

static void draw_instruction(const struct pen *pen, const struct outline_line *line, double heat,
                             struct area row) {
    const struct asm_instruction *instruction = line->instruction;
    const enum role role = pen->is_match ? ROLE_MATCH
                           : heat >= 0.5 ? ROLE_TITLE
                           : heat > 0    ? ROLE_TEXT
                                         : ROLE_FAINT;
    area_write(&row, pen_style(pen, role), span_of(instruction->text));
    /* Within the function, the arrow and the address say where it goes. */
    if (instruction->kind == ASM_JUMP && asm_part_find(line->part, instruction->destination))
        return;
    struct buffer name = {0};
    struct buffer label = {0};
    add_symbol_name(pen->session, instruction->label, &name);
    /* A name says more than the address of a datum, and there is seldom room for both. */
    struct asm_instruction labelled = *instruction;
    labelled.datum = name.length ? 0 : instruction->datum;
    asm_add_label(&labelled, buffer_span(&name), &label);
    const bool leads_on = instruction->kind == ASM_CALL || instruction->destination;
    area_write(&row, pen_style(pen, leads_on ? ROLE_ACCENT : ROLE_FAINT), buffer_span(&label));
    buffer_release(&label);
    buffer_release(&name);
}

/* It takes at most `width` columns, and loses its qualifier before its end. */
static void draw_inlined_name(const struct pen *pen, const struct outline_line *line, int width,
                              struct area *row) {
    const struct style style = pen_style(pen, ROLE_ACCENT);
    struct area room = area_part(*row, 0, 0, width, 1);
    struct buffer name = {0};
    area_repeat(area_take_left(&room, (int)MIN(line->depth, MOST_DEPTH_SHOWN)), "›", style);
    area_take_left(&room, 1);
    add_symbol_name(pen->session, line->place->function, &name);
    struct span shown = buffer_span(&name);
    const size_t colon = span_find_last(shown, ':');
    if (columns_of(shown) > room.width && colon != SPAN_NOT_FOUND)
        shown = span_from(shown, colon + 1);
    area_write(&room, style, shown);
    area_take_left(row, width - room.width);
    buffer_release(&name);
}

static void draw_source(const struct pen *pen, const struct outline_line *line, struct area row) {
    const struct asm_place *place = line->place;
    const struct listing_line code =
        place->file ? source_file_line(place->file, place->line) : (struct listing_line){0};
    const bool has_text = span_trim(code.text).length > 0;
    const bool is_at_home = place->path == line->part->places.items[0].path;
    struct buffer text = {0};
    if (line->depth)
        draw_inlined_name(pen, line, has_text ? row.width * 2 / 5 : row.width, &row);
    const bool names_file = !has_text || (!is_at_home && (!line->depth || is_wide(row)));
    buffer_add_text(&text, !line->depth ? "" : names_file ? " " : ":");
    if (names_file)
        asm_add_place(place, &text);
    else
        buffer_printf(&text, "%" PRId32, place->line);
    area_printf(&row, pen_style(pen, ROLE_FAINT), "%s  ", buffer_text(&text));
    draw_code_line(pen, &row, &code, INT_MAX);
    buffer_release(&text);
}

static void draw_part(const struct pen *pen, const struct asm_page *page,
                      const struct asm_part *part, struct area row) {
    struct buffer name = {0};
    struct buffer title = {0};
    /* A lone part's cost is the function's, which is below the view. */
    draw_costs(pen, page, &row, ROLE_FAINT, page->listing->parts.count > 1 ? &part->cost : NULL);
    area_take_left(&row, heat_width(row) + 2);
    add_symbol_name(pen->session, part->symbol, &name);
    outline_add_part_title(part, buffer_span(&name), pen->session->answer->comparison != NULL,
                           &title);
    area_write(&row, pen_style(pen, ROLE_KEY), buffer_span(&title));
    area_take_left(&row, 2);
    area_write(&row, pen_style(pen, ROLE_FAINT), span_basename(span_of(part->binary)));
    buffer_release(&title);
    buffer_release(&name);
}

static void draw_callee(const struct pen *pen, const struct asm_callee *callee, struct area row) {
    struct buffer name = {0};
    add_display_name(pen->session, rows_get(&pen->session->answer->analysis->rows, callee->row),
                     &name);
    area_take_left(&row, INSTRUCTION_INDENT);
    area_printf(&row, pen_style(pen, pen->is_match ? ROLE_MATCH : ROLE_ACCENT), "→ %s",
                buffer_text(&name));
    buffer_release(&name);
}

static void draw_code(const struct pen *pen, const struct asm_page *page, size_t index,
                      struct area row) {
    const struct outline_line *line = &page->outline->lines.items[index];
    const enum outline_kind kind = line->kind;
    const double heat = kind == OUTLINE_INSTRUCTION
                            ? asm_heat(page->listing, larger_side(line->instruction->cost.total))
                            : 0;
    draw_margin(pen, page, index, heat, &row);
    struct area source = row;
    if (page->outline->layout == SOURCE_BETWEEN)
        area_take_left(&row, INSTRUCTION_INDENT);
    else if (line->place)
        row = area_take_left(&source, BESIDE_COLUMNS);
    if (line->place)
        draw_source(pen, line, source);
    if (kind == OUTLINE_INSTRUCTION)
        draw_instruction(pen, line, heat, row);
    else if (kind == OUTLINE_CALLEE)
        draw_callee(pen, line->callee, row);
    else if (kind == OUTLINE_GAP)
        area_write(&row, pen_style(pen, ROLE_FAINT), SPAN("···"));
}

void draw_asm_line(const struct pen *pen, const struct asm_page *page, size_t index,
                   struct area row) {
    const struct outline_line *line = &page->outline->lines.items[index];
    if (line->kind == OUTLINE_PART)
        draw_part(pen, page, line->part, row);
    else if (line->kind == OUTLINE_REMARK)
        area_printf(&row, pen_style(pen, ROLE_WARNING), " %s", line->remark);
    else if (line->kind != OUTLINE_BLANK)
        draw_code(pen, page, index, row);
}
