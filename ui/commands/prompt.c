#include "ui/commands/prompt.h"

#include "base/text.h"
#include "ui/screen/event.h"

enum { MENU_ROWS = 8, LONGEST_LINE = 1 << 16 };

static const char search_command[] = "search ";

static void set_line(struct prompt *prompt, const char *line) {
    buffer_clear(&prompt->line);
    buffer_add_text(&prompt->line, line);
    prompt->cursor = prompt->line.length;
}

static void find_completions(struct prompt *prompt, const struct session *session, bool is_asked) {
    completions_release(&prompt->completions);
    prompt->completions = completions_new(session, buffer_text(&prompt->line), is_asked);
}

static enum prompt_outcome line_changed(struct prompt *prompt, const struct session *session) {
    find_completions(prompt, session, false);
    prompt->chosen = SIZE_MAX;
    return PROMPT_CHANGED;
}

void prompt_open(struct prompt *prompt, const struct session *session, const char *line) {
    prompt->is_open = true;
    prompt->quotes_paste = false;
    prompt->fixed = strcmp(line, search_command) == 0 ? strlen(search_command) : 0;
    prompt->recalled = prompt->history.count;
    set_line(prompt, line);
    line_changed(prompt, session);
}

static size_t character_before(const struct prompt *prompt, size_t at) {
    while (at > prompt->fixed && (prompt->line.data[--at] & 0xc0) == 0x80)
        continue;
    return at;
}

static size_t character_after(const struct prompt *prompt, size_t at) {
    struct span rest = span_from(buffer_span(&prompt->line), at);
    if (rest.length)
        text_take_character(&rest);
    return prompt->line.length - rest.length;
}

static size_t word_before(const struct prompt *prompt) {
    size_t at = prompt->cursor;
    while (at > prompt->fixed && strchr(" ,=", prompt->line.data[at - 1]))
        at--;
    while (at > prompt->fixed && !strchr(" ,=", prompt->line.data[at - 1]))
        at--;
    return at;
}

static enum prompt_outcome replace(struct prompt *prompt, const struct session *session,
                                   size_t from, size_t to, uint32_t character) {
    struct buffer edited = {0};
    buffer_add(&edited, span_head(buffer_span(&prompt->line), from));
    if (character && prompt->line.length < LONGEST_LINE)
        text_add_character(&edited, character);
    prompt->cursor = edited.length;
    buffer_add(&edited, span_from(buffer_span(&prompt->line), to));
    buffer_release(&prompt->line);
    prompt->line = edited;
    prompt->recalled = prompt->history.count;
    return line_changed(prompt, session);
}

/* Only lines that start with what was typed are recalled. */
static enum prompt_outcome recall(struct prompt *prompt, const struct session *session,
                                  bool is_older) {
    if (prompt->recalled == prompt->history.count)
        string_replace(&prompt->own_line, buffer_text(&prompt->line));
    for (size_t at = prompt->recalled; is_older ? at-- > 0 : at++ < prompt->history.count;) {
        const char *line =
            at < prompt->history.count ? prompt->history.items[at] : prompt->own_line;
        if (!span_starts_with(span_of(line), prompt->own_line))
            continue;
        prompt->recalled = at;
        set_line(prompt, line);
        return line_changed(prompt, session);
    }
    return PROMPT_UNCHANGED;
}

static enum prompt_outcome complete(struct prompt *prompt, const struct session *session,
                                    bool forwards) {
    if (!prompt->completions.is_menu && prompt->chosen == SIZE_MAX)
        find_completions(prompt, session, true);
    const size_t count = prompt->completions.all.count;
    if (!count)
        return PROMPT_UNCHANGED;
    prompt->chosen = prompt->chosen == SIZE_MAX
                         ? (forwards ? 0 : count - 1)
                         : (prompt->chosen + (forwards ? 1 : count - 1)) % count;
    set_line(prompt, prompt->completions.all.items[prompt->chosen].line);
    return count == 1 ? line_changed(prompt, session) : PROMPT_CHANGED;
}

static enum prompt_outcome close_prompt(struct prompt *prompt, enum prompt_outcome outcome) {
    const char *line = buffer_text(&prompt->line);
    const bool is_new = prompt->line.length > prompt->fixed &&
                        (!prompt->history.count || strcmp(VECTOR_LAST(prompt->history), line) != 0);
    if (outcome == PROMPT_ACCEPTED && is_new)
        VECTOR_PUSH(prompt->history, string_copy(line));
    prompt->is_open = false;
    return outcome;
}

static enum prompt_outcome move_to(struct prompt *prompt, size_t cursor) {
    prompt->cursor = cursor;
    return PROMPT_UNCHANGED;
}

