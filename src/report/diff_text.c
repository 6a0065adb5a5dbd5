#include "report/diff_text.h"

#include "base/text.h"
#include "report/diff_lines.h"

enum { LINE_COLS = 100, LEAST_NAME_COLS = 20, MOST_PATH_LINES = 3 };

/* Appends safe text of at most `cols` columns, which loses its start if it must. */
static void add_fitted(struct buffer *out, struct span text, size_t cols) {
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    struct span rest = buffer_span(&safe);
    size_t width = text_width(rest);
    if (width > cols) {
        buffer_add_text(out, "...");
        while (width + strlen("...") > cols)
            width -= (size_t)text_character_width(text_take_character(&rest));
    }
    buffer_add(out, rest);
    buffer_release(&safe);
}

/* A short name has kept what tells it apart near its start, so it loses its end if it must. */
static void add_name(struct buffer *out, const struct diff_report *diff, uint32_t id, size_t cols) {
    const struct analysis *analysis = diff->report.analysis;
    const struct row *row = rows_get(&analysis->rows, id);
    if (text_width(row->name) <= cols || analysis->query.raw_names || row->role != ROW_FRAME) {
        add_fitted(out, row->name, cols);
        return;
    }
    struct buffer name = {0};
    short_names_add_fitted(diff->short_names, id, (struct name_fit){cols, "...", true}, &name);
    const bool is_cut = text_width(buffer_span(&name)) > cols;
    text_add_safe(out, is_cut ? text_head_within(buffer_span(&name), cols - strlen("..."))
                              : buffer_span(&name));
    buffer_add_text(out, is_cut ? "..." : "");
    buffer_release(&name);
}

/* Prints `text` after a lead of plain ASCII, and clears it. */
static void print_line(const struct diff_report *diff, const char *lead, struct buffer *text) {
    struct buffer line = {0};
    add_fitted(&line, buffer_span(text), LINE_COLS - strlen(lead));
    fprintf(diff->report.out, "%s%s\n", lead, buffer_text(&line));
    buffer_release(&line);
    buffer_clear(text);
}

static void print_named(const struct diff_report *diff, const char *lead, uint32_t row) {
    struct buffer name = {0};
    add_name(&name, diff, row, LINE_COLS - strlen(lead));
    print_line(diff, lead, &name);
    buffer_release(&name);
}

/* The innermost callers matter most, so lines are filled from that end. */
static void print_callers(const struct diff_report *diff, const id_vector *path) {
    static const char lead[] = "   called from ";
    const size_t cols = LINE_COLS - strlen(lead) - strlen(" < ...");
    struct buffer line = {0};
    struct buffer name = {0};
    size_t lines = 0;
    for (size_t i = path->count - 1; i--;) {
        buffer_clear(&name);
        add_name(&name, diff, path->items[i], cols);
        buffer_separate(&line, " <");
        if (line.length &&
            text_width(buffer_span(&line)) + 1 + text_width(buffer_span(&name)) > cols) {
            if (lines + 1 == MOST_PATH_LINES) {
                buffer_add_text(&line, " ...");
                break;
            }
            print_line(diff, lines++ ? "               " : lead, &line);
        }
        buffer_separate(&line, " ");
        buffer_add(&line, buffer_span(&name));
    }
    print_line(diff, lines ? "               " : lead, &line);
    buffer_release(&name);
    buffer_release(&line);
}

static void print_culprits(const struct diff_report *diff) {
    struct buffer text = {0};
    for (size_t i = 0; i < diff->culprits.count; i++) {
        const struct culprit *culprit = &diff->culprits.items[i];
        char number[32];
        snprintf(number, sizeof number, "%zu. ", i + 1);
        putc('\n', diff->report.out);
        if (culprit->is_collector)
            fprintf(diff->report.out, "%s" COLLECTOR_NAME "\n", number);
        else
            print_named(diff, number, culprit->row);
        diff_add_culprit(diff->comparison, culprit, &text);
        print_line(diff, "   ", &text);
        if (culprit->cost == COST_TOTAL && culprit->hot_row)
            print_named(diff, "   mostly through ", culprit->hot_row);
        if (culprit->allocator_row)
            print_named(diff,
                        change_amount(&culprit->change) > 0 ? "   more is allocated by "
                                                            : "   less is allocated by ",
                        culprit->allocator_row);
        else if (culprit->is_collector)
            fputs("   no function allocates differently; compare heap profiles and the collector's "
                  "settings\n",
                  diff->report.out);
        else if (culprit->path.count > 1)
            print_callers(diff, &culprit->path);
        diff_print_lines(diff, i, LINE_COLS);
    }
    buffer_release(&text);
}

