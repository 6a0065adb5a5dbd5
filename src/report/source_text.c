#include "report/source_text.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>

enum { HEAT_COLS = 5, NUMBER_COLS = 5 };

static const char *const side_names[SIDE_COUNT] = {"base", "new"};

static enum side side_count(const struct report *report) {
    return report->analysis->is_comparison ? SIDE_COUNT : 1;
}

/* As wide as the longest heading. */
static int value_cols(const struct report *report) {
    return report->analysis->is_comparison ? 10 : 9;
}

/* Prints the line, safely, and empties it. */
static void end_line(const struct report *report, struct buffer *line) {
    while (line->length && line->data[line->length - 1] == ' ')
        buffer_set_length(line, line->length - 1);
    report_print_name(report, buffer_span(line), "");
    buffer_clear(line);
}

void source_text_heading(const struct report *report) {
    const struct analysis *analysis = report->analysis;
    if (!analysis->is_comparison) {
        report_print_heading(report);
        return;
    }
    struct buffer line = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        buffer_printf(&line, "%-5s", side_names[side]);
        run_set_add_side_name(&analysis->run_set, side, &line);
        buffer_printf(&line, "   %s %s", analysis->type.name,
                      report_value(report, analysis->whole[side]).text);
        if (query_is_filtered(&analysis->query))
            buffer_printf(&line, "   the filters keep %s",
                          report_value(report, analysis->kept[side]).text);
        end_line(report, &line);
    }
    end_line(report, &line);
    buffer_release(&line);
}

static void print_title(const struct report *report, const struct listing *listing,
                        struct buffer *line) {
    const struct analysis *analysis = report->analysis;
    buffer_add(line, rows_get(&analysis->rows, listing->row)->name);
    for (enum side side = SIDE_BASE; side < side_count(report); side++) {
        const int64_t whole = (report->is_relative ? analysis->kept : analysis->whole)[side];
        buffer_add_text(line, "   ");
        if (analysis->is_comparison)
            buffer_printf(line, "%s: ", side_names[side]);
        buffer_printf(line, "self %s, total %s, %s of %s",
                      report_value(report, listing->self[side]).text,
                      report_value(report, listing->total[side]).text,
                      percent_format((double)listing->total[side], (double)whole).text,
                      report->is_relative ? "kept" : "all");
    }
    end_line(report, line);
}

static void print_origin(const struct report *report, const struct listing_part *part,
                         struct buffer *line) {
    const struct source_file *file = part->file;
    buffer_add(line, file ? part->recorded_path : SPAN("The profile names no file for this"));
    if (report->analysis->is_comparison && part->has_side[SIDE_BASE] != part->has_side[SIDE_NEW])
        buffer_printf(line, " (%s only)", side_names[part->has_side[SIDE_NEW]]);
    if (file && !file->path)
        buffer_add_text(line, " was not found; name its folder with --source DIR. Looked at:");
    else if (file && !span_is(part->recorded_path, file->path))
        buffer_printf(line, ", read from %s", file->path);
    end_line(report, line);
    for (size_t i = 0; file && !file->path && i < file->places.count; i++) {
        buffer_printf(line, "  %s", file->places.items[i]);
        end_line(report, line);
    }
    if (part->misfit)
        buffer_printf(line, "Warning: %s.", part->misfit);
    else if (part->is_newer)
        buffer_add_text(line, "(The file is newer than the recording.)");
    if (line->length)
        end_line(report, line);
    if (part->caution) {
        buffer_printf(line, "Note: %s.", part->caution);
        end_line(report, line);
    }
}

static void print_column_names(const struct report *report, struct buffer *line) {
    for (enum side side = SIDE_BASE; side < side_count(report); side++)
        buffer_printf(line, "%*s self %*s total %*s ", value_cols(report) - 5,
                      report->analysis->is_comparison ? side_names[side] : "",
                      value_cols(report) - 6,
                      report->analysis->is_comparison ? side_names[side] : "", HEAT_COLS, "");
    buffer_printf(line, "%*s", NUMBER_COLS, "line");
    end_line(report, line);
}

static void add_value(const struct report *report, int64_t value, struct buffer *line) {
    buffer_printf(line, "%*s ", value_cols(report), value ? report_value(report, value).text : ".");
}

static void print_callee(const struct report *report, const struct line_callee *callee,
                         size_t indent_cols, struct buffer *line) {
    const int gutter_cols = (int)side_count(report) * (2 * value_cols(report) + HEAT_COLS + 3);
    buffer_printf(line, "%*s-> ", gutter_cols + NUMBER_COLS + 4 + (int)indent_cols, "");
    for (enum side side = SIDE_BASE; side < side_count(report); side++)
        buffer_printf(line, "%s%s ", side == SIDE_NEW ? "to " : "",
                      report_value(report, callee->total[side]).text);
    buffer_add(line, rows_get(&report->analysis->rows, callee->row)->name);
    buffer_add_text(line, callee->is_inlined ? " (inlined)" : "");
    end_line(report, line);
}

static void print_line(const struct report *report, const struct listing *listing,
                       const struct listing_line *source, bool is_hottest, struct buffer *line) {
    for (enum side side = SIDE_BASE; side < side_count(report); side++) {
        add_value(report, source->self[side], line);
        add_value(report, source->total[side], line);
        buffer_printf(line, "%-*.*s ", HEAT_COLS,
                      (int)ceil(listing_heat(listing, source, side) * HEAT_COLS), "#####");
    }
    if (listing_shown_number(source))
        buffer_printf(line, "%*d%s%c", NUMBER_COLS, listing_shown_number(source),
                      is_hottest ? ">" : " ", listing_edit_mark(source));
    else
        buffer_printf(line, "%*s  (no line recorded)", NUMBER_COLS, "?");
    const size_t text_start = line->length;
    listing_add_text(source, line);
    const size_t indent_cols = strspn(buffer_text(line) + text_start, " ");
    end_line(report, line);
    for (size_t i = 0; i < source->callees.count; i++)
        print_callee(report, &source->callees.items[i], indent_cols, line);
}

void source_text_print(const struct report *report, const struct listing *listing) {
    struct buffer line = {0};
    print_title(report, listing, &line);
    for (size_t i = 0; i < listing->parts.count; i++) {
        const struct listing_part *part = &listing->parts.items[i];
        const size_t hottest = i == 0 ? listing_hottest_line(part) : SIZE_MAX;
        print_origin(report, part, &line);
        print_column_names(report, &line);
        for (size_t at = 0; at < part->lines.count; at++)
            print_line(report, listing, &part->lines.items[at], at == hottest, &line);
        end_line(report, &line);
    }
    buffer_release(&line);
}