enum prompt_outcome prompt_key(struct prompt *prompt, const struct session *session, uint32_t key) {
    const size_t cursor = prompt->cursor;
    switch (key) {
    case KEY_CODE_ENTER:
        return close_prompt(prompt, PROMPT_ACCEPTED);
    case KEY_CODE_ESCAPE:
    case CONTROL('c'):
    case CONTROL('g'):
        return close_prompt(prompt, PROMPT_CANCELLED);
    case KEY_CODE_TAB:
    case KEY_CODE_BACK_TAB:
        return complete(prompt, session, key == KEY_CODE_TAB);
    case KEY_CODE_UP:
    case CONTROL('p'):
        return prompt->chosen == SIZE_MAX ? recall(prompt, session, true)
                                          : complete(prompt, session, false);
    case KEY_CODE_DOWN:
    case CONTROL('n'):
        return prompt->recalled < prompt->history.count ? recall(prompt, session, false)
                                                        : complete(prompt, session, true);
    case KEY_CODE_LEFT:
    case CONTROL('b'):
        return move_to(prompt, character_before(prompt, cursor));
    case KEY_CODE_RIGHT:
    case CONTROL('f'):
        return move_to(prompt, character_after(prompt, cursor));
    case KEY_CODE_HOME:
    case CONTROL('a'):
        return move_to(prompt, prompt->fixed);
    case KEY_CODE_END:
    case CONTROL('e'):
        return move_to(prompt, prompt->line.length);
    case KEY_CODE_BACKSPACE:
        return prompt->line.length == prompt->fixed
                   ? close_prompt(prompt, PROMPT_CANCELLED)
                   : replace(prompt, session, character_before(prompt, cursor), cursor, 0);
    case KEY_CODE_DELETE:
    case CONTROL('d'):
        return replace(prompt, session, cursor, character_after(prompt, cursor), 0);
    case CONTROL('w'):
        return replace(prompt, session, word_before(prompt), cursor, 0);
    case CONTROL('u'):
        return replace(prompt, session, prompt->fixed, cursor, 0);
    case CONTROL('k'):
        return replace(prompt, session, cursor, prompt->line.length, 0);
    default:
        return key < KEY_CODE_UP && text_is_safe(key)
                   ? replace(prompt, session, cursor, cursor, key)
                   : PROMPT_UNCHANGED;
    }
}

static void insert(struct prompt *prompt, uint32_t character) {
    struct buffer after = {0};
    buffer_add(&after, span_from(buffer_span(&prompt->line), prompt->cursor));
    buffer_set_length(&prompt->line, prompt->cursor);
    text_add_character(&prompt->line, character);
    prompt->cursor = prompt->line.length;
    buffer_add(&prompt->line, buffer_span(&after));
    buffer_release(&after);
}

enum prompt_outcome prompt_paste(struct prompt *prompt, const struct session *session,
                                 uint32_t character) {
    if (character == PASTE_ENDS) {
        prompt->quotes_paste = false;
        prompt->recalled = prompt->history.count;
        return prompt->is_open ? line_changed(prompt, session) : PROMPT_UNCHANGED;
    }
    if (!prompt->is_open && character != ' ') {
        prompt_open(prompt, session, search_command);
        prompt->quotes_paste = true;
    }
    if (!prompt->is_open || prompt->line.length >= LONGEST_LINE)
        return PROMPT_UNCHANGED;
    /* A dot matches itself as it is, and reads better so. */
    if (prompt->quotes_paste && character < 0x80 && strchr("\\^$|?*+()[]{}", (int)character))
        insert(prompt, '\\');
    insert(prompt, character);
    return PROMPT_UNCHANGED;
}

void prompt_release(struct prompt *prompt) {
    buffer_release(&prompt->line);
    string_vector_release(&prompt->history);
    completions_release(&prompt->completions);
    free(prompt->own_line);
}

void prompt_draw(const struct prompt *prompt, const struct session *session, struct area row) {
    const struct span line = buffer_span(&prompt->line);
    const size_t next = character_after(prompt, prompt->cursor);
    area_write(&row, session_style(session, ROLE_KEY), prompt->fixed ? SPAN(" /") : SPAN(" :"));
    struct area before = area_part(row, 0, 0, row.width - 2, 1);
    const int room = before.width;
    area_write_tail(&before, (struct style){0},
                    span_from(span_head(line, prompt->cursor), prompt->fixed));
    area_take_left(&row, room - before.width);
    area_write(&row, (struct style){.attributes = ATTRIBUTE_REVERSE},
               next > prompt->cursor ? span_from(span_head(line, next), prompt->cursor)
                                     : SPAN(" "));
    area_write(&row, (struct style){0}, span_from(line, next));
}

void prompt_draw_completions(const struct prompt *prompt, const struct session *session,
                             struct area area) {
    const size_t count = prompt->completions.all.count;
    if (!prompt->completions.is_menu && prompt->chosen == SIZE_MAX)
        return;
    const size_t shown = MIN(count, (size_t)MIN(area.height, MENU_ROWS));
    const size_t first =
        prompt->chosen == SIZE_MAX || prompt->chosen < shown ? 0 : prompt->chosen + 1 - shown;
    int label_width = 0;
    int help_width = 0;
    for (size_t i = 0; i < count; i++) {
        const struct completion *completion = &prompt->completions.all.items[i];
        label_width = MAX(label_width, columns_of(span_of(completion->label)) + 2);
        help_width = MAX(help_width, completion->help ? (int)strlen(completion->help) + 1 : 0);
    }
    const struct area menu = area_part(area_take_bottom(&area, (int)shown), 1, 0,
                                       1 + label_width + help_width, MENU_ROWS);
    for (size_t i = 0; i < shown && first + i < count; i++) {
        const struct completion *completion = &prompt->completions.all.items[first + i];
        struct area row = area_row(menu, (int)i);
        area_fill(row,
                  session_style(session, first + i == prompt->chosen ? ROLE_SELECTED : ROLE_MENU));
        area_take_left(&row, 1);
        struct area label = area_take_left(&row, label_width);
        area_write_tail(&label, (struct style){.attributes = completion->help ? ATTRIBUTE_BOLD : 0},
                        span_of(completion->label));
        if (completion->help)
            area_write(&row, (struct style){0}, span_of(completion->help));
    }
}
