#include "report/diff_markdown.h"

#include "base/text.h"

/* In a code span a name cannot be markup, a link or a mention. A table still ends a cell at a bar,
 * so one is escaped there. */
static void print_code(FILE *out, struct span text, bool is_in_table) {
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < safe.length; i++) {
        run = safe.data[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    for (size_t i = 0; i <= longest; i++)
        putc('`', out);
    fputs(longest || !safe.length ? " " : "", out);
    for (size_t i = 0; i < safe.length; i++) {
        const bool is_escaped =
            safe.data[i] == '|' || (safe.data[i] == '\\' && safe.data[i + 1] == '|');
        if (is_in_table && is_escaped)
            fputs(safe.data[i] == '|' ? "\\|" : "\\ ", out);
        else
            putc(safe.data[i], out);
    }
    fputs(longest ? " " : "", out);
    for (size_t i = 0; i <= longest; i++)
        putc('`', out);
    buffer_release(&safe);
}

static void print_name(const struct diff_report *diff, uint32_t row, bool is_in_table) {
    print_code(diff->report.out, rows_get(&diff->report.analysis->rows, row)->name, is_in_table);
}

/* For sentences, which may quote a profile. Clears the text. */
static void print_prose(FILE *out, const char *before, struct buffer *text, const char *after) {
    struct buffer safe = {0};
    text_add_safe(&safe, buffer_span(text));
    fputs(before, out);
    for (size_t i = 0; i < safe.length; i++) {
        if (strchr("\\`*_[]<>|~&#@!$", safe.data[i]))
            putc('\\', out);
        putc(safe.data[i], out);
    }
    fputs(after, out);
    buffer_release(&safe);
    buffer_clear(text);
}

static void print_culprits(const struct diff_report *diff, struct buffer *text) {
    FILE *out = diff->report.out;
    for (size_t i = 0; i < diff->culprits.count; i++) {
        const struct culprit *culprit = &diff->culprits.items[i];
        fprintf(out, "%s%zu. ", i ? "" : "\n", i + 1);
        print_name(diff, culprit->row, false);
        diff_add_culprit(diff->comparison, culprit, text);
        print_prose(out, ": ", text, "");
        for (size_t j = culprit->path.count; j > 1; j--) {
            fputs(j == culprit->path.count ? "\n   - called from " : " < ", out);
            print_name(diff, culprit->path.items[j - 2], false);
        }
        if (culprit->cost == COST_TOTAL && culprit->hot_row) {
            fputs("\n   - mostly through ", out);
            print_name(diff, culprit->hot_row, false);
        }
        putc('\n', out);
    }
}

static void print_pairings(const struct diff_report *diff) {
    const struct analysis *analysis = diff->report.analysis;
    FILE *out = diff->report.out;
    size_t generated = 0;
    if (analysis->aliases.count)
        fputs("\nTaken as one function (`--exact-names` keeps them apart):\n\n", out);
    for (size_t i = 0; i < analysis->aliases.count; i++) {
        const struct alias *alias = &analysis->aliases.items[i];
        if (!alias->is_renamed && generated++ >= diff->report.limit)
            continue;
        fputs("- ", out);
        print_code(out, alias->name, false);
        fputs(alias->is_renamed ? " was renamed to " : " is shown as ", out);
        print_name(diff, alias->row, false);
        putc('\n', out);
    }
    if (generated > diff->report.limit)
        fprintf(out, "- and %zu more\n", generated - diff->report.limit);
}

static void print_group(const struct diff_report *diff, const struct comparison *group,
                        const uint32_t *order, struct span name, void *text) {
    FILE *out = diff->report.out;
    const size_t count = diff_shown_rows(diff, group);
    if (name.length) {
        putc('\n', out);
        print_code(out, name, false);
        diff_add_headline(group, text);
        print_prose(out, ": ", text, "\n");
    }
    if (count)
        fputs("\n| Function | Base self | New self | Change | Ratio "
              "| Base total | New total | Change | Ratio |\n"
              "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
              out);
    for (size_t i = 0; i < count; i++) {
        struct short_text cells[DIFF_CELLS];
        diff_fill_cells(group, &group->rows.items[order[i]], cells);
        fputs("| ", out);
        print_name(diff, group->rows.items[order[i]].row, true);
        for (size_t j = 0; j < DIFF_CELLS; j++) {
            buffer_add_text(text, cells[j].text);
            print_prose(out, " | ", text, j + 1 < DIFF_CELLS ? "" : " |\n");
        }
    }
    diff_add_omitted(group, count, text);
    if (count < group->rows.count)
        print_prose(out, "\nNot shown: ", text, ".\n");
}

void diff_print_markdown(const struct diff_report *diff) {
    FILE *out = diff->report.out;
    struct buffer text = {0};
    diff_add_headline(diff->comparison, &text);
    print_prose(out, "**", &text, "**\n");
    if (diff->gate_failure) {
        buffer_add_text(&text, diff->gate_failure);
        print_prose(out, "\n**Failed:** ", &text, ".\n");
    }
    print_culprits(diff, &text);
    print_pairings(diff);
    for (size_t i = 0; i < diff->warnings.count; i++) {
        buffer_add_text(&text, diff->warnings.items[i]);
        print_prose(out, "\n> Warning: ", &text, ".\n");
    }
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        diff_add_side(diff->report.analysis, side, &text);
        print_prose(out, side == SIDE_BASE ? "\nBase: " : "New: ", &text, ".\n");
    }
    diff_add_method(diff->comparison, &text);
    if (diff->comparison->significant_count)
        buffer_add_text(&text, " A " NOISE_MARK " marks a change within noise.");
    print_prose(out, "", &text, "\n");
    diff_each_group(diff, print_group, &text);
    buffer_release(&text);
}
