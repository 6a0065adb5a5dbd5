/* What the user does, and the names of keys. */
#pragma once

#include "base/decimal.h"
#include "base/vector.h"

/* A key is its character, or one of these. Ctrl with a letter is the control character. */
enum special_key {
    KEY_CODE_TAB = '\t',
    KEY_CODE_ENTER = '\r',
    KEY_CODE_ESCAPE = 0x1b,
    KEY_CODE_BACKSPACE = 0x7f,
    KEY_CODE_UP = 0x110000,
    KEY_CODE_DOWN,
    KEY_CODE_LEFT,
    KEY_CODE_RIGHT,
    KEY_CODE_HOME,
    KEY_CODE_END,
    KEY_CODE_PAGE_UP,
    KEY_CODE_PAGE_DOWN,
    KEY_CODE_DELETE,
    KEY_CODE_BACK_TAB,
    KEY_CODE_F1, /* and eleven more */
};

#define CONTROL(letter) ((uint32_t)(letter)&0x1f)

enum event_kind {
    EVENT_KEY,
    EVENT_PRESS,
    EVENT_RELEASE,
    EVENT_RIGHT_PRESS,
    EVENT_WHEEL_UP,
    EVENT_WHEEL_DOWN,
    EVENT_DRAG, /* the pointer moved between a press and its release */
    EVENT_PASTE /* one for each character, as its key, and then one for PASTE_ENDS */
};

enum { PASTE_ENDS = 0 };

struct event {
    enum event_kind kind;
    uint32_t key;
    int x, y;
};
typedef VECTOR(struct event) event_vector;

/* Reads "x", "Enter", "Ctrl-d" or "F5"; 0 if it names no key. */
uint32_t key_parse(struct span name);
struct short_text key_label(uint32_t key);
