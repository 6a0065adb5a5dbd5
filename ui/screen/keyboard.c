#include "ui/screen/keyboard.h"

#include "base/timestamp.h"
#include "ui/screen/libcurses.h"
#include "ui/screen/sequences.h"

#include <sys/ioctl.h>

enum { ESCAPE_DELAY_MS = 25 };

static const struct {
    mmask_t mask;
    enum event_kind kind;
} buttons[] = {
    {BUTTON1_PRESSED, EVENT_PRESS},       {BUTTON1_RELEASED, EVENT_RELEASE},
    {BUTTON3_PRESSED, EVENT_RIGHT_PRESS}, {BUTTON4_PRESSED, EVENT_WHEEL_UP},
    {BUTTON5_PRESSED, EVENT_WHEEL_DOWN},  {REPORT_MOUSE_POSITION, EVENT_DRAG},
};

bool keyboard_start(void) {
    libcurses()->raw();
    libcurses()->noecho();
    libcurses()->nonl();
    libcurses()->keypad(*libcurses()->stdscr, TRUE);
    libcurses()->nodelay(*libcurses()->stdscr, TRUE);
    if (!getenv("ESCDELAY"))
        libcurses()->set_escdelay(ESCAPE_DELAY_MS);
    libcurses()->mouseinterval(0); /* clicks are wanted at once, not paired */
    /* Asked for clicks too, curses would make one of a press and release that arrive together. */
    mmask_t wanted = 0;
    for (size_t i = 0; i < COUNT_OF(buttons); i++)
        wanted |= buttons[i].mask;
    return libcurses()->mousemask(wanted, NULL) != 0;
}

static uint32_t translate_function_key(wint_t code) {
    static const struct {
        wint_t code;
        uint32_t key;
    } keys[] = {
        {KEY_UP, KEY_CODE_UP},         {KEY_DOWN, KEY_CODE_DOWN},
        {KEY_LEFT, KEY_CODE_LEFT},     {KEY_RIGHT, KEY_CODE_RIGHT},
        {KEY_HOME, KEY_CODE_HOME},     {KEY_END, KEY_CODE_END},
        {KEY_PPAGE, KEY_CODE_PAGE_UP}, {KEY_NPAGE, KEY_CODE_PAGE_DOWN},
        {KEY_DC, KEY_CODE_DELETE},     {KEY_BTAB, KEY_CODE_BACK_TAB},
        {KEY_ENTER, KEY_CODE_ENTER},   {KEY_BACKSPACE, KEY_CODE_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return code >= KEY_F(1) && code <= KEY_F(12) ? KEY_CODE_F1 + code - KEY_F(1) : 0;
}

/* Curses reports a burst of mouse events as one key, and hands them back newest first. */
static struct {
    MEVENT events[16];
    size_t count;
    bool is_held;
} burst;

static bool take_mouse_event(struct event *event) {
    while (burst.count) {
        const MEVENT *mouse = &burst.events[--burst.count];
        for (size_t i = 0; i < COUNT_OF(buttons); i++)
            if (mouse->bstate & buttons[i].mask &&
                (buttons[i].kind != EVENT_DRAG || burst.is_held)) {
                if (buttons[i].kind == EVENT_PRESS || buttons[i].kind == EVENT_RELEASE)
                    burst.is_held = buttons[i].kind == EVENT_PRESS;
                *event = (struct event){buttons[i].kind, 0, mouse->x, mouse->y};
                return true;
            }
    }
    return false;
}

static struct sequence_filter sequences;

static bool take_filtered_event(struct event *event) {
    if (!sequences.events.count)
        return false;
    *event = sequences.events.items[0];
    memmove(sequences.events.items, sequences.events.items + 1,
            --sequences.events.count * sizeof *event);
    return true;
}

bool keyboard_read(int fd, struct event *event) {
    while (!take_filtered_event(event) && !take_mouse_event(event)) {
        int unread = 0;
        ioctl(fd, FIONREAD, &unread);
        wint_t code = 0;
        const int kind = libcurses()->wget_wch(*libcurses()->stdscr, &code);
        if (kind == ERR) {
            sequence_filter_pause(&sequences);
            return take_filtered_event(event);
        }
        while (kind == KEY_CODE_YES && code == KEY_MOUSE && burst.count < COUNT_OF(burst.events) &&
               libcurses()->getmouse(&burst.events[burst.count]) == OK)
            burst.count++;
        const uint32_t key = kind == KEY_CODE_YES ? translate_function_key(code)
                             : code == '\n'       ? KEY_CODE_ENTER
                             : code == '\b'       ? KEY_CODE_BACKSPACE
                                                  : code;
        if (sequences.is_pasting)
            burst.count = 0;
        if (key)
            sequence_filter_add(&sequences, key, unread == 1, monotonic_ns());
        else
            sequence_filter_pause(&sequences);
    }
    return true;
}
