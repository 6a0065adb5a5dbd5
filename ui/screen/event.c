#include "ui/screen/event.h"

#include "base/memory.h"
#include "base/text.h"

#include <strings.h>

enum { FUNCTION_KEYS = 12 };

static const struct {
    uint32_t key;
    const char *name;
} key_names[] = {
    {' ', "Space"},
    {KEY_CODE_TAB, "Tab"},
    {KEY_CODE_ENTER, "Enter"},
    {KEY_CODE_ESCAPE, "Esc"},
    {KEY_CODE_BACKSPACE, "Backspace"},
    {KEY_CODE_UP, "Up"},
    {KEY_CODE_DOWN, "Down"},
    {KEY_CODE_LEFT, "Left"},
    {KEY_CODE_RIGHT, "Right"},
    {KEY_CODE_HOME, "Home"},
    {KEY_CODE_END, "End"},
    {KEY_CODE_PAGE_UP, "PgUp"},
    {KEY_CODE_PAGE_DOWN, "PgDn"},
    {KEY_CODE_DELETE, "Delete"},
    {KEY_CODE_BACK_TAB, "Shift-Tab"},
};

uint32_t key_parse(struct span name) {
    for (size_t i = 0; i < COUNT_OF(key_names); i++)
        if (span_is_in_any_case(name, key_names[i].name))
            return key_names[i].key;
    if (name.length == strlen("Ctrl-x") && strncasecmp(name.data, "Ctrl-", 5) == 0 &&
        is_letter(name.data[5]))
        return CONTROL(name.data[5]);
    struct span rest = name;
    uint64_t number = 0;
    if (span_take_prefix(&rest, "F") && span_take_unsigned(&rest, 10, &number))
        return !rest.length && number >= 1 && number <= FUNCTION_KEYS
                   ? KEY_CODE_F1 + (uint32_t)number - 1
                   : 0;
    const uint32_t character = name.length ? text_take_character(&name) : 0;
    return !name.length && text_is_safe(character) ? character : 0;
}

struct short_text key_label(uint32_t key) {
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(key_names); i++)
        if (key_names[i].key == key)
            buffer_add_text(&text, key_names[i].name);
    if (!text.length && key >= KEY_CODE_F1)
        buffer_printf(&text, "F%u", key - KEY_CODE_F1 + 1);
    else if (!text.length && key < ' ')
        buffer_printf(&text, "Ctrl-%c", (char)(key + 'a' - 1));
    else if (!text.length)
        text_add_character(&text, key);
    struct short_text name;
    snprintf(name.text, sizeof name.text, "%s", buffer_text(&text));
    buffer_release(&text);
    return name;
}
