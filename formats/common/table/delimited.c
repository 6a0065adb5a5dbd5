#include "formats/common/table/delimited.h"

static struct span without_cr(struct span text) {
    return span_head(text, text.length - (text.length && text.data[text.length - 1] == '\r'));
}

/* The offset of the quote that closes a cell whose inside starts `text`, or SPAN_NOT_FOUND. */
static size_t find_closing_quote(struct span text) {
    for (size_t at = 0;; at += 2) {
        const size_t next = span_find(span_from(text, at), '"');
        if (next == SPAN_NOT_FOUND)
            return next;
        at += next;
        if (at + 1 == text.length || text.data[at + 1] != '"')
            return at;
    }
}

/* A spreadsheet that saves TSV quotes the cells that hold quotes or separators of lists. */
static struct cell tsv_cell(struct span raw) {
    if (raw.length > 2 && raw.data[0] == '"' &&
        find_closing_quote(span_from(raw, 1)) == raw.length - 2) {
        const struct span inside = {raw.data + 1, raw.length - 2};
        if (span_find(inside, '"') != SPAN_NOT_FOUND || span_find(inside, ',') != SPAN_NOT_FOUND ||
            span_find(inside, ';') != SPAN_NOT_FOUND)
            return (struct cell){inside, CELL_BACKSLASHES | CELL_DOUBLED_QUOTES};
    }
    return (struct cell){raw, CELL_BACKSLASHES};
}

static size_t split_unquoted(struct delimited *table, struct span text, bool is_whole,
                             size_t most_cells) {
    const size_t end = span_find(text, '\n');
    if (end == SPAN_NOT_FOUND && !is_whole)
        return 0;
    struct span line = without_cr(span_head(text, end));
    for (size_t tab = 0; tab != SPAN_NOT_FOUND && table->cells.count < most_cells;) {
        tab = span_find(line, table->separator);
        VECTOR_PUSH(table->cells, tsv_cell(span_head(line, tab)));
        line = span_from(span_from(line, tab), 1);
    }
    return end == SPAN_NOT_FOUND ? text.length : end + 1;
}

/* Takes a cell up to the separator or line end that follows it. */
static struct cell take_cell(struct delimited *table, struct span *rest) {
    struct cell cell = {.escapes = table->separator == '\t' ? CELL_BACKSLASHES : 0};
    while (rest->length && rest->data[0] == ' ')
        *rest = span_from(*rest, 1);
    const bool is_quoted = rest->length && rest->data[0] == '"';
    if (is_quoted) {
        *rest = span_from(*rest, 1);
        const size_t closing = find_closing_quote(*rest);
        table->is_unclosed = closing == SPAN_NOT_FOUND;
        cell = (struct cell){span_head(*rest, closing), cell.escapes | CELL_DOUBLED_QUOTES};
        *rest = span_from(*rest, cell.raw.length + 1);
    }
    size_t end = 0;
    while (end < rest->length && rest->data[end] != table->separator && rest->data[end] != '\n')
        end++;
    if (!is_quoted)
        cell.raw = without_cr(span_head(*rest, end));
    else if (span_trim(span_head(*rest, end)).length) /* the quotes did not enclose it after all */
        cell.raw = (struct span){cell.raw.data - 1, cell.raw.length + 2 + end};
    *rest = span_from(*rest, end);
    return cell;
}

size_t delimited_split(struct delimited *table, struct span text, bool is_whole,
                       size_t most_cells) {
    table->cells.count = 0;
    table->is_unclosed = false;
    if (!table->has_quoting)
        return split_unquoted(table, text, is_whole, most_cells);
    for (struct span rest = text;; rest = span_from(rest, 1)) {
        const struct cell cell = take_cell(table, &rest);
        if (table->cells.count < most_cells)
            VECTOR_PUSH(table->cells, cell);
        if (!rest.length)
            return is_whole ? text.length : 0;
        if (rest.data[0] == '\n')
            return text.length - rest.length + 1;
    }
}
