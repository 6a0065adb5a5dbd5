#include "report/diff_markdown.h"

#include "report/diff_lines.h"
#include "report/markdown.h"

/* GitHub refuses a comment of over 65,536 characters. Lists stop once the page is this long. */
enum { CULPRITS_END_BYTES = 16000, WARNINGS_END_BYTES = 22000, PAGE_END_BYTES = 30000 };
enum { MOST_CALLERS = 4, MOST_PAIRINGS = 10 };

struct page {
    const struct diff_report *diff;
    struct buffer out;
    struct buffer text; /* what is to be added next */
    size_t groups_left_out;
};

/* The length of the folders of a file's absolute path, if the text starts with one. */
static size_t folders_length(struct span text) {
    if (!span_starts_with(text, "/") && !span_starts_with(text, "file://"))
        return 0;
    size_t end = span_starts_with(text, "/") ? 0 : strlen("file:");
    while (end < text.length && !strchr(" :)],", text.data[end]))
        end++;
    const struct span name = span_basename(span_head(text, end));
    return span_find(name, '.') == SPAN_NOT_FOUND ? 0 : end - name.length;
}

static size_t input_folders_length(const struct run_set *run_set, struct span text) {
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct profile *profile = run_set->runs.items[i].indexed->profile;
        struct span name = profile_string(profile, profile->meta.name);
        if (source_path_is_portable(name) || !span_starts_with(text, name.data))
            continue;
        name.length -= span_ends_with(name, "/");
        return name.length - span_basename(name).length;
    }
    return 0;
}

/* Where files were on some machine means nothing to the readers of a pull request. */
static struct span without_folders(struct page *page) {
    struct buffer kept = {0};
    for (struct span rest = buffer_span(&page->text); rest.length; rest = span_from(rest, 1)) {
        if (!kept.length || strchr(" ([", kept.data[kept.length - 1])) {
            const size_t of_input =
                input_folders_length(&page->diff->report.analysis->run_set, rest);
            rest = span_from(rest, of_input ? of_input : folders_length(rest));
        }
        buffer_add(&kept, span_head(rest, 1));
    }
    buffer_release(&page->text);
    page->text = kept;
    return buffer_span(&page->text);
}

/* These two use up the page's text. */
static void add_prose(struct page *page, const char *before, const char *after) {
    buffer_add_text(&page->out, before);
    markdown_add_prose(&page->out, without_folders(page));
    buffer_add_text(&page->out, after);
    buffer_clear(&page->text);
}

static void add_code(struct page *page, const char *before) {
    buffer_add_text(&page->out, before);
    markdown_add_code(&page->out, without_folders(page));
    buffer_clear(&page->text);
}

static void add_name(struct page *page, const char *before, uint32_t row) {
    buffer_add(&page->text, rows_get(&page->diff->report.analysis->rows, row)->name);
    add_code(page, before);
}

static void add_lines(struct page *page, const struct culprit_lines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        const struct changed_line *line = &lines->items[i];
        diff_add_line_place(line, &page->text);
        add_code(page, "   - at ");
        diff_add_line_change(page->diff->comparison, line, &page->text);
        add_prose(page, ": ", "");
        if (line->callee)
            add_name(page, ", calling ", line->callee);
        buffer_add_byte(&page->out, '\n');
        if (line->text)
            markdown_add_block(&page->out, "     ", span_of(line->short_path), span_of(line->text));
    }
    if (lines->is_guessed)
        buffer_add_text(&page->out, "   - " GUESSED_LINES_NOTE "\n");
    if (lines->misfit) {
        buffer_add_text(&page->text, lines->misfit);
        add_prose(page, "   - Warning: ", ".\n");
    }
}

static void add_callers(struct page *page, const id_vector *path) {
    if (path->count < 2)
        return;
    const size_t count = MIN(path->count - 1, MOST_CALLERS);
    for (size_t i = 0; i < count; i++)
        add_name(page, i ? " < " : "   - called from ", path->items[path->count - 2 - i]);
    buffer_add_text(&page->out, count + 1 < path->count ? " < ...\n" : "\n");
}

static void add_culprit(struct page *page, size_t index) {
    const struct diff_report *diff = page->diff;
    const struct culprit *culprit = &diff->culprits.items[index];
    const struct culprit_lines *lines = &diff->lines.items[index];
    buffer_printf(&page->out, "\n%zu. ", index + 1);
    if (culprit->is_collector)
        buffer_add_text(&page->out, COLLECTOR_NAME);
    else
        add_name(page, "", culprit->row);
    diff_add_culprit(diff->comparison, culprit, &page->text);
    add_prose(page, ": ", "\n");
    if (culprit->cost == COST_TOTAL && culprit->hot_row &&
        !(lines->count && lines->items[0].callee == culprit->hot_row)) {
        add_name(page, "   - mostly through ", culprit->hot_row);
        buffer_add_byte(&page->out, '\n');
    }
    if (culprit->allocator_row) {
        add_name(page,
                 change_amount(&culprit->change) > 0 ? "   - more is allocated by "
                                                     : "   - less is allocated by ",
                 culprit->allocator_row);
        buffer_add_byte(&page->out, '\n');
    }
    add_lines(page, lines);
    if (!culprit->is_collector)
        add_callers(page, &culprit->path);
}

