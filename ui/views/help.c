/* Every command with its keys, from the command table and the bindings in force. */
#include "ui/commands/commands.h"
#include "ui/widgets/list.h"

enum { KEYS_WIDTH = 17, COMMAND_WIDTH = 23, NARROW_WIDTH = 100 };

struct help_line {
    const char *heading; /* NULL for a command */
    struct command command;
};

struct help {
    struct list list;
    VECTOR(struct help_line) lines;
};

static void add_command(void *context, const struct command *command) {
    struct help *help = context;
    if (command->section && help->lines.count)
        VECTOR_PUSH(help->lines, (struct help_line){.heading = ""});
    if (command->section)
        VECTOR_PUSH(help->lines, (struct help_line){.heading = command->section});
    VECTOR_PUSH(help->lines, (struct help_line){.command = *command});
}

static bool show_commands(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)session, (void)prepared, (void)is_entering;
    struct help *help = state;
    if (!help->lines.count)
        commands_visit(add_command, help);
    list_set_count(&help->list, help->lines.count);
    return true;
}

/* The keys that run it bare; failing those, the first and last that give it an argument. */
static void add_keys(const struct config *config, const char *name, struct buffer *out) {
    uint32_t first = 0;
    uint32_t last = 0;
    for (size_t i = 0; i < config->bindings.count; i++) {
        const struct binding *binding = &config->bindings.items[i];
        struct span words = span_of(binding->command ? binding->command : "");
        if (!span_is(span_take_word(&words), name))
            continue;
        const struct short_text key = key_label(binding->key);
        if (!words.length && out->length + strlen(key.text) + 2 < KEYS_WIDTH)
            buffer_printf(out, "%s%s", out->length ? " " : "", key.text);
        first = first ? first : binding->key;
        last = binding->key;
    }
    if (!out->length && first)
        buffer_printf(out, "%s%s%s", key_label(first).text, first == last ? "" : "…",
                      first == last ? "" : key_label(last).text);
}

static void draw_help_line(const struct pen *pen, void *state, size_t index, struct area row) {
    const struct help_line *line = &((struct help *)state)->lines.items[index];
    const struct command *command = &line->command;
    const bool is_narrow = row.width < NARROW_WIDTH;
    if (line->heading) {
        area_printf(&row, pen_style(pen, ROLE_TITLE), " %s", line->heading);
        return;
    }
    struct buffer keys = {0};
    add_keys(pen->session->config, command->name, &keys);
    struct area column = area_take_left(&row, KEYS_WIDTH + 1);
    area_printf(&column, pen_style(pen, ROLE_KEY), "  %s", buffer_text(&keys));
    /* Where there is little room, a command's name stands in for its keys, or follows its help. */
    if (!is_narrow)
        column = area_take_left(&row, COMMAND_WIDTH);
    if (!is_narrow || !keys.length)
        area_printf(&column, pen_style(pen, ROLE_FAINT), ":%s", command->name);
    if (command->argument && !is_narrow)
        area_printf(&column, pen_style(pen, ROLE_FAINT), " %s", command->argument);
    area_write(&row, pen_style(pen, pen->is_match ? ROLE_MATCH : ROLE_TEXT),
               span_of(command->help));
    if (is_narrow && keys.length && (int)strlen(command->name) + 3 <= row.width)
        area_printf(&row, pen_style(pen, ROLE_FAINT), "  :%s", command->name);
    buffer_release(&keys);
}

static void help_text_at(const struct session *session, const void *state, size_t index,
                         struct buffer *text) {
    (void)session;
    const struct help_line *line = &((const struct help *)state)->lines.items[index];
    if (!line->heading)
        buffer_printf(text, "%s %s", line->command.name, line->command.help);
}

static bool act_help(struct session *session, void *state, enum action action) {
    (void)state;
    if (action != ACTION_BACK && action != ACTION_ENTER)
        return false;
    session_open_view(session, session->earlier_view);
    return true;
}

static void release_help(void *state) {
    VECTOR_RELEASE(((struct help *)state)->lines);
}

const struct view view_help = {
    .name = "help",
    .title = "Help",
    .hints = {{"back", "back"}, {"down", "scroll"}, {"search", "search"}, {"prompt", "command"}},
    .works_when_empty = true,
    .has_no_tab = true,
    .state_size = sizeof(struct help),
    .show = show_commands,
    .release = release_help,
    .act = act_help,
    .list = &(const struct list_ops){.draw_line = draw_help_line,
                                     .text_at = help_text_at,
                                     .has_no_cursor = true},
};
