#include "report/diff_lines.h"

#include "base/text.h"

static const char *const edit_names[] = {[EDIT_NONE] = NULL,
                                         [EDIT_ADDED] = "added",
                                         [EDIT_REWRITTEN] = "edited",
                                         [EDIT_REMOVED] = "removed"};

void diff_add_line_place(const struct changed_line *line, struct buffer *out) {
    buffer_printf(out, "%s:%d", line->short_path, changed_line_number(line));
}

void diff_add_line_change(const struct comparison *comparison, const struct changed_line *line,
                          struct buffer *out) {
    const struct change *change = &line->change;
    buffer_printf(out, "%s (%s to %s)",
                  comparison_format_change(comparison, change_amount(change)).text,
                  comparison_format(comparison, change->value[SIDE_BASE]).text,
                  comparison_format(comparison, change->value[SIDE_NEW]).text);
    if (line->edit)
        buffer_printf(out, ", line %s", edit_names[line->edit]);
}

/* Prints the text safely, without its end if it is too wide, and clears it. */
static void print_within(FILE *out, struct buffer *text, size_t cols) {
    const bool is_cut = text_width(buffer_span(text)) > cols;
    text_print_safe(out, is_cut ? text_head_within(buffer_span(text), cols - strlen("..."))
                                : buffer_span(text));
    fputs(is_cut ? "...\n" : "\n", out);
    buffer_clear(text);
}

/* A long path loses its first folders. */
static void add_place_within(const struct changed_line *line, size_t cols, struct buffer *out) {
    struct buffer place = {0};
    diff_add_line_place(line, &place);
    struct span rest = buffer_span(&place);
    while (text_width(rest) > cols && span_find(rest, '/') != SPAN_NOT_FOUND)
        span_take_until(&rest, '/');
    buffer_add(out, rest);
    buffer_release(&place);
}

static bool is_noted_above(const struct diff_report *diff, size_t index) {
    const struct culprit_lines *all = diff->lines.items;
    for (size_t i = 0; i < index; i++)
        if (all[i].is_newer && strcmp(all[i].items[0].file, all[index].items[0].file) == 0)
            return true;
    return false;
}

void diff_print_lines(const struct diff_report *diff, size_t index, size_t cols) {
    const struct culprit_lines *lines = &diff->lines.items[index];
    FILE *out = diff->report.out;
    struct buffer text = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const struct changed_line *line = &lines->items[i];
        buffer_add_text(&text, "   at ");
        add_place_within(line, cols / 2, &text);
        buffer_add_text(&text, "  ");
        diff_add_line_change(diff->comparison, line, &text);
        if (line->callee) {
            const struct span name = rows_get(&diff->report.analysis->rows, line->callee)->name;
            buffer_add_text(&text, ", calling ");
            const size_t room = cols - MIN(text_width(buffer_span(&text)), cols);
            if (text_width(name) <= room)
                buffer_add(&text, name);
            else
                short_names_add_fitted(diff->short_names, line->callee,
                                       (struct name_fit){MAX(room, cols / 5), "...", true}, &text);
        }
        print_within(out, &text, cols);
        if (line->text) {
            buffer_printf(&text, "      | %s", line->text);
            print_within(out, &text, cols);
        }
    }
    if (lines->is_guessed)
        fputs("   (" GUESSED_LINES_NOTE ")\n", out);
    if (lines->misfit)
        buffer_printf(&text, "   Warning: %s", lines->misfit);
    else if (lines->is_newer && !is_noted_above(diff, index))
        buffer_printf(&text, "   (%s is newer than the recording)",
                      span_basename(span_of(lines->items[0].short_path)).data);
    diff_print_wrapped(out, &text, cols);
    buffer_release(&text);
}

static void write_number(struct json_writer *json, const char *key, int32_t number) {
    if (number)
        json_write_integer(json, key, number);
    else
        json_write_text(json, key, NULL);
}

void diff_write_lines(const struct diff_report *diff, size_t index, struct json_writer *json) {
    const struct culprit_lines *lines = &diff->lines.items[index];
    const struct rows *rows = &diff->report.analysis->rows;
    json_open_array(json, "lines");
    for (size_t i = 0; i < lines->count; i++) {
        const struct changed_line *line = &lines->items[i];
        json_open_object(json, NULL);
        json_write_span(json, "function", rows_get(rows, lines->row)->name);
        json_write_text(json, "file", line->file);
        json_write_text(json, "path", line->short_path);
        write_number(json, "line", changed_line_number(line));
        write_number(json, "base_line", line->numbers[SIDE_BASE]);
        write_number(json, "new_line", line->numbers[SIDE_NEW]);
        diff_write_sides(json, diff->comparison, "", &line->change);
        json_write_double(json, "change", diff_scaled_amount(diff->comparison, &line->change));
        json_write_text(json, "text", line->text);
        json_write_text(json, "edit", edit_names[line->edit]);
        json_write_text(json, "callee",
                        line->callee ? rows_get(rows, line->callee)->name.data : NULL);
        json_close_object(json);
    }
    json_close_array(json);
    json_write_bool(json, "lines_guessed", lines->is_guessed);
    json_write_text(json, "source_warning", lines->misfit);
}
