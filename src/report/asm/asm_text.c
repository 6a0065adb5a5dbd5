#include "report/asm/asm_text.h"

#include "base/units.h"
#include "query/asm/arrows.h"

#include <inttypes.h>
#include <math.h>

enum { HEAT_COLS = 5, LANES = 5, MOST_DEPTH_SHOWN = 6 };

static const char *const side_names[SIDE_COUNT] = {"base", "new"};

struct printer {
    const struct report *report;
    const struct asm_listing *listing;
    struct outline outline;
    int value_cols;
    struct buffer line;
};

static enum side side_count(const struct printer *printer) {
    return printer->report->analysis->is_comparison ? SIDE_COUNT : 1;
}

/* Prints the line, safely, and empties it. */
static void end_line(struct printer *printer) {
    struct buffer *line = &printer->line;
    while (line->length && line->data[line->length - 1] == ' ')
        buffer_set_length(line, line->length - 1);
    report_print_name(printer->report, buffer_span(line), "");
    buffer_clear(line);
}

static void print_title(struct printer *printer) {
    const struct report *report = printer->report;
    const struct analysis *analysis = report->analysis;
    const struct asm_listing *listing = printer->listing;
    struct buffer *line = &printer->line;
    buffer_add(line, rows_get(&analysis->rows, listing->row)->name);
    for (enum side side = SIDE_BASE; side < side_count(printer); side++) {
        const int64_t whole = (report->is_relative ? analysis->kept : analysis->whole)[side];
        buffer_add_text(line, "   ");
        if (analysis->is_comparison)
            buffer_printf(line, "%s: ", side_names[side]);
        buffer_printf(line, "self %s", report_value(report, listing->own_self[side]).text);
        if (listing->own_self[side] != listing->cost.self[side])
            buffer_printf(line, " (%s with inlined calls)",
                          report_value(report, listing->cost.self[side]).text);
        buffer_printf(line, ", total %s, %s of %s",
                      report_value(report, listing->cost.total[side]).text,
                      percent_format((double)listing->cost.total[side], (double)whole).text,
                      report->is_relative ? "kept" : "all");
    }
    end_line(printer);
}

static void print_column_names(struct printer *printer) {
    for (enum side side = SIDE_BASE; side < side_count(printer); side++) {
        const char *name = printer->report->analysis->is_comparison ? side_names[side] : "";
        buffer_printf(&printer->line, "%*s self %*s total %*s ", printer->value_cols - 5, name,
                      printer->value_cols - 6, name, HEAT_COLS, "");
    }
    buffer_printf(&printer->line, "%*s", printer->outline.address_digits, "addr");
    end_line(printer);
}

/* `cost` may be NULL. */
static void add_costs(struct printer *printer, const struct asm_cost *cost, bool is_instruction) {
    for (enum side side = SIDE_BASE; side < side_count(printer); side++) {
        const int64_t values[] = {cost ? cost->self[side] : 0, cost ? cost->total[side] : 0};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            buffer_printf(&printer->line, "%*s ", printer->value_cols,
                          values[i]        ? report_value(printer->report, values[i]).text
                          : is_instruction ? "."
                                           : "");
        const double heat = is_instruction ? asm_heat(printer->listing, values[1]) : 0;
        buffer_printf(&printer->line, "%-*.*s ", HEAT_COLS, (int)ceil(heat * HEAT_COLS), "#####");
    }
}

static void add_gutter(struct printer *printer, size_t index) {
    const struct outline *outline = &printer->outline;
    const struct outline_line *line = &outline->lines.items[index];
    if (line->kind == OUTLINE_INSTRUCTION)
        buffer_printf(&printer->line, "%*" PRIx64 " ", outline->address_digits,
                      line->instruction->address);
    else
        buffer_printf(&printer->line, "%*s ", outline->address_digits, "");
    for (unsigned column = 0; column < arrows_width(outline); column++)
        buffer_add_text(&printer->line, arrows_cell(outline, index, column, NO_LINE, true).glyph);
    buffer_add_byte(&printer->line, ' ');
}

static void add_source(const struct outline_line *line, struct buffer *out) {
    if (line->depth)
        buffer_printf(out, "%.*s %s ", (int)MIN(line->depth, MOST_DEPTH_SHOWN), ">>>>>>",
                      line->place->function);
    asm_add_place(line->place, out);
    if (!line->place->file)
        return;
    struct listing_line source = source_file_line(line->place->file, line->place->line);
    source.text = span_trim(source.text);
    buffer_add_text(out, "  ");
    listing_add_text(&source, out);
}

static void print_line(struct printer *printer, size_t index) {
    const struct analysis *analysis = printer->report->analysis;
    const struct outline_line *line = &printer->outline.lines.items[index];
    struct buffer *out = &printer->line;
    if (line->kind != OUTLINE_REMARK)
        add_costs(printer, outline_cost(line), line->kind == OUTLINE_INSTRUCTION);
    if (line->instruction || line->kind == OUTLINE_GAP)
        add_gutter(printer, index);
    switch (line->kind) {
    case OUTLINE_PART:
        outline_add_part_title(line->part, span_of(line->part->symbol), analysis->is_comparison,
                               out);
        buffer_printf(out, ", in %s", line->part->binary);
        break;
    case OUTLINE_REMARK:
        buffer_printf(out, "(%s)", line->remark);
        break;
    case OUTLINE_SOURCE:
        add_source(line, out);
        break;
    case OUTLINE_INSTRUCTION:
        buffer_add_text(out, "    ");
        asm_add_text(line->instruction, out);
        break;
    case OUTLINE_CALLEE:
        buffer_add_text(out, "      -> ");
        buffer_add(out, rows_get(&analysis->rows, line->callee->row)->name);
        break;
    case OUTLINE_GAP:
        buffer_add_text(out, "    ...");
        break;
    case OUTLINE_BLANK:
        break;
    }
    end_line(printer);
}

void asm_text_print(const struct report *report, const struct asm_listing *listing) {
    const bool compares = report->analysis->is_comparison;
    struct printer printer = {report, listing, outline_new(listing, SOURCE_BETWEEN),
                              .value_cols = compares ? 10 : 9};
    arrows_lay(&printer.outline, LANES);
    print_title(&printer);
    print_column_names(&printer);
    for (size_t i = 0; i < listing->unplaced.count; i++) {
        add_costs(&printer, &listing->unplaced.items[i].cost, false);
        buffer_printf(&printer.line, "Not shown: %s.", listing->unplaced.items[i].reason);
        end_line(&printer);
    }
    for (size_t i = 0; i < printer.outline.lines.count; i++)
        print_line(&printer, i);
    end_line(&printer);
    outline_release(&printer.outline);
    buffer_release(&printer.line);
}
