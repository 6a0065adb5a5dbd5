/* A sheet of the keys in force, by task, and below it every command in full. Both follow from the
 * command table. A search leaves only the commands that match. */
#include "ui/commands/commands.h"
#include "ui/widgets/list.h"

#include <stdio.h>

enum {
    SHEET_COLUMN = 26,
    WIDE_SHEET_COLUMN = 38,
    FULL_COLUMN = 98,
    MOST_COLUMNS = 8,
    KEYS_WIDTH = 16,
    NAME_WIDTH = 22
};

/* What the sheet calls a command, or several in one row. Any other goes by its name; those without
 * a label are left to the full list. */
static const struct brief {
    const char *commands, *label;
} briefs[] = {
    {"left down up right", "move"},
    {"page-up page-down", NULL},
    {"first last", "start, end"},
    {"enter", "zoom in, open"},
    {"back", "go back a step"},
    {"toggle", "expand, collapse"},
    {"hottest", "go to the hot spot"},
    {"view", "open a view"},
    {"previous-view", NULL},
    {"help", NULL},
    {"previous-input next-input fetch-again", "inputs, refetch"},
    {"next-match previous-match", "next, previous"},
    {"search-selection", "find the selection"},
    {"focus ignore", "keep, drop stacks"},
    {"hide", "hide the frame"},
    {"show-from prune-from", "cut above, below"},
    {"type", "sample type"},
    {"own-only", "only your code"},
    {"no-inlines", "merge inlined"},
    {"group", "group by label"},
    {"invert", "leaves first"},
    {"remove reset", "drop a filter, all"},
    {"undo redo", "undo, redo"},
    {"relative", "of all, or kept"},
    {"upward", "flame or icicle"},
    {"mark", "mark as one side"},
    {"layout scale swap", "layout, scale, swap"},
    {"previous-snapshot next-snapshot", "snapshots"},
    {"zoom-in zoom-out", "zoom in, out"},
    {"pan-left pan-right", "earlier, later"},
    {"next-call previous-call", "next, previous call"},
    {"next-thread previous-thread", "threads"},
    {"compare-rest", "range against rest"},
    {"stack", "stack by"},
    {"save copy", "save, copy command"},
    {"edit", "edit the source"},
    {"prompt", "type a command"},
    {"redraw suspend", NULL},
};

struct help_row {
    enum { HELP_HEADING, HELP_BRIEF, HELP_DIVIDER, HELP_FULL } kind;
    struct short_text keys;
    char name[40];    /* with its argument; in a brief row, the label */
    struct span text; /* a heading, or as much of the help as fits */
    int x, y, width;
};

struct help {
    struct list list;
    char *outer_search; /* that was in force before; it is for functions, and means nothing here */
    VECTOR(struct help_row) rows;
};

struct writer {
    struct help *help;
    const struct config *config;
    struct regex *search; /* may be NULL */
    int column_width;
    const char *section;
    bool has_heading; /* the section has had one */
};

static const char *own_search(const struct session *session, const struct help *help) {
    const char *pattern = session->search_pattern;
    return pattern && (!help->outer_search || strcmp(pattern, help->outer_search) != 0) ? pattern
                                                                                        : NULL;
}

static bool show_commands(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)prepared;
    if (is_entering)
        string_replace(&((struct help *)state)->outer_search, session->search_pattern);
    return true;
}

static void add_key(struct short_text *keys, const char *separator, uint32_t key) {
    const size_t length = strlen(keys->text);
    const struct short_text label = key_label(key);
    if (length + strlen(separator) + strlen(label.text) < KEYS_WIDTH)
        snprintf(keys->text + length, sizeof keys->text - length, "%s%.*s", length ? separator : "",
                 KEYS_WIDTH, label.text);
}

/* False if it runs another command. */
static bool binds(const struct binding *binding, struct span name, bool *has_argument) {
    struct span words = span_of(binding->command ? binding->command : "");
    const bool is_its = span_equals(span_take_word(&words), name);
    *has_argument = words.length > 0;
    return is_its;
}

/* Those that open the tabs are shown as one range. */
static bool is_tab_key(uint32_t key, struct span name) {
    return key >= '0' && key <= '9' && span_is(name, "view");
}

/* Up to `most` of the keys that run it bare. */
static void add_keys(const struct config *config, struct span name, size_t most,
                     struct short_text *keys) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0, count = 0; i < config->bindings.count; i++) {
        const struct binding *binding = &config->bindings.items[i];
        bool has_argument = false;
        if (!binds(binding, name, &has_argument))
            continue;
        if (!has_argument && count++ < most)
            add_key(keys, " ", binding->key);
        if (has_argument && is_tab_key(binding->key, name)) {
            lowest = MIN(lowest, binding->key);
            highest = MAX(highest, binding->key);
        }
    }
    if (highest)
        add_key(keys, " ", lowest);
    if (highest > lowest)
        add_key(keys, "-", highest);
}