static void add_findings(struct page *page) {
    const struct diff_report *diff = page->diff;
    size_t shown = 0;
    while (shown < diff->culprits.count && page->out.length < CULPRITS_END_BYTES)
        add_culprit(page, shown++);
    if (shown < diff->culprits.count)
        buffer_printf(&page->out, "\nNot shown: %zu more.\n", diff->culprits.count - shown);
    for (shown = 0; shown < diff->warnings.count && page->out.length < WARNINGS_END_BYTES;
         shown++) {
        buffer_add_text(&page->text, diff->warnings.items[shown]);
        add_prose(page, "\n> Warning: ", ".\n");
    }
    if (shown < diff->warnings.count)
        buffer_printf(&page->out, "\n> Not shown: %zu more.\n", diff->warnings.count - shown);
}

static void add_method(struct page *page) {
    const struct diff_report *diff = page->diff;
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        diff_add_side(diff->report.analysis, side, &page->text);
        add_prose(page, side == SIDE_BASE ? "\n- Base: " : "- New: ", ".\n");
    }
    diff_add_method(diff->comparison, &page->text);
    if (diff->comparison->significant_count)
        buffer_add_text(&page->text, " A " NOISE_MARK " marks a change within noise.");
    add_prose(page, "- ", "\n");
}

static void add_pairings(struct page *page) {
    const alias_vector *aliases = &page->diff->report.analysis->aliases;
    size_t shown = 0;
    if (aliases->count)
        buffer_add_text(&page->out,
                        "\nTaken as one function (`--exact-names` keeps them apart):\n\n");
    for (int is_renamed = 1; is_renamed >= 0; is_renamed--)
        for (size_t i = 0; i < aliases->count; i++) {
            const struct alias *alias = &aliases->items[i];
            if (alias->is_renamed != is_renamed || shown == MOST_PAIRINGS ||
                page->out.length >= PAGE_END_BYTES)
                continue;
            buffer_add(&page->text, alias->name);
            add_code(page, "- ");
            add_name(page, is_renamed ? " was renamed to " : " is shown as ", alias->row);
            buffer_add_byte(&page->out, '\n');
            shown++;
        }
    if (shown < aliases->count)
        buffer_printf(&page->out, "- and %zu more\n", aliases->count - shown);
}

static void add_row(struct page *page, const struct comparison *group,
                    const struct changed_row *row) {
    struct short_text cells[DIFF_CELLS];
    diff_fill_cells(group, row, cells);
    buffer_add_text(&page->out, "| ");
    buffer_add(&page->text, rows_get(&group->analysis->rows, row->row)->name);
    markdown_add_cell_code(&page->out, without_folders(page));
    buffer_clear(&page->text);
    for (size_t i = 0; i < DIFF_CELLS; i++) {
        buffer_add_text(&page->text, cells[i].text);
        add_prose(page, " | ", i + 1 < DIFF_CELLS ? "" : " |\n");
    }
}

static void add_group(const struct diff_report *diff, const struct comparison *group,
                      const uint32_t *order, struct span name, void *context) {
    struct page *page = context;
    if (name.length && page->out.length >= PAGE_END_BYTES) {
        page->groups_left_out++;
        return;
    }
    if (name.length) {
        buffer_add_byte(&page->out, '\n');
        markdown_add_code(&page->out, name);
        diff_add_headline(group, &page->text);
        add_prose(page, ": ", "\n");
    }
    const size_t count = diff_shown_rows(diff, group);
    if (count)
        buffer_add_text(&page->out, "\n| Function | Base self | New self | Change | Ratio "
                                    "| Base total | New total | Change | Ratio |\n"
                                    "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    size_t shown = 0;
    while (shown < count && page->out.length < PAGE_END_BYTES)
        add_row(page, group, &group->rows.items[order[shown++]]);
    if (shown < group->rows.count) {
        diff_add_omitted(group, shown, &page->text);
        add_prose(page, "\nNot shown: ", ".\n");
    }
}

void diff_print_markdown(const struct diff_report *diff) {
    struct page page = {.diff = diff};
    verdict_add_headline(diff->verdict, NULL, &page.text);
    add_prose(&page, "**", "**\n");
    diff_add_totals(diff->verdict, &page.text);
    add_prose(&page, "", "\n");
    verdict_add_reach(diff->verdict, &page.text);
    if (page.text.length)
        add_prose(&page, "", "\n");
    if (diff->gate_failure) {
        buffer_add_text(&page.text, diff->gate_failure);
        add_prose(&page, "\n**Failed:** ", ".\n");
    }
    add_findings(&page);
    buffer_add_text(&page.out,
                    "\n<details>\n<summary>Functions, and what was compared</summary>\n");
    add_method(&page);
    add_pairings(&page);
    diff_each_group(diff, add_group, &page);
    if (page.groups_left_out)
        buffer_printf(&page.out, "\nNot shown: %zu more groups.\n", page.groups_left_out);
    buffer_add_text(&page.out, "\n</details>\n");
    fputs(buffer_text(&page.out), diff->report.out);
    buffer_release(&page.out);
    buffer_release(&page.text);
}
