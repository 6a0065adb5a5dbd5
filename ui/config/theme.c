#include "ui/config/theme.h"

#include "base/memory.h"

#define ROLE_NAME(constant, name) name,
static const char *const role_names[] = {THEME_ROLES(ROLE_NAME)};
static const char *const attribute_names[] = {"bold", "dim", "underline", "reverse", "italic"};
static const char *const colour_names[] = {"black", "red",     "green", "yellow",
                                           "blue",  "magenta", "cyan",  "white"};

/* `count` if it is not there. */
static size_t find_name(struct span word, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && !span_is(word, names[index]))
        index++;
    return index;
}

static bool parse_colour(struct span word, uint32_t *colour, struct error *error) {
    struct span rest = word;
    uint64_t number = 0;
    const uint32_t bright = span_take_prefix(&rest, "bright-") ? 8 : 0;
    const size_t named = find_name(rest, colour_names, COUNT_OF(colour_names));
    if (span_is(word, "default"))
        *colour = COLOUR_DEFAULT;
    else if (named < COUNT_OF(colour_names))
        *colour = COLOUR_INDEXED | ((uint32_t)named + bright);
    else if (word.length == 7 && span_take_prefix(&rest, "#") &&
             span_take_unsigned(&rest, 16, &number) && !rest.length)
        *colour = COLOUR_RGB | (uint32_t)number;
    else if (is_digit(word.data[0]) && span_take_unsigned(&rest, 10, &number) && !rest.length &&
             number < 256)
        *colour = COLOUR_INDEXED | (uint32_t)number;
    else
        return error_set(error,
                         "\"%.*s\" is no colour; write #rrggbb, 0 to 255, default, or a name such "
                         "as red or bright-red",
                         SPAN_QUOTE(word));
    return true;
}

bool theme_set_style(struct theme *theme, struct span words, struct error *error) {
    const struct span name = span_take_word(&words);
    const size_t role = find_name(name, role_names, ROLE_COUNT);
    if (role == ROLE_COUNT)
        return error_set(error, "no role \"%.*s\"; `profview --print-theme default` shows them all",
                         SPAN_QUOTE(name));
    struct style style = {0};
    for (struct span word = span_take_word(&words); word.length; word = span_take_word(&words)) {
        const size_t attribute = find_name(word, attribute_names, COUNT_OF(attribute_names));
        const bool is_background = span_is(word, "on");
        if (is_background)
            word = span_take_word(&words);
        if (!word.length)
            return error_set(error, "a colour must follow \"on\"");
        if (attribute < COUNT_OF(attribute_names))
            style.attributes |= 1U << attribute;
        else if (!parse_colour(word, is_background ? &style.background : &style.foreground, error))
            return false;
    }
    theme->styles[role] = style;
    theme->is_named[role] = true;
    return true;
}

bool theme_set_palette(struct theme *theme, struct span words, struct error *error) {
    const struct span name = span_take_word(&words);
    if (!span_is(name, "bars") && !span_is(name, "series"))
        return error_set(error, "no palette \"%.*s\"; there are bars and series", SPAN_QUOTE(name));
    struct palette palette = {0};
    for (struct span word = span_take_word(&words); word.length; word = span_take_word(&words)) {
        if (palette.count == PALETTE_SIZE)
            return error_set(error, "a palette holds at most %d colours", PALETTE_SIZE);
        if (!parse_colour(word, &palette.colours[palette.count++], error))
            return false;
    }
    *(span_is(name, "bars") ? &theme->bars : &theme->series) = palette;
    theme->is_named[ROLE_BAR] |= span_is(name, "bars");
    return true;
}

void theme_forget_names(struct theme *theme) {
    memset(theme->is_named, 0, sizeof theme->is_named);
}

void theme_derive_roles(struct theme *theme) {
    static const struct {
        enum role role, model;
    } kin[] = {{ROLE_BAR_OWN, ROLE_BAR},           {ROLE_BAR_RUNTIME, ROLE_BAR_QUIET},
               {ROLE_BAR_MEMORY, ROLE_BAR_THREAD}, {ROLE_BAR_HOT, ROLE_BAR_GREW},
               {ROLE_HOT_LINE, ROLE_FILTER},       {ROLE_SYNTAX_KEYWORD, ROLE_ACCENT},
               {ROLE_SYNTAX_STRING, ROLE_METER},   {ROLE_SYNTAX_NUMBER, ROLE_METER},
               {ROLE_SYNTAX_COMMENT, ROLE_FAINT},  {ROLE_TYPE, ROLE_TAB_ACTIVE}};
    for (size_t i = 0; i < COUNT_OF(kin); i++) {
        if (theme->is_named[kin[i].role] || !theme->is_named[kin[i].model])
            continue;
        struct style style = theme->styles[kin[i].model];
        if (kin[i].model == ROLE_BAR && !style.background && theme->bars.count)
            style.background = theme->bars.colours[0];
        theme->styles[kin[i].role] = style;
    }
}