static void note_section(struct writer *writer, const struct command *command) {
    writer->section = command->section ? command->section : writer->section;
    writer->has_heading &= !command->section;
}

static void add_row(struct writer *writer, const struct help_row *row) {
    const struct span title = span_of(writer->section);
    const size_t aside = row->kind == HELP_BRIEF ? span_find_text(title, " (") : SIZE_MAX;
    if (!writer->has_heading)
        VECTOR_PUSH(writer->help->rows,
                    (struct help_row){HELP_HEADING, .text = span_head(title, aside)});
    writer->has_heading = true;
    VECTOR_PUSH(writer->help->rows, *row);
}

static struct brief brief_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(briefs); i++)
        for (struct span rest = span_of(briefs[i].commands); rest.length;)
            if (span_is(span_take_word(&rest), name))
                return briefs[i];
    return (struct brief){name, name};
}

/* Each key that gives the command an argument has a row of its own. */
static void add_bound_lines(struct writer *writer, struct span name, struct help_row row) {
    for (size_t i = 0; i < writer->config->bindings.count; i++) {
        const struct binding *binding = &writer->config->bindings.items[i];
        bool has_argument = false;
        if (!binds(binding, name, &has_argument) || !has_argument || is_tab_key(binding->key, name))
            continue;
        row.keys = key_label(binding->key);
        snprintf(row.name, sizeof row.name, "%s%s", row.kind == HELP_FULL ? ":" : "",
                 binding->command);
        if (row.kind == HELP_BRIEF && strcmp(binding->command, "view asm") == 0)
            snprintf(row.name, sizeof row.name, "instructions");
        if (!writer->search || regex_matches(writer->search, span_of(binding->command)))
            add_row(writer, &row);
    }
}

static void add_brief_rows(void *context, const struct command *command) {
    struct writer *writer = context;
    note_section(writer, command);
    const struct brief brief = brief_of(command->name);
    struct span names = span_of(brief.commands);
    const bool leads_row =
        brief.label && span_is(span_head(names, span_find(names, ' ')), command->name);
    struct help_row row = {.kind = HELP_BRIEF};
    while (leads_row && names.length)
        add_keys(writer->config, span_take_word(&names), 1, &row.keys);
    snprintf(row.name, sizeof row.name, "%s", leads_row ? brief.label : "");
    for (char *dash; (dash = strchr(row.name, '-'));)
        *dash = ' ';
    if (*row.keys.text)
        add_row(writer, &row);
    add_bound_lines(writer, span_of(command->name), row);
}

static bool is_sought(const struct writer *writer, const struct command *command,
                      const char *keys) {
    const char *const texts[] = {command->name, command->help, brief_of(command->name).label, keys};
    for (size_t i = 0; writer->search && i < COUNT_OF(texts); i++)
        if (texts[i] && regex_matches(writer->search, span_of(texts[i])))
            return true;
    const struct span section = span_of(writer->section);
    return !writer->search ||
           regex_matches(writer->search, span_head(section, span_find(section, '(')));
}

static void add_full_rows(void *context, const struct command *command) {
    struct writer *writer = context;
    note_section(writer, command);
    struct help_row row = {.kind = HELP_FULL};
    add_keys(writer->config, span_of(command->name), SIZE_MAX, &row.keys);
    snprintf(row.name, sizeof row.name, ":%s %s", command->name,
             command->argument ? command->argument : "");
    const bool is_shown = is_sought(writer, command, row.keys.text);
    const size_t room = (size_t)MAX(writer->column_width - 2 - KEYS_WIDTH - NAME_WIDTH, KEYS_WIDTH);
    for (struct span rest = span_of(command->help); is_shown && rest.length;
         row = (struct help_row){.kind = HELP_FULL}) {
        const size_t space = span_find_last(span_head(rest, room + 1), ' ');
        row.text = rest.length > room ? span_head(rest, space) : rest;
        rest = span_from(rest, row.text.length + 1);
        add_row(writer, &row);
    }
    add_bound_lines(writer, span_of(command->name), (struct help_row){.kind = HELP_FULL});
}

/* Sets each section from row `first` on in the first column that it leaves no taller than `height`.
 * False if one fits nowhere. */
static bool place_rows(struct help *help, size_t first, int top, int height, int column_width,
                       int width) {
    struct help_row *rows = help->rows.items;
    const int columns = MIN(width / column_width, MOST_COLUMNS);
    int used[MOST_COLUMNS] = {0};
    for (size_t start = first, end = first; start < help->rows.count; start = end) {
        for (end++; end < help->rows.count && rows[end].kind != HELP_HEADING;)
            end++;
        int column = 0;
        while (column < columns && used[column] + (int)(end - start) > height)
            column++;
        if (column == columns)
            return false;
        for (size_t i = start; i < end; i++) {
            rows[i].x = column * column_width;
            rows[i].y = top + used[column]++;
            rows[i].width = column_width;
        }
        used[column]++;
    }
    return true;
}