static void print_pairings(const struct diff_report *diff) {
    const struct analysis *analysis = diff->report.analysis;
    struct buffer text = {0};
    size_t generated = 0;
    if (analysis->aliases.count)
        fputs("\nTaken as one function (--exact-names keeps them apart):\n", diff->report.out);
    for (size_t i = 0; i < analysis->aliases.count; i++) {
        const struct alias *alias = &analysis->aliases.items[i];
        if (!alias->is_renamed && generated++ >= diff->report.limit)
            continue;
        add_fitted(&text, alias->name, 42);
        buffer_add_text(&text, " -> ");
        add_fitted(&text, rows_get(&analysis->rows, alias->row)->name, 42);
        print_line(diff, alias->is_renamed ? "  renamed   " : "  generated ", &text);
    }
    if (generated > diff->report.limit)
        fprintf(diff->report.out, "  (%zu more; -n 0 shows all)\n", generated - diff->report.limit);
    buffer_release(&text);
}

static void print_table(const struct diff_report *diff, const struct comparison *group,
                        const uint32_t *order, size_t count) {
    static const char *const titles[DIFF_CELLS] = {"base", "new", "change", "ratio",
                                                   "base", "new", "change", "ratio"};
    FILE *out = diff->report.out;
    struct short_text cells[DIFF_CELLS];
    int widths[DIFF_CELLS];
    int halves[COST_COUNT] = {0};
    for (size_t j = 0; j < DIFF_CELLS; j++)
        widths[j] = (int)strlen(titles[j]);
    for (size_t i = 0; i < count; i++) {
        diff_fill_cells(group, &group->rows.items[order[i]], cells);
        for (size_t j = 0; j < DIFF_CELLS; j++)
            widths[j] = MAX(widths[j], (int)strlen(cells[j].text));
    }
    widths[DIFF_CELLS / COST_COUNT] += 2;
    for (size_t j = 0; j < DIFF_CELLS; j++)
        halves[j * COST_COUNT / DIFF_CELLS] += widths[j] + 1;
    fprintf(out, "%-*s  total%s\n", halves[COST_SELF], "self",
            group->noise.is_testable ? " (" NOISE_MARK " marks a change within noise)" : "");
    for (size_t j = 0; j < DIFF_CELLS; j++)
        fprintf(out, "%*s ", widths[j], titles[j]);
    fputs(" name\n", out);
    const int name_cols = LINE_COLS - halves[COST_SELF] - halves[COST_TOTAL] - 1;
    struct buffer name = {0};
    for (size_t i = 0; i < count; i++) {
        diff_fill_cells(group, &group->rows.items[order[i]], cells);
        for (size_t j = 0; j < DIFF_CELLS; j++)
            fprintf(out, "%*s ", widths[j], cells[j].text);
        buffer_clear(&name);
        add_name(&name, diff, group->rows.items[order[i]].row,
                 (size_t)MAX(name_cols, LEAST_NAME_COLS));
        fprintf(out, " %s\n", buffer_text(&name));
    }
    buffer_release(&name);
}

static void print_group(const struct diff_report *diff, const struct comparison *group,
                        const uint32_t *order, struct span name, void *text) {
    const size_t count = diff_shown_rows(diff, group);
    putc('\n', diff->report.out);
    if (name.length) {
        buffer_add(text, name);
        print_line(diff, "", text);
        diff_add_headline(group, text);
        print_line(diff, "", text);
    }
    if (count)
        print_table(diff, group, order, count);
    diff_add_omitted(group, count, text);
    if (count < group->rows.count) {
        buffer_add_text(text, "; -n 0 shows all)");
        print_line(diff, "(", text);
    }
}

void diff_print_text(const struct diff_report *plain) {
    struct diff_report shortened = *plain;
    shortened.short_names = rows_shorten(&plain->report.analysis->rows, NULL);
    const struct diff_report *diff = &shortened;
    struct buffer text = {0};
    verdict_add_headline(diff->verdict,
                         plain->report.analysis->query.raw_names ? NULL : diff->short_names, &text);
    diff_print_wrapped(diff->report.out, &text, LINE_COLS);
    diff_add_totals(diff->verdict, &text);
    diff_print_wrapped(diff->report.out, &text, LINE_COLS);
    verdict_add_reach(diff->verdict, &text);
    diff_print_wrapped(diff->report.out, &text, LINE_COLS);
    print_culprits(diff);
    print_pairings(diff);
    putc('\n', diff->report.out);
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        diff_add_side(diff->report.analysis, side, &text);
        print_line(diff, side == SIDE_BASE ? "Base:  " : "New:   ", &text);
    }
    diff_add_method(diff->comparison, &text);
    print_line(diff, "", &text);
    diff_each_group(diff, print_group, &text);
    short_names_release(shortened.short_names);
    buffer_release(&text);
}