/* In columns as short as they can be. Returns the line below them. */
static int add_part(struct writer writer, void (*add)(void *, const struct command *), int top,
                    int width) {
    struct help *help = writer.help;
    const size_t first = help->rows.count;
    commands_visit(add, &writer);
    for (int height = 1; !place_rows(help, first, top, height, writer.column_width, width);)
        height++;
    int bottom = top;
    for (size_t i = first; i < help->rows.count; i++)
        bottom = MAX(bottom, help->rows.items[i].y + 1);
    return bottom;
}

static void lay_out(struct session *session, void *state, struct area *area) {
    struct help *help = state;
    const int width = MAX(area->width, 1);
    const char *pattern = own_search(session, help);
    struct error ignored;
    struct writer writer = {help, session->config,
                            pattern ? row_search_compile(pattern, &ignored) : NULL, .section = ""};
    int top = 0;
    help->rows.count = 0;
    if (!pattern) {
        writer.column_width = MIN(width / MAX(width / SHEET_COLUMN, 1), WIDE_SHEET_COLUMN);
        top = add_part(writer, add_brief_rows, 0, width) + 1;
        VECTOR_PUSH(help->rows,
                    (struct help_row){
                        HELP_DIVIDER,
                        .text = SPAN("Every command, with its keys and its name at the prompt"),
                        .y = top, .width = width});
        top += 2;
    }
    writer.column_width = width / MAX(width / FULL_COLUMN, 1);
    list_set_count(&help->list, (size_t)add_part(writer, add_full_rows, top, width));
    if (!help->rows.count)
        area_printf((struct area[]){area_take_top(area, 1)}, session_style(session, ROLE_FAINT),
                    " No command matches.");
    regex_free(writer.search);
}

static void draw_row(const struct pen *pen, const struct help_row *row, struct area cell) {
    enum { BRIEF_KEYS_WIDTH = 6 };
    const struct style faint = pen_style(pen, ROLE_FAINT);
    area_take_left(&cell, 1);
    if (row->kind == HELP_DIVIDER) {
        area_write(&cell, faint, row->text);
        return;
    }
    if (row->kind == HELP_HEADING) {
        area_write(&cell, pen_style(pen, ROLE_TITLE), row->text);
        area_take_left(&cell, 1);
        area_take_right(&cell, 1);
        area_repeat(cell, "─", faint);
        return;
    }
    struct area keys =
        area_take_left(&cell, row->kind == HELP_FULL
                                  ? KEYS_WIDTH
                                  : MAX(BRIEF_KEYS_WIDTH, columns_of(span_of(row->keys.text)) + 1));
    area_write(&keys, pen_style(pen, ROLE_KEY), span_of(row->keys.text));
    struct area name = area_take_left(&cell, row->kind == HELP_FULL ? NAME_WIDTH : cell.width);
    area_write(&name, row->kind == HELP_FULL ? faint : pen_style(pen, ROLE_TEXT),
               span_trim(span_of(row->name)));
    area_write(&cell, pen_style(pen, ROLE_TEXT), row->text);
}

static void draw_help_line(const struct pen *pen, void *state, size_t index, struct area line) {
    const struct help *help = state;
    for (size_t i = 0; i < help->rows.count; i++) {
        const struct help_row *row = &help->rows.items[i];
        if (row->y == (int)index)
            draw_row(pen, row, area_part(line, row->x, 0, row->width, 1));
    }
}

static bool act_help(struct session *session, void *state, enum action action) {
    struct help *help = state;
    const bool has_search = own_search(session, help) != NULL;
    struct error ignored;
    if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        return true; /* all that is shown matches */
    if (action != ACTION_BACK && action != ACTION_ENTER)
        return false;
    if (has_search)
        session_set_search(session, help->outer_search ? help->outer_search : "", &ignored);
    if (!has_search || action == ACTION_ENTER)
        session_open_view(session, session->earlier_view);
    return true;
}

static void release_help(void *state) {
    struct help *help = state;
    VECTOR_RELEASE(help->rows);
    free(help->outer_search);
}

const struct view view_help = {
    .name = "help",
    .title = "Help",
    .hints = {{"back", "back"},
              {"page-down", "every command"},
              {"search", "search"},
              {"prompt", "command"}},
    .works_when_empty = true,
    .has_no_tab = true,
    .state_size = sizeof(struct help),
    .show = show_commands,
    .release = release_help,
    .act = act_help,
    .list = &(const struct list_ops){.draw_heading = lay_out,
                                     .draw_line = draw_help_line,
                                     .has_no_cursor = true},
};
